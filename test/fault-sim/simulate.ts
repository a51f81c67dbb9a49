import assert from 'node:assert/strict';
import { Dice } from './dice.ts';
import { EventLog } from './event-log.ts';
import { FAILURES, ROUTINE_EVENTS } from './events.ts';
import { Fleet } from './fleet.ts';
import { GameRules } from './game-rules.ts';
import { drawNear, drawParts } from './parts.ts';
import { Population } from './population.ts';

const PLAY_MS = 5000;
const STEP_MS = 100;

/** From the request to move until after the switch. */
const RELOCATION_MS = 3500;

/** The longest fault, the silence that ends it, and a grace period, with room to spare. */
const HEAL_LIMIT_MS = 25_000;

/** Longer than anything waits in a shard or proxy without a trace: a timeout, or the ban on returning. */
const QUIET_MS = 3500;

/** Waits for exact views, which then stay as they are with no transfer either. */
async function comeToRest(fleet: Fleet, population: Population) {
  const { time } = fleet;
  const activity = () =>
    fleet.transfers() + population.viewers.reduce((sum, { changes, resets }) => sum + changes + resets, 0);
  const draining = () => (fleet.shards.some(({ draining }) => draining) ? 'a drain does not end' : undefined);
  for (const deadlineMs = time.nowMs + 2 * HEAL_LIMIT_MS; time.nowMs < deadlineMs; ) {
    assert.equal(await time.runUntil(() => draining() ?? population.fault(), HEAL_LIMIT_MS), undefined);
    const before = activity();
    await time.run(QUIET_MS);
    if (activity() === before && !(await population.fault())) return;
  }
  assert.fail('views or hosts keep changing though nobody moves');
}

function assertNothingLost({ logins, identities }: Population) {
  const letters = identities.flatMap(({ letters }) => [...letters.values()]);
  for (const { identity, socket, heard, farewells, closeCode, travels, onGateway } of logins) {
    const { resets, unanswered, relocations = 0, connected } = socket;
    assert(connected, `${identity.id} lost its connection`);
    assert.equal(closeCode, undefined, `${identity.id} was closed`);
    assert(resets >= 1 && resets <= 1 + (onGateway ? 0 : travels + relocations), `${identity.id} got a reset`);
    assert.equal(farewells, 0, `${identity.id} saw somebody go offline`);
    assert.deepEqual([...unanswered.keys()], [], `${identity.id} got no answer`);
    const lost = letters.find((letter) => !heard.has(letter) && letter.mustReach(identity));
    assert(!lost, `${lost} never reached ${identity.id}`);
  }
}

/** A drain, a split or a merge under a still crowd changes no view, while messages go to groups and places. */
async function assertUnnoticed(fleet: Fleet, population: Population, log: (line: string) => void) {
  const changes = () => population.viewers.map(({ changes, resets }) => changes + resets);
  const before = changes();
  const name = fleet.dice.pick(['drain', 'drain', 'split', 'merge']);
  log(`${name}, while nobody moves`);
  ROUTINE_EVENTS[name](fleet, population);
  for (let step = 0; step < 10; step++) {
    population.sendFar(fleet.dice.pick(population.online));
    await fleet.time.run(STEP_MS);
  }
  await fleet.time.run(QUIET_MS - 10 * STEP_MS);
  assert.deepEqual(changes(), before, `somebody noticed a ${name}`);
}

/** In a still crowd every client that is asked does move, and is shown the view that it had. Nobody else sees a change. */
async function assertRelocationsUnnoticed(fleet: Fleet, population: Population, log: (line: string) => void) {
  const { online } = population;
  const movers = online.filter(({ onGateway }) => !onGateway).map(({ socket }) => socket);
  const before = new Map(population.viewers.map((viewer) => [viewer, { ...viewer, seen: new Map(viewer.view) }]));
  log('all clients change proxies, while nobody moves');
  population.relocate(1);
  for (let waitedMs = 0; waitedMs < RELOCATION_MS; waitedMs += STEP_MS) {
    population.relocate(0);
    population.sendFar(fleet.dice.pick(online));
    population.sendToNeighbor(fleet.dice.pick(online));
    await fleet.time.run(STEP_MS);
  }
  await comeToRest(fleet, population);
  for (const [viewer, { changes, resets, relocations, seen }] of before) {
    const moved = movers.includes(viewer);
    assert(!moved || viewer.relocations === relocations + 1, `${viewer.name} did not change proxies`);
    assert.equal(viewer.resets - resets, Number(moved), `${viewer.name} got a reset`);
    const shownAgain = moved ? seen.size + viewer.objects.size : 0;
    assert.equal(viewer.changes - changes, shownAgain, `${viewer.name} noticed a relocation`);
  }
}

