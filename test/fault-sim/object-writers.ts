import assert from 'node:assert/strict';
import { toSteps } from '@kiwano/protocol';
import { OBJECT_STORE } from '../../packages/features/src/objects/index.ts';
import type { Fleet } from './fleet.ts';
import { isLinearizable, type Operation } from './linearizable.ts';
import type { Login } from './login.ts';
import type { Population } from './population.ts';
import type { Viewer } from './viewer.ts';

/** The last expires by itself, so only its views are checked. */
const IDS = ['apple', 'ball', 'chest', 'door', 'spark'];

const GIVE_UP_MS = 6000;

/** Players and trusted callers who race for a few objects, and all that they were told. */
export class ObjectWriters {
  readonly #fleet: Fleet;
  readonly #population: Population;
  readonly #histories = new Map<string, Operation[]>(IDS.map((id) => [id, []]));
  readonly #versions = new Map<number, number>();
  /** The last version of each object that was acknowledged to anybody. */
  readonly #latest = new Map<string, number>();
  #lastToken = 0;
  /** The connection of each try that has had no answer. */
  readonly #waiting = new Set<{ socket: Viewer }>();

  constructor(fleet: Fleet, population: Population) {
    this.#fleet = fleet;
    this.#population = population;
  }

  act() {
    const { dice } = this.#fleet;
    const id = dice.pick(IDS);
    for (let racers = dice.pick([1, 1, 2, 4]); racers > 0; racers--) {
      const player = dice.pick(this.#population.active);
      if (player) this.#write(player, id);
    }
  }

  /** How somebody's objects differ from those in the store, if they do. */
  async fault() {
    const fleet = this.#fleet;
    const { redis, time, settings } = fleet;
    if (time.nowMs <= redis.busyUntilMs || [...this.#waiting].some(({ socket }) => socket.connected))
      return 'a write is under way';
    const stored = (await Promise.all(IDS.map((id) => redis.store(OBJECT_STORE).get(id)))).filter(Boolean);
    if (stored.some(({ expiresAt }) => expiresAt > 0)) return 'an object does not expire';
    for (const { name, identity, socket } of this.#population.online.filter(({ onGateway }) => !onGateway)) {
      const { objects } = socket;
      const gapTo = (object) => fleet.distance(identity, object);
      const near = stored.filter((object) => gapTo(object) <= toSteps(settings.objectRange));
      const farthest = near.map(gapTo).sort((a, b) => a - b)[settings.maxObjectsInView - 1] ?? Infinity;
      const right = ({ id, x, y, version }) =>
        near.some(
          (it) => it.id === id && it.version === version && it.x === x && it.y === y && gapTo(it) <= farthest + 1e-3,
        );
      if (objects.size !== Math.min(near.length, settings.maxObjectsInView) || ![...objects.values()].every(right))
        return `${name} has ${JSON.stringify([...objects.values()])}, and [${near.map(({ id, version }) => `${id} ${version}`)}] are in range`;
    }
    return undefined;
  }

  async assertLinearizable() {
    for (const { socket } of this.#population.logins)
      for (const [token, version] of socket.shown) this.#learn(token, version);
    for (const id of IDS.slice(0, -1)) {
      const last = await this.#fleet.redis.store(OBJECT_STORE).get(id);
      const token = last && Number(Buffer.from(last.state).toString());
      const history = this.#histories.get(id);
      assert(
        isLinearizable(history, this.#versions, token),
        `${id} ends as ${token}, after ${JSON.stringify(history)}`,
      );
    }
  }

  #write(player: Login, id: string) {
    const { dice, time, settings } = this.#fleet;
    const { x, y } = dice.chance(0.6) ? player.identity : dice.pick(this.#population.spots);
    const reach = toSteps(settings.objectRange);
    const spread = Math.min(reach, 1e6);
    const at = this.#fleet.confine(x + dice.integer(-spread, spread), y + dice.integer(-spread, spread));
    const version = dice.pick([player.socket.objects.get(id)?.version ?? 0, this.#latest.get(id) ?? 0]);
    const token = dice.chance(0.25) ? undefined : ++this.#lastToken;
    const content = token && {
      ...this.#fleet.publicPosition(at),
      state: token,
      ttlMs: id === 'spark' ? 700 : undefined,
    };
    const write = {
      type: token ? 'object.put' : 'object.delete',
      key: `key${++this.#lastToken}`,
      id,
      version,
      ...content,
    };

    const operation: Operation = { token, expects: version, startMs: time.nowMs, endMs: Infinity };
    this.#histories.get(id).push(operation);
    this.#send(write, operation, dice.chance(0.3) ? player : undefined, 3);
  }

  /** A client that is in doubt, or only impatient, sends its write again. A trusted one does so through any proxy. */
  #send(write, operation: Operation, player: Login | undefined, tries: number) {
    const { dice, time, failing, proxies } = this.#fleet;
    const sender = player ?? this.#population.gatewayOn(dice.pick(proxies));
    if (!sender || player?.online === false) return;
    const again = () => tries > 1 && this.#send(write, operation, player, tries - 1);
    if (dice.chance(0.15)) time.after(dice.between(0, 1500), again);

    const attempt = { socket: player?.socket ?? sender };
    this.#waiting.add(attempt);
    // A reader that has stalled, or an avatar that has left its gateway, may never get the answer.
    time.after(GIVE_UP_MS, () => this.#waiting.delete(attempt));
    sender.request(write, ({ type, code, version }) => {
      this.#waiting.delete(attempt);
      if (code === 'unavailable') {
        if (!failing) this.#fleet.fail('a write was unavailable, though nothing failed');
        time.after(0, again);
      } else if (type === 'ack' || code === 'conflict')
        this.#settle(write.id, operation, { written: type === 'ack', version });
      // These say nothing of the version, and must have had no effect.
      else if (code === 'forbidden' || code === 'limit_reached')
        this.#histories.set(
          write.id,
          this.#histories.get(write.id).filter((other) => other !== operation),
        );
    });
  }

  #settle(id: string, operation: Operation, answer: Operation['answer']) {
    assert.deepEqual(answer, operation.answer ?? answer, `two tries of one write of ${id} had different outcomes`);
    if (operation.answer) return;
    Object.assign(operation, { answer, endMs: this.#fleet.time.nowMs });
    if (!answer.written) return;
    if (operation.token) this.#learn(operation.token, answer.version);
    this.#latest.set(id, operation.token ? answer.version : 0);
  }

  #learn(token: number, version: number) {
    assert.equal(this.#versions.get(token) ?? version, version, `write ${token} was applied twice`);
    this.#versions.set(token, version);
  }
}
