import { setTimeout as sleep } from 'node:timers/promises';
import { type Announcement, keepAnnounced, type Registry, type Watch, watchMembers } from '@kiwano/registry';
import { FleetSecurity, type RpcServer, SIMULATOR_SERVICE, type SimulatorServiceServer, serve } from '@kiwano/rpc';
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
import { BehaviorError, type Director, leadingWorkers } from '@kiwano/simulation';
import { Assembly } from './assembly.ts';
import { Cast, STAY_REACH } from './cast.ts';
import { Census } from './census.ts';
import { loadBehavior } from './load-behavior.ts';
import { Adjourned, type Meeting } from './meeting.ts';
import { Run } from './run.ts';
import { sightsOf } from './sights.ts';

const DRAIN_POLL_MS = 20;

/** Longer than a regrouping takes. */
const LEFT_OUT_SECONDS = 10;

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
  /** Whether an older worker holds the run, and whether that is the run that the world shows. */
  #hasElder = false;
  #leading = false;
  #idleSeconds = 0;
  readonly #timer = setInterval(() => this.#noticeIdleness(), 1000);
  #leaving = false;
  #failure: string | undefined;

  constructor(context: Context, director: Director) {
    const { settings, log, registry } = context;
    this.#context = context;
    this.#director = director;
    this.#security = new FleetSecurity(context);
    this.#cast = new Cast(director, settings, log);
    const reach = director.terrain.side / 2 + Math.max(director.sight, STAY_REACH * settings.actorReach);
    this.#census = new Census(registry, this.#security, reach);
    this.#run = new Run(director, settings, log, {
      wantsRegroup: (meeting) => this.#leaving || this.#assembly.isOutdated(meeting),
      players: () => (settings.worldUrl ? this.#census.players : []),
      embody: (appearances) => this.#cast.become(this.#leading ? appearances : []),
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
    const handlers: SimulatorServiceServer = {
      // A newcomer begins anew, and does not inherit the failure.
      workerLink: (call) => (this.#failure ? void call.end() : links.accept(call)),
      ...sightsOf(this.#director, this.#run),
    };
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
      const elders = workers.filter((other) => other.run === run && other.id < this.#id && !other.failure);
      links.dial(this.#failure ? [] : elders);
      this.#hasElder = elders.length > 0;
      this.#leading = (leadingWorkers(workers)[0]?.run ?? run) === run;
      this.#listed ||= workers.some(({ id }) => id === this.#id);
    });
    log.info(self, 'simulator listening');
  }

  /** A deploy must wait until it has the run from an older worker. A failed one is ready, so that it can be replaced. */
  ready(): boolean {
    const joined = !this.#hasElder || this.#run.hasMetElder || this.#failure !== undefined;
    return joined && this.#listed && !this.#leaving && (this.#announcement?.announced ?? false);
  }

  /** With `drain`, the others first make a checkpoint with it, so that no step is done twice. */
  async stop({ drain }: { drain: boolean }): Promise<void> {
    this.#leaving = true;
    clearInterval(this.#timer);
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

  #noticeIdleness(): void {
    this.#idleSeconds = this.#run.underWay || this.#failure ? 0 : this.#idleSeconds + 1;
    if (this.#idleSeconds !== LEFT_OUT_SECONDS) return;
    this.#context.log.warn('not running: it waits for --min-workers, or does not reach all the other workers');
    this.#cast.become([]);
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
