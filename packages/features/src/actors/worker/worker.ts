import { setTimeout as sleep } from 'node:timers/promises';
import { type Announcement, keepAnnounced, type Registry, type Watch, watchReports } from '@kiwano/registry/pure';
import { FleetSecurity, type RpcServer, serveRole } from '@kiwano/rpc';
import { newNodeId, type Role, type RoleContext } from '@kiwano/runtime';
import { BehaviorError } from '../simulation/behavior.ts';
import type { BehaviorRunner } from '../simulation/behavior-runner.ts';
import { leadingWorkers } from '../simulation/leading.ts';
import { ActorAvatars, STAY_REACH } from './actor-avatars.ts';
import { loadBehavior } from './load-behavior.ts';
import { PlayerFinder } from './player-finder.ts';
import { Run } from './run.ts';
import { viewHandlers } from './view-handlers.ts';
import { GroupEnded, type WorkerGroup } from './worker-group.ts';
import { WorkerMembership } from './worker-membership.ts';

const DRAIN_POLL_MS = 20;

/** Longer than a regrouping takes. */
const LEFT_OUT_SECONDS = 10;

type Context = RoleContext & { registry: Registry };

/** One worker: wires a run to the other workers, the world and the registry. */
class SimulatorService implements Role {
  readonly #id = newNodeId();
  readonly #context: Context;
  readonly #runner: BehaviorRunner;
  readonly #security: FleetSecurity;
  readonly #membership: WorkerMembership;
  readonly #run: Run;
  readonly #avatars: ActorAvatars;
  readonly #playerFinder: PlayerFinder;
  #server: RpcServer | undefined;
  #announcement: Announcement | undefined;
  #watch: Watch | undefined;
  /** Whether the registry has listed it among the others, so that it knows whom to dial. */
  #listed = false;
  /** Whether an older worker holds the run, and whether that is the run that the world shows. */
  #hasOlder = false;
  #leading = false;
  #idleSeconds = 0;
  readonly #timer = setInterval(() => this.#noticeIdleness(), 1000);
  #leaving = false;
  #failure: string | undefined;

