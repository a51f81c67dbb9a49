import { Tetrahedra } from '@kiwano/geometry';
import { POLICIES } from '@kiwano/protocol';
import triangulate from 'delaunay-triangulate';
import { Dice } from '../fault-sim/dice.ts';
import { World } from './arbiters-world.ts';
import { type Benchmark, median, sum } from './measure.ts';

/** The thesis's five, of 1,000 peers each. */
const POPULATIONS = {
  egalitarian: { normal: 500, weak: 500 },
  supernodes: { super: 100, normal: 450, weak: 450 },
  servers: { server: 100, normal: 450, weak: 450 },
  oneServer: { server: 1, normal: 500, weak: 499 },
  fourServers: { server: 4, normal: 498, weak: 498 },
};

/** The duties that a peer wants at a time: three quarters of the egalitarian capacity. */
const ZEAL = 4.5;

/** Away from the hotspots, and in one. The other two show how much the result depends on the load. */
const [CALM_ZEAL, HOT_ZEALS] = [1, [7, 6.5, 8]];

/** For the figures with stale loads. Real replicas share only the edges of their areas, so this is the worst case. */
const REPLICAS = 4;

/** The ninths of the map in which the hotspots arise, by turns natural and planned. */
const HOTSPOTS = [0, 7, 2, 3, 8];

function runPolicy(options) {
  const counts = Object.values(POPULATIONS).map((kinds) => {
    const world = new World(kinds, options);
    while (world.tick < 100) world.step(() => ZEAL);
    return world.counts;
  });
  const total = (name) => sum(counts.map((each) => each[name]));
  const shares = counts.map(({ firstFailures, requests }) => firstFailures / requests);
  return { failed: total('firstFailures') / total('requests'), spacings: total('distance') / total('given'), shares };
}

function runHotspots(roaming: boolean, hotZeal: number, replicas = 1) {
  const world = new World(
    { server: 27, super: 159, normal: 1907, weak: 1907 },
    { policy: 'fittest', roaming, replicas },
  );
  const { side, peers, dice } = world;
  const inNinth = (ninth, [x, y] = [0.5, 0.5]) => ({
    x: (side * ((ninth % 3) + x)) / 3,
    y: (side * (Math.floor(ninth / 3) + y)) / 3,
  });
  for (const [index, server] of world.servers.entries())
    Object.assign(server, inNinth(index % 9, [dice.next(), dice.next()]));
  for (const [turn, ninth] of HOTSPOTS.entries()) {
    const goal = { ...inNinth(ninth), radius: side / 20 };
    const gap = ({ x, y }) => Math.hypot(x - goal.x, y - goal.y);
    const natural = turn % 2 === 0;
    const order = peers
      .map((peer) => ({ peer, rank: natural ? gap(peer) : dice.next() }))
      .sort((a, b) => a.rank - b.rank);
    for (const [place, { peer }] of order.entries()) peer.goal = place < (natural ? 1200 : 800) ? goal : undefined;
    while (world.tick < 200 * (turn + 1))
      world.step((peer) => (peer.goal && gap(peer) < 1.5 * goal.radius ? hotZeal : CALM_ZEAL));
  }
  return world.counts;
}

function race() {
  const dice = new Dice(1);
  const points = Array.from({ length: 2000 }, () => [dice.next(), dice.next(), dice.next()]);
  const timed = (work) => {
    const startMs = performance.now();
    work();
    return performance.now() - startMs;
  };
  const rounds = Array.from({ length: 5 }, () => [
    timed(() => new Tetrahedra(Float64Array.from(points.flat()))),
    timed(() => triangulate(points)),
  ]);
  const [oursMs, theirsMs] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  return { oursMs, theirsMs };
}

/** The product's selection and roaming, on the set-ups of the thesis on Voronoi diagrams in three dimensions. */
export const arbiters: Benchmark = async (progress) => {
  const policies = {};
  for (const policy of POLICIES) {
    progress(policy);
    policies[policy] = { in3d: runPolicy({ policy }), in2d: runPolicy({ policy, height: 0 }) };
  }
  const stampede = runPolicy({ policy: 'fittest', reserving: false });
  const hotspots = HOT_ZEALS.map((zeal) => {
    progress(`hotspots at ${zeal}`);
    const [still, roaming] = [false, true].map((roams) => runHotspots(roams, zeal));
    return {
      zeal,
      requests: still.requests,
      stillFirstFailed: still.firstFailures / still.requests,
      still: still.failures,
      roaming: roaming.failures,
      cut: 1 - roaming.failures / still.failures,
    };
  });
  progress('stale loads');
  const [fittest, random] = ['fittest', 'random'].map((policy) => runPolicy({ policy, replicas: REPLICAS }).failed);
  const [still, roaming] = [false, true].map((roams) => runHotspots(roams, HOT_ZEALS[0], REPLICAS).failures);
  const stale = {
    fittest,
    random,
    fittestOverRandomFailures: fittest / random,
    roamingFailureCut: 1 - roaming / still,
  };
  const triangulation = race();
  const randomFails = policies.random.in3d.failed;
  const figures = {
    fittestOverRandomFailures: policies.fittest.in3d.failed / randomFails,
    roamingFailureCut: hotspots[0].cut,
    speedup: triangulation.theirsMs / triangulation.oursMs,
  };
  const targets = {
    'random fails a tenth of first tries': randomFails >= 0.1,
    'fittestOverRandomFailures <= 0.25': figures.fittestOverRandomFailures <= 0.25,
    'roamingFailureCut >= 0.54': figures.roamingFailureCut >= 0.54,
    'speedup >= 10': figures.speedup >= 10,
  };
  return { figures: { ...figures, stale, policies, stampede, hotspots, triangulation }, targets };
};
