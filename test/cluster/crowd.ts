import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '@kiwano/client';
import { createCrowd } from '@kiwano/loadgen/models';
import { toSteps } from '@kiwano/protocol';
import { expect, vi } from 'vitest';
import { verifyViews } from '../../packages/loadgen/src/run/verify.ts';
import { until } from '../deploy/programs.ts';
import { Findings, type Kind } from './findings.ts';
import type { Ledger } from './ledger.ts';
import { type Part, Player } from './player.ts';
import type { Release } from './release.ts';
import type { Timeline } from './timeline.ts';
import { HEADING_MS } from './witness.ts';

const STEP_MS = 100;
const SETTLE_MS = 5000;
const HEALING_LIMIT_MS = 60_000;
/** So long without a finding, and the world has healed. */
const CALM_MS = 2000;
/** A message to a place is promised to those who have been there this long. */
const ARRIVAL_MS = 1500;

const many = (count: number, part) => Array.from({ length: count }, () => part);

/** Two spaces that are cut among shards, two that move whole, and teams across all four. */
export const WITH_RULES_AND_SPACES: Part[] = [
  ...many(10, { space: 'default' }),
  ...many(6, { space: 'hall' }),
  ...many(3, { space: 'room 1' }),
  ...many(3, { space: 'room 2' }),
  ...many(2, { space: 'default', visits: 'hall' }),
].map((part, index) => ({ ...part, name: `p${index}`, team: `team ${index % 6}` }));

/** For the first release, which has neither. */
export const PLAIN: Part[] = many(24, {}).map((_, index) => ({ name: `p${index}` }));

let crowds = 0;

/** Players who come through the ingress, and play until they are judged. */
export class Crowd {
  readonly players: Player[] = [];
  readonly findings: Findings;
  readonly #release: Release;
  readonly #ledger: Ledger;
  readonly #timeline: Timeline;
  #walkers: ReturnType<typeof createCrowd>;
  #walking: NodeJS.Timeout;

  constructor(release: Release, ledger: Ledger, timeline: Timeline) {
    this.#release = release;
    this.#ledger = ledger;
    this.#timeline = timeline;
    this.findings = new Findings(timeline);
  }

  /** Resolves when every proxy and shard has players, and each player has done all that it does. */
  async start(parts: Part[], sdk = { connect }) {
    const seed = ++crowds;
    // An allocator that still counts the last crowd would give this one to a single proxy.
    const connections = async () => (await this.#release.server.get('fleet')).proxies.filter((one) => one.connections);
    await until(connections, []);
    this.#walkers = createCrowd({ model: 'uniform', count: parts.length, seed });
    for (const [index, part] of parts.entries()) {
      const { name, space, team } = part;
      const options = { id: `${name}-${seed}`, space, state: { team }, codec: index % 5 ? 'binary' : 'json' };
      const avatar = await sdk.connect(this.#release.url, { ...options, ...this.#placeOf(index) });
      this.players.push(new Player(avatar, part, this.findings));
    }
    await Promise.all([sleep(ARRIVAL_MS), this.spread('proxy', 'shard').then(() => this.#checkViews())]);
    for (const player of this.players) player.watch();
    this.#walk();
    for (const [index, player] of this.players.entries()) player.play(this.#ledger, index / parts.length);
    await this.#everybodyPlays(() => 0);
    expect(this.findings.except([])).toEqual([]);
    this.#timeline.note('test', 'the crowd plays');
  }

  /** Resolves when every pod of these roles has some of the players. */
  spread(...roles: ('proxy' | 'shard')[]) {
    const { server, pods } = this.#release;
    const used = async () => {
      const { proxies, shards } = await server.get('fleet');
      const counts = { proxy: proxies.map((one) => one.connections), shard: shards.map((one) => one.hosted) };
      return roles.map((role) => counts[role].filter((count) => count > 0).length);
    };
    return until(
      used,
      roles.map((role) => pods.of(role).length),
    );
  }

  /** Ends the play. The players may have noticed only the `excused`, and only for a while. */
  async judge(excused: Kind[]) {
    const { findings, players } = this;
    const startMs = performance.now();
    await this.#everybodyPlays(() => (excused.length > 0 ? Math.max(startMs, findings.latestMs + CALM_MS) : startMs));
    await Promise.all(players.map((player) => player.rest()));
    for (const { witness } of players) witness.stopTiming();
    clearInterval(this.#walking);
    expect.soft(findings.except(excused)).toEqual([]);
    await this.#checkViews();
    for (const player of players) await until(() => player.witness.heard, this.#sentTo(player), SETTLE_MS);
    const avatars = players.map(({ avatar }) => avatar);
    await this.#ledger.check(this.#release.server, avatars);
    expect(findings.except(excused)).toEqual([]);
  }

  async leave() {
    clearInterval(this.#walking);
    for (const { witness } of this.players) witness?.stop();
    await Promise.all(this.players.flatMap((player) => [player.rest(), player.avatar.leave()]));
  }

  #placeOf(index: number) {
    return { x: this.#walkers.x[index], y: this.#walkers.y[index] };
  }

  #walk() {
    let lastMs = performance.now();
    this.#walking = setInterval(() => {
      const tookMs = Math.round(performance.now() - lastMs);
      lastMs = performance.now();
      if (tookMs > 3 * STEP_MS) this.#timeline.note('test', `the test's own process took ${tookMs} ms for a step`);
      for (const [index, { avatar }] of this.players.entries()) {
        this.#walkers.advance(index, STEP_MS / 1000);
        avatar.move({ ...this.#placeOf(index), heading: Math.round(lastMs / HEADING_MS) });
      }
    }, STEP_MS);
  }

  #everybodyPlays(sinceMs: () => number) {
    const awaited = () => this.players.flatMap((player) => player.awaited(sinceMs()));
    return vi.waitFor(() => expect(awaited().slice(0, 10)).toEqual([]), { timeout: HEALING_LIMIT_MS, interval: 100 });
  }

  #sentTo(receiver: Player) {
    const lastOf = ({ avatar, sent }: Player) =>
      [...sent].flatMap(([channel, last]) =>
        receiver.sent.has(channel) ? [[`${avatar.id} on ${channel}`, last]] : [],
      );
    return new Map(this.players.filter((sender) => sender !== receiver).flatMap(lastOf));
  }

  async #checkViews() {
    const present = this.players.map(({ avatar }, index) => {
      const { x, y } = this.#placeOf(index);
      avatar.move({ x, y });
      return { id: avatar.id, x: toSteps(x), y: toSteps(y), avatar };
    });
    expect(await verifyViews(present, SETTLE_MS, () => {})).toMatchObject({ views: present.length, differences: [] });
  }
}