/** Players get a reset when their shard crashes, but cameras notice nothing. */
async function crashUnderCameras(fleet: Fleet, population: Population, log: (line: string) => void) {
  const cameras = population.cameras.open;
  if (cameras.length === 0 || fleet.shards.length < 2) return;
  const changes = () => cameras.map(({ changes }) => changes);
  const before = changes();
  log('a shard crashes, while nobody moves');
  fleet.kill(fleet.dice.pick(fleet.shards), fleet.dice.chance(0.3));
  await comeToRest(fleet, population);
  assert.deepEqual(changes(), before, 'a camera noticed a crash');
}

/** In a still crowd, no later frame gives away an avatar that left while its proxy was cut off. */
async function leaveDuringCut(fleet: Fleet, population: Population, log: (line: string) => void) {
  const leaver = fleet.dice.pick(population.online);
  if (!leaver) return;
  log(`everybody on ${leaver.proxy.id} leaves while it is cut off`);
  for (const shard of fleet.shards) fleet.network.cut(leaver.proxy, shard, { blockForMs: 300 });
  for (const player of population.online) if (player.proxy === leaver.proxy) player.leave();
  await comeToRest(fleet, population);
}

/** Plays one world, drawn from the seed alone, and throws at the first broken promise. */
export async function simulate(seed: number, log: (line: string) => void = () => {}) {
  const dice = new Dice(seed);
  const parts = drawParts(dice, seed);
  const count = dice.chance(0.1) ? dice.integer(60, 150) : dice.integer(2, 45);
  // Spaces count as small by this setting, so only a large one lets a crowd be gathered.
  const splitAt = parts.spaces && dice.chance(0.3) ? 5000 : dice.integer(2, Math.max(2, count >> 1));
  const fleet = new Fleet(dice, splitAt, { ...(parts.sight && drawNear(dice)), events: parts.events });
  if (parts.rules) fleet.rules = new GameRules(fleet);
  const { time } = fleet;
  const note = (line: string) =>
    log(
      `${(time.nowMs / 1000).toFixed(1).padStart(5)} s  ${line}  [${fleet.shards.map(({ shard }) => shard.summary().hosted)}]`,
    );
  for (let shards = dice.integer(2, 5); shards > 0; shards--) fleet.addShard();
  for (let proxies = dice.integer(parts.relocations ? 2 : 1, 3); proxies > 0; proxies--) fleet.addProxy();
  await time.run(1000);

  const withFailures = dice.chance(0.65);
  const events = Object.entries(withFailures ? { ...ROUTINE_EVENTS, ...FAILURES } : ROUTINE_EVENTS);
  const population = new Population(fleet, count, parts);
  await population.joinAll();
  fleet.failing = withFailures;
  note(
    `${count} players, ${JSON.stringify(parts)}, ${JSON.stringify(fleet.drawn)}, delays up to ${fleet.network.maxDelayMs} ms`,
  );
  for (let playedMs = 0; playedMs < PLAY_MS; playedMs += STEP_MS) {
    population.act(withFailures);
    if (parts.relocations) population.relocate(playedMs === 0 ? 0.4 : 0.03);
    if (dice.chance(0.2)) {
      const [name, happen] = dice.pick(events);
      note(name);
      happen(fleet, population);
    }
    await time.run(STEP_MS);
  }

  note('healing');
  for (const { socket } of population.logins) socket.wantsToMove = false;
  fleet.dispatcherUp = true;
  if (fleet.shards.every(({ draining }) => draining)) fleet.addShard();
  await comeToRest(fleet, population);
  note('at rest');
  if (!withFailures) {
    await assertUnnoticed(fleet, population, note);
    if (parts.relocations) await assertRelocationsUnnoticed(fleet, population, note);
    assertNothingLost(population);
  } else if (dice.chance(0.2)) await leaveDuringCut(fleet, population, note);
  else if (dice.chance(0.3)) await crashUnderCameras(fleet, population, note);
  else if (dice.chance(0.15)) {
    note('an avatar is teleported while its client is away');
    await population.teleportWhileAway();
    await comeToRest(fleet, population);
  }
  await population.objects?.assertLinearizable();
  assert.deepEqual(population.closedByServer(), [], 'the server closed the latest login of an id');
  await population.game?.assertRulesSeeViews();
  if (parts.events) await new EventLog(fleet, population).assertComplete();
  return {
    endMs: time.nowMs,
    transfers: fleet.transfers(),
    changes: population.logins.reduce((sum, { socket }) => sum + socket.changes, 0),
  };
}
