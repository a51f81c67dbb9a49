import assert from 'node:assert/strict';
import { encodeJson, toSteps } from '@kiwano/protocol';
import { Verdict } from '@kiwano/rpc/messages';
import type { Fleet } from './fleet.ts';
import { isLinearizable, type Operation } from './linearizable.ts';
import type { Player } from './player.ts';
import type { Population } from './population.ts';

/** The last expires by itself, so only its views are checked. */
const IDS = ['apple', 'ball', 'chest', 'door', 'spark'];

/** Players and trusted callers who race for a few objects, and all that they were told. */
export class Market {
  readonly #fleet: Fleet;
  readonly #population: Population;
  readonly #histories = new Map<string, Operation[]>(IDS.map((id) => [id, []]));
  readonly #versions = new Map<number, number>();
  /** The last version of each object that was acknowledged to anybody. */
  readonly #latest = new Map<string, number>();
  #lastToken = 0;

  constructor(fleet: Fleet, population: Population) {
    this.#fleet = fleet;
    this.#population = population;
  }

  act() {
    const { dice } = this.#fleet;
    const id = dice.pick(IDS);
    for (let racers = dice.pick([1, 1, 2, 4]); racers > 0; racers--) {
      const player = dice.pick(this.#population.online);
      if (player?.proxy.running) this.#write(player, id);
    }
  }

  /** How somebody's objects differ from those in the store, if they do. */
  fault() {
    const fleet = this.#fleet;
    const { depot, clock, settings, proxies } = fleet;
    if (clock.nowMs <= depot.busyUntilMs || proxies.some(({ objects }) => objects.counts.writes > 0))
      return 'a write is under way';
    const stored = IDS.flatMap((id) => depot.ledger.get(id) ?? []);
    if (stored.some(({ expiresAt }) => expiresAt > 0)) return 'an object does not expire';
    for (const { name, identity, objects } of this.#population.online) {
      const gapTo = (object) => fleet.distance(identity, object);
      const near = stored.filter((object) => gapTo(object) <= toSteps(settings.objectRange));
      const farthest = near.map(gapTo).sort((a, b) => a - b)[settings.maxObjectsInView - 1] ?? Infinity;
      const right = ({ id, x, y, version }) =>
        near.some(
          (it) =>
            it.id === id &&
            it.version === version &&
            it.x === toSteps(x) &&
            it.y === toSteps(y) &&
            gapTo(it) <= farthest + 1e-3,
        );
      if (objects.size !== Math.min(near.length, settings.maxObjectsInView) || ![...objects.values()].every(right))
        return `${name} has ${JSON.stringify([...objects.values()])}, and [${near.map(({ id, version }) => `${id} ${version}`)}] are in range`;
    }
    return undefined;
  }

  assertLinearizable() {
    for (const { shown } of this.#population.logins) for (const [token, version] of shown) this.#learn(token, version);
    for (const id of IDS.slice(0, -1)) {
      const last = this.#fleet.depot.ledger.get(id);
      const token = last && Number(Buffer.from(last.state).toString());
      const history = this.#histories.get(id);
      assert(
        isLinearizable(history, this.#versions, token),
        `${id} ends as ${token}, after ${JSON.stringify(history)}`,
      );
    }
  }

  #write(player: Player, id: string) {
    const { dice, clock, settings } = this.#fleet;
    const { x, y } = dice.chance(0.6) ? player.identity : dice.pick(this.#population.spots);
    const reach = toSteps(settings.objectRange);
    const spread = Math.min(reach, 1e6);
    const at = this.#fleet.confine(x + dice.integer(-spread, spread), y + dice.integer(-spread, spread));
    const version = dice.pick([player.objects.get(id)?.version ?? 0, this.#latest.get(id) ?? 0]);
    const token = dice.chance(0.25) ? undefined : ++this.#lastToken;
    const spot = player.proxy.objects.tiling.spotOf(at.x, at.y);
    const content = token && { ...at, spot, state: encodeJson(token), ttlMs: id === 'spark' ? 700 : undefined };
    const writer = dice.chance(0.3)
      ? { id: player.name, x: player.identity.x, y: player.identity.y, reach, maxObjects: 2 }
      : undefined;
    const history = this.#histories.get(id);
    const operation: Operation = { token, expects: version, startMs: clock.nowMs, endMs: Infinity };
    history.push(operation);
    this.#send({ key: `${id} ${++this.#lastToken}`, id, version, content, writer }, operation, player.proxy, 3);
  }

  /** A client that is in doubt, or only impatient, sends its write again through any proxy. */
  #send(write, operation: Operation, proxy, tries: number) {
    const { dice, clock, failing } = this.#fleet;
    const again = () => tries > 1 && this.#send(write, operation, dice.pick(this.#fleet.proxies), tries - 1);
    if (dice.chance(0.15)) clock.after(dice.between(0, 1500), again);
    const answer = ({ verdict, version }) => {
      if (verdict === Verdict.unavailable) {
        assert(failing, 'a write was unavailable, though nothing failed');
        again();
      } else if (verdict === Verdict.written || verdict === Verdict.conflict)
        this.#settle(write.id, operation, { written: verdict === Verdict.written, version });
      // Any other refusal says nothing of the version, and must have had no effect.
      else
        this.#histories.set(
          write.id,
          this.#histories.get(write.id).filter((other) => other !== operation),
        );
    };
    proxy.step(() => proxy.objects.write(write, answer, proxy.nowMs));
  }

  #settle(id: string, operation: Operation, answer: Operation['answer']) {
    assert.deepEqual(answer, operation.answer ?? answer, `two tries of one write of ${id} had different outcomes`);
    if (operation.answer) return;
    Object.assign(operation, { answer, endMs: this.#fleet.clock.nowMs });
    if (!answer.written) return;
    if (operation.token) this.#learn(operation.token, answer.version);
    this.#latest.set(id, operation.token ? answer.version : 0);
  }

  #learn(token: number, version: number) {
    assert.equal(this.#versions.get(token) ?? version, version, `write ${token} was applied twice`);
    this.#versions.set(token, version);
  }
}
