import { Field, freeOf } from '../../packages/features/src/arbiters/selection/field.ts';
import { callsForHelp, Roamer } from '../../packages/features/src/arbiters/selection/roaming.ts';
import { Dice } from '../fault-sim/dice.ts';

/** Duties, in the proportions of the thesis's fifth chapter. */
export const CAPACITY = { weak: 4, normal: 8, super: 12, server: 32 };

const TICK_MS = 100;
/** As in the service. */
const TICKS_A_FIELD = 5;
const DUTY_TICKS = 30;
const TRIES = 3;

/** The thesis's simulation: peers that walk and fight, tick by tick. A try fails if the policy's first choice is full. */
export class World {
  readonly peers = [];
  readonly servers = [];
  readonly side: number;
  readonly counts = { requests: 0, firstFailures: 0, failures: 0, distance: 0, given: 0 };
  readonly dice = new Dice(1);
  tick = 0;
  readonly #choices = new Dice(2);
  readonly #options;
  readonly #ending = new Map();
  #field: Field;
  #retries = [];
  /** The duties since the last field, and the replica that gave each. */
  #unreported: { arbiter; replica: number }[] = [];

  /**
   * `kinds` counts the peers of each kind. With `reserving` off, a tick's requests all see the loads of its start.
   * With several `replicas`, each takes requests at random, and learns of the others' duties only with the next field.
   */
  constructor(
    kinds,
    options: { policy: string; height?: number; reserving?: boolean; roaming?: boolean; replicas?: number },
  ) {
    this.#options = { reserving: true, replicas: 1, ...options };
    this.side = 1000 * Math.sqrt(Object.values<number>(kinds).reduce((a, b) => a + b));
    for (const [kind, count] of Object.entries<number>(kinds))
      for (let index = 0; index < count; index++) {
        const at = { x: this.dice.between(0, this.side), y: this.dice.between(0, this.side) };
        const peer = { id: `${kind} ${index}`, ...at, capacity: CAPACITY[kind], used: 0, pending: 0, goal: undefined };
        (kind === 'server' ? this.servers : this.peers).push(peer);
      }
  }

  /** `zeal` gives the number of duties that a peer would have under way on average. */
  step(zeal: (peer) => number) {
    for (const arbiter of this.#ending.get(this.tick) ?? []) arbiter.used--;
    for (const peer of this.peers) this.#walk(peer);
    if (this.tick % TICKS_A_FIELD === 0) {
      this.#unreported = [];
      if (this.#options.roaming) this.#roam();
      this.#field = new Field([...this.peers, ...this.servers], 'plane', this.#options.height);
    }
    const fresh = this.peers.flatMap((peer) => (this.dice.chance(zeal(peer) / DUTY_TICKS) ? { peer, tries: 0 } : []));
    this.counts.requests += fresh.length;
    const given = [];
    this.#retries = [...this.#retries, ...fresh].filter(
      (request) => !this.#ask(request, given) && ++request.tries < TRIES,
    );
    for (const arbiter of given) [arbiter.used, arbiter.pending] = [arbiter.used + arbiter.pending, 0];
    this.#ending.set(this.tick++ + DUTY_TICKS, given);
  }

  #ask({ peer, tries }, given) {
    const { replicas, policy } = this.#options;
    const replica = replicas > 1 ? Math.floor(this.#choices.next() * replicas) : 0;
    const unknown = replicas > 1 ? this.#unreported.filter((duty) => duty.replica !== replica) : [];
    for (const { arbiter } of unknown) arbiter.used--;
    const [choice] = this.#field.rank(peer, policy, [], this.#choices.next);
    for (const { arbiter } of unknown) arbiter.used++;
    if (freeOf(choice) <= choice.pending) {
      this.counts.failures++;
      if (tries === 0) this.counts.firstFailures++;
      return false;
    }
    choice[this.#options.reserving ? 'used' : 'pending']++;
    this.#unreported.push({ arbiter: choice, replica });
    this.counts.given++;
    this.counts.distance += Math.hypot(choice.x - peer.x, choice.y - peer.y) / 1000;
    return given.push(choice);
  }

  #walk(peer) {
    const { goal } = peer;
    const gap = goal ? Math.hypot(goal.x - peer.x, goal.y - peer.y) : 0;
    const pace = gap > goal?.radius ? this.side / 100 / gap : 0;
    for (const axis of ['x', 'y']) {
      const drawn = pace && pace * (goal[axis] - peer[axis]);
      peer[axis] = Math.max(0, Math.min(this.side, peer[axis] + drawn + this.dice.between(-200, 200)));
    }
  }

  #roam() {
    const calls = callsForHelp(
      this.peers,
      this.#retries.map(({ peer }) => peer),
    );
    for (const server of this.servers) {
      server.roamer ??= new Roamer({ x: server.x, y: server.y });
      // Twice as fast as a peer who is called to a hotspot.
      server.roamer.step(calls, (TICKS_A_FIELD * this.side) / 50, this.tick * TICK_MS);
      [server.x, server.y] = [server.roamer.x, server.roamer.y];
    }
  }
}
