import { SILENCE_MS } from '@kiwano/rpc/messages';
import type { Fleet } from './fleet.ts';
import type { Population } from './population.ts';
import type { Process } from './process.ts';

type Event = (fleet: Fleet, population: Population) => void;

/** What an operator or a crowd does, and a slow network. None of it may cost a message or a reset. */
export const ROUTINE_EVENTS: Record<string, Event> = {
  addShard: (fleet) => fleet.shards.length < 7 && fleet.addShard(),
  split({ dice, shards }) {
    const process = dice.pick(shards);
    process?.step(() => shards.some(({ id }) => process.shard.split(id)));
  },
  merge({ dice, shards }) {
    const process = dice.pick(shards);
    process?.step(() => process.shard.merge());
  },
  drain({ dice, shards }) {
    const staying = shards.filter(({ draining }) => !draining);
    const process = dice.pick(staying);
    if (staying.length > 1) process.drain();
  },
  stallStream: ({ dice, network, processes }) =>
    network.stall(dice.pick(processes), dice.pick(processes), dice.between(50, 400)),
  busyShard({ dice, shards, time }) {
    const shard = dice.pick(shards);
    if (shard) shard.busy = { tickMs: dice.between(30, 200), untilMs: time.nowMs + dice.between(500, 3000) };
  },
  stampede: (_, population) => population.stampede(),
  migration: (_, population) => population.spaces?.migrate(),
  dispatcherOutage(fleet) {
    fleet.dispatcherUp = !fleet.dispatcherUp;
  },
};

function freeze(fleet: Fleet, process: Process | undefined, forMs: number) {
  if (!process?.running) return;
  process.freeze(forMs);
  if (forMs > SILENCE_MS - 500)
    for (const other of fleet.processes) fleet.network.cut(process, other, { silently: true });
}

export const FAILURES: Record<string, Event> = {
  breakStream: ({ dice, network, processes }) => network.cut(dice.pick(processes), dice.pick(processes)),
  longStall: ({ dice, network, processes }) =>
    network.stall(dice.pick(processes), dice.pick(processes), dice.between(1000, 3000)),
  blockStream({ dice, network, processes }) {
    network.cut(dice.pick(processes), dice.pick(processes), {
      silently: dice.chance(0.5),
      blockForMs: dice.between(500, 5000),
    });
  },
  partition({ dice, network, processes }) {
    const apart = processes.filter(() => dice.chance(0.3));
    const how = { silently: dice.chance(0.7), blockForMs: dice.between(500, 5000) };
    for (const a of apart) for (const b of processes) if (!apart.includes(b)) network.cut(a, b, how);
  },
  crashShard(fleet) {
    if (fleet.shards.length > 0) fleet.kill(fleet.dice.pick(fleet.shards), fleet.dice.chance(0.3));
    if (fleet.dice.chance(0.7)) fleet.addShard();
  },
  crashProxy(fleet) {
    fleet.kill(fleet.dice.pick(fleet.proxies), fleet.dice.chance(0.3));
    fleet.addProxy();
  },
  freezeShard: (fleet) => freeze(fleet, fleet.dice.pick(fleet.shards), fleet.dice.between(200, 6000)),
  freezeProxy: (fleet) => freeze(fleet, fleet.dice.pick(fleet.proxies), fleet.dice.between(200, 6000)),
  storeOutage({ dice, redis, shards }) {
    const [share, forMs] = [dice.pick([0.4, 1]), dice.between(200, 7000)];
    for (const shard of shards) if (dice.chance(share)) redis.cutOff(shard, forMs);
  },
  registryOutage(fleet) {
    const { dice, redis, proxies, arbiters } = fleet;
    const [share, forMs] = [dice.pick([0.4, 1]), dice.between(200, 5000)];
    fleet.registryFailed = true;
    for (const process of [...proxies, ...arbiters]) if (dice.chance(share)) redis.cutOff(process, forMs);
  },
  crashArbiter(fleet) {
    if (fleet.arbiters.length === 0) return;
    fleet.kill(fleet.dice.pick(fleet.arbiters), fleet.dice.chance(0.3));
    fleet.addArbiter();
  },
  slowReader({ dice, time }, { viewers }) {
    const player = dice.pick(viewers);
    if (!player) return;
    player.queuedBytes = 1e7;
    time.after(dice.between(200, 3000), () => Object.assign(player, { queuedBytes: 0 }));
  },
};
