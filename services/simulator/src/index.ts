import { setTimeout as sleep } from 'node:timers/promises';
import { type Announcement, keepAnnounced, type Registry, type Watch, watchMembers } from '@kiwano/registry';
import { FleetSecurity, type RpcServer, SIMULATOR_SERVICE, serve } from '@kiwano/rpc';
import {
  advertisedAddress,
  bindError,
  counterFrom,
  gaugeFrom,
  joinHostPort,
  newNodeId,
  type Role,
  type RoleContext,
} from '@kiwano/runtime';
import { BehaviorError, type Director } from '@kiwano/simulation';
import { Assembly } from './assembly.ts';
import { Cast, STAY_REACH } from './cast.ts';
import { Census } from './census.ts';
import { loadBehavior } from './load-behavior.ts';
import { Adjourned, type Meeting } from './meeting.ts';
import { Run } from './run.ts';
import { sightsOf } from './sights.ts';

const DRAIN_POLL_MS = 20;

type Context = RoleContext & { registry: Registry };

/** One worker: wires a run to the other workers, the world and the registry. */
class SimulatorService implements Role {
  readonly #id = newNodeId();
  readonly #context: Context;
  readonly #director: Director;
  readonly #security: FleetSecurity;
  readonly #assembly: Assembly;
  readonly #run: Run;
  readonly #cast: Cast;
  readonly #census: Census;
  #server: RpcServer | undefined;
  #announcement: Announcement | undefined;
  #watch: Watch | undefined;
  /** Whether the registry has listed it among the others, so that it knows whom to dial. */
  #listed = false;
  #leaving = false;
  #failure: string | undefined;

  constructor(context: Context, director: Director) {
    const { settings, log, registry } = context;
    this.#context = context;
    this.#director = director;
    this.#security = new FleetSecurity(context);
    this.#cast = new Cast(settings, log);
    const reach = director.terrain.side / 2 + Math.max(director.sight, STAY_REACH * settings.actorReach);
    this.#census = new Census(registry, this.#security, reach);
    this.#run = new Run(director, settings, log, {
      wantsRegroup: ({ workers }) => this.#leaving || String(workers) !== String(this.#assembly.present),
      players: () => (settings.worldUrl ? this.#census.players : []),
      embody: (appearances) => this.#cast.become(appearances),
    });
    this.#assembly = new Assembly(this.#id, this.#security, log, {
      ready: () => this.#listed && this.#assembly.links.settled && !this.#leaving && !this.#failure,
      hold: (meeting) => this.#hold(meeting),
      failure: () => this.#failure,
      failed: (message) => this.#fail(message),
    });
    this.#measure();
  }

  async start(run: string): Promise<void> {
    const { settings, registry, log } = this.#context;
    const { links } = this.#assembly;
    const handlers = { workerLink: links.accept.bind(links), ...sightsOf(this.#director, this.#run) };
    const bound = serve(joinHostPort(settings.host, settings.port), SIMULATOR_SERVICE, handlers, this.#security);
    this.#server = await bound.catch(async (cause: unknown) => {
      await this.stop({ drain: false });
      throw bindError(cause, settings.host, settings.port);
    });
    const { terrain, records, sight } = this.#director;
    const self = { id: this.#id, address: advertisedAddress(settings, this.#server.port), run };
    const map = { side: terrain.side, regions: terrain.regions, sight, fields: [...records.names] };
    this.#announcement = keepAnnounced(registry, 'simulator', () => ({ ...self, ...map, failure: this.#failure }));
    let warned = false;
    this.#watch = watchMembers(registry, 'simulator', (workers) => {
      const stranger = workers.find((other) => other.run !== run);
      if (stranger && !warned)
        log.warn(`not working with ${stranger.address}: it has another behavior, or other settings of the run`);
      warned = stranger !== undefined;
      links.dial(workers.filter((other) => other.run === run && other.id < this.#id));
      this.#listed ||= workers.some(({ id }) => id === this.#id);
    });
    log.info(self, 'simulator listening');
  }

  /** A run that has failed leaves it ready, so that a deploy can bring a better behavior. */
  ready(): boolean {
    return this.#listed && !this.#leaving && (this.#announcement?.announced ?? false);
  }

  /** With `drain`, the others first make a checkpoint with it, so that no step is done twice. */
  async stop({ drain }: { drain: boolean }): Promise<void> {
    this.#leaving = true;
    const untilMs = performance.now() + (drain ? this.#context.settings.drainTimeoutMs : 0);
    while (this.#assembly.meeting && performance.now() < untilMs) await sleep(DRAIN_POLL_MS);
    await Promise.all([this.#watch?.stop(), this.#announcement?.stop(), this.#census.stop(), this.#cast.stop()]);
    this.#assembly.stop();
    this.#server?.close();
  }

  async #hold(meeting: Meeting): Promise<void> {
    try {
      await this.#run.hold(meeting);
    } catch (error) {
      if (error instanceof Adjourned) return;
      const cause = error instanceof BehaviorError ? error.cause : error;
      this.#fail((error as Error).message, (cause as Error | undefined)?.stack);
    }
  }

  #fail(message: string, stack?: string): void {
    if (this.#failure) return;
    this.#failure = message;
    this.#context.log.error({ stack }, `the run has stopped: ${message}`);
    this.#assembly.tellFailure(message);
    this.#cast.become([]);
  }

  #measure(): void {
    const [{ metrics }, run] = [this.#context, this.#run];
    const leaves = (): number =>
      run.plan?.leaves.filter(({ worker }) => run.plan?.workers[worker] === this.#id).length ?? 0;
    gaugeFrom(metrics, 'kiwano_simulator_step', 'The number of its last step', () => run.step);
    gaugeFrom(
      metrics,
      'kiwano_simulator_actors',
      'Actors in its leaves',
      () => run.actors.length / this.#director.records.stride,
    );
    gaugeFrom(metrics, 'kiwano_simulator_leaves', 'Leaves that it runs', leaves);
    gaugeFrom(metrics, 'kiwano_simulator_avatars', 'Actors that it has in the world', () => this.#cast.size);
    gaugeFrom(metrics, 'kiwano_simulator_failed', '1 if the behavior has stopped the run', () =>
      Number(!!this.#failure),
    );
    counterFrom(metrics, 'kiwano_simulator_steps_total', 'Steps done', () => run.counts.steps);
    counterFrom(
      metrics,
      'kiwano_simulator_cpu_seconds_total',
      'Processor time of those steps',
      () => run.counts.cpuSeconds,
    );
    counterFrom(metrics, 'kiwano_simulator_rollbacks_total', 'Returns to a checkpoint', () => run.counts.rollbacks);
  }
}

export async function startSimulator(context: Context): Promise<Role> {
  const { director, run } = await loadBehavior(context.settings);
  const service = new SimulatorService(context, director);
  await service.start(run);
  return service;
}