  constructor(context: Context, runner: BehaviorRunner) {
    const { settings, log, registry } = context;
    this.#context = context;
    this.#runner = runner;
    this.#security = new FleetSecurity(context);
    this.#avatars = new ActorAvatars(runner, settings, log);
    const reach = runner.terrain.side / 2 + Math.max(runner.sight, STAY_REACH * settings.actorReach);
    this.#playerFinder = new PlayerFinder(registry, this.#security, settings.actorSpace, reach);
    this.#run = new Run(runner, settings, log, {
      wantsRegroup: (group) => this.#leaving || this.#membership.isOutdated(group),
      players: () => (settings.worldUrl ? this.#playerFinder.players : []),
      showAvatars: (appearances) => this.#avatars.become(this.#leading ? appearances : []),
    });
    this.#membership = new WorkerMembership(this.#id, this.#security, log, {
      ready: () => this.#listed && this.#membership.links.settled && !this.#leaving && !this.#failure,
      hold: (group) => this.#hold(group),
      failure: () => this.#failure,
      failed: (message) => this.#fail(message),
    });
    this.#measure();
  }

  async start(run: string): Promise<void> {
    const { registry, log, settings } = this.#context;
    const { links } = this.#membership;
    // A newcomer begins anew, and does not inherit the failure.
    const accept: typeof links.accept = (call) => (this.#failure ? void call.end() : links.accept(call));
    const served = { links: [{ name: links.name, accept }], calls: viewHandlers(this.#runner, this.#run) };
    const server = await serveRole(this.#security, served).catch(async (error: unknown) => {
      await this.stop({ drain: false });
      throw error;
    });
    this.#server = server;

    const { terrain, records, sight } = this.#runner;
    const self = { id: this.#id, address: server.address, run };
    const map = {
      space: settings.actorSpace,
      side: terrain.side,
      regions: terrain.regions,
      sight,
      fields: [...records.names],
    };
    this.#announcement = keepAnnounced(registry, 'simulator', () => ({ ...self, ...map, failure: this.#failure }));
    let warned = false;
    this.#watch = watchReports(registry, 'simulator', (workers) => {
      const stranger = workers.find((other) => other.run !== run);
      if (stranger && !warned)
        log.warn(`not working with ${stranger.address}: it has another behavior, or other settings of the run`);
      warned = stranger !== undefined;
      const older = workers.filter((other) => other.run === run && other.id < this.#id && !other.failure);
      links.dial(this.#failure ? [] : older);
      this.#hasOlder = older.length > 0;
      this.#leading = (leadingWorkers(workers)[0]?.run ?? run) === run;
      this.#listed ||= workers.some(({ id }) => id === this.#id);
    });
    log.info(self, 'simulator listening');
  }

  /** A deploy must wait until it has the run from an older worker. A failed one is ready, so that it can be replaced. */
  ready(): boolean {
    const joined = !this.#hasOlder || this.#run.hasMetOlder || this.#failure !== undefined;
    return joined && this.#listed && !this.#leaving && (this.#announcement?.announced ?? false);
  }

  /** With `drain`, the others first make a checkpoint with it, so that no step is done twice. */
  async stop({ drain }: { drain: boolean }): Promise<void> {
    this.#leaving = true;
    clearInterval(this.#timer);
    const untilMs = performance.now() + (drain ? this.#context.settings.drainTimeoutMs : 0);
    while (this.#membership.group && performance.now() < untilMs) await sleep(DRAIN_POLL_MS);
    await Promise.all([
      this.#watch?.stop(),
      this.#announcement?.stop(),
      this.#playerFinder.stop(),
      this.#avatars.stop(),
    ]);
    this.#membership.stop();
    this.#server?.close();
  }

  async #hold(group: WorkerGroup): Promise<void> {
    try {
      await this.#run.hold(group);
    } catch (error) {
      if (error instanceof GroupEnded) return;
      const cause = error instanceof BehaviorError ? error.cause : error;
      this.#fail((error as Error).message, (cause as Error | undefined)?.stack);
    }
  }

  #noticeIdleness(): void {
    this.#idleSeconds = this.#run.underWay || this.#failure ? 0 : this.#idleSeconds + 1;
    if (this.#idleSeconds !== LEFT_OUT_SECONDS) return;
    this.#context.log.warn('not running: it waits for --min-workers, or does not reach all the other workers');
    this.#avatars.become([]);
  }

  #fail(message: string, stack?: string): void {
    if (this.#failure) return;
    this.#failure = message;
    this.#context.log.error({ stack }, `the run has stopped: ${message}`);
    this.#membership.tellFailure(message);
    this.#avatars.become([]);
  }

  #measure(): void {
    const [{ meter }, run] = [this.#context, this.#run];
    const leaves = (): number =>
      run.plan?.leaves.filter(({ worker }) => run.plan?.workers[worker] === this.#id).length ?? 0;
    meter.gauge('kiwano_simulator_step', 'The number of its last step', () => run.step);
    meter.gauge(
      'kiwano_simulator_actors',
      'Actors in its leaves',
      () => run.actors.length / this.#runner.records.stride,
    );
    meter.gauge('kiwano_simulator_leaves', 'Leaves that it runs', leaves);
    meter.gauge('kiwano_simulator_avatars', 'Actors that it has in the world', () => this.#avatars.size);
    meter.gauge('kiwano_simulator_failed', '1 if the behavior has stopped the run', () => Number(!!this.#failure));
    meter.counter('kiwano_simulator_steps_total', 'Steps done', () => run.counts.steps);
    meter.counter('kiwano_simulator_cpu_seconds_total', 'Processor time of those steps', () => run.counts.cpuSeconds);
    meter.counter('kiwano_simulator_rollbacks_total', 'Returns to a checkpoint', () => run.counts.rollbacks);
  }
}

export async function startSimulator(context: Context): Promise<Role> {
  const { runner, run } = await loadBehavior(context.settings);
  const service = new SimulatorService(context, runner);
  await service.start(run);
  return service;
}
