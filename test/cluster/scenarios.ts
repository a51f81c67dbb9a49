import { readFileSync } from 'node:fs';
import { connect } from '@kiwano/client';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../deploy/programs.ts';
import { Crowd, PLAIN, WITH_RULES_AND_SPACES } from './crowd.ts';
import type { Kind } from './findings.ts';
import { Kubernetes } from './kubernetes.ts';
import { Ledger } from './ledger.ts';
import { sdkOf } from './old-sdk.ts';
import type { Pod } from './pods.ts';
import { Release, ROLES } from './release.ts';
import { readSettings } from './settings.ts';
import { Timeline } from './timeline.ts';

const { publicUrl, routing, current, old } = readSettings();

const RULES = readFileSync(new URL('rules.ts', import.meta.url), 'utf8');
const rulesOf = (edition: number) => ({
  file: 'rules.ts',
  files: { 'rules.ts': RULES.replace('EDITION: number = 1', `EDITION: number = ${edition}`) },
});

/** Nothing inside a container can send SIGKILL to its first process, so each role gets a way to end as abruptly. */
const CRASH_ON_SIGNAL = {
  name: 'NODE_OPTIONS',
  value: `--import=data:text/javascript,process.on('SIGUSR2',()=>process.reallyExit(137))`,
};

/** Small requests let the largest fleet fit on a node with two cores. */
const sized = (replicas: number) => ({ replicas, resources: { requests: { cpu: '50m' } } });
const SMALL = { proxy: sized(2), shard: sized(2) };
const LARGE = { proxy: sized(3), shard: sized(4) };

const VALUES = {
  publicUrl,
  ...routing,
  auth: { anonymous: true },
  // So low that every shard gets a part of the crowd.
  settings: { splitAt: 6, placeReach: 1000 },
  pod: { env: [CRASH_ON_SIGNAL] },
  ...SMALL,
};

const ALL_BUT_FAULTS: Kind[] = ['drop', 'gap', 'loss', 'refusal'];

const timeline = new Timeline();
const api = new Kubernetes(timeline.folder);
let release: Release;
let ledger: Ledger;

beforeAll(() => api.start());
beforeEach(({ task }) => void timeline.note('test', `==== ${task.name}`));
// biome-ignore lint/correctness/noEmptyPattern: Vitest demands a pattern here.
afterAll(({}, file) => {
  api.stop();
  const failed = (task) => task.result?.state === 'fail' || task.tasks?.some(failed);
  if (failed(file)) console.log(`The pods' logs, and all that the players noticed, are in ${timeline.file}`);
  else timeline.remove();
});

function installForSuite({ chart, image }, values = {}) {
  beforeAll(() => {
    release = new Release(api, timeline, publicUrl);
    ledger = new Ledger();
    return release.install(chart, { ...VALUES, image, ...values });
  });
  afterAll(() => release.remove());
}

const upgrade = (changes) => release.upgrade(current.chart, changes);
const uidsOf = (...roles: string[]) => release.pods.of(...roles).map(({ uid }) => uid);

/** For a scenario that starts from other values than the one before it has left. */
async function startFrom(values) {
  if (Object.keys(values).some((key) => values[key] !== release.values[key])) await upgrade(values);
}

/** Runs an operation under a new crowd, whose players may notice only the `excused`. */
async function underCrowd(operation, { excused = [], parts = WITH_RULES_AND_SPACES, sdk = undefined } = {}) {
  const crowd = new Crowd(release, ledger, timeline);
  onTestFinished(async () => {
    await crowd.leave();
    console.log(timeline.note('test', `${crowd.findings}`));
  });
  await release.settled();
  await crowd.start(parts, sdk);
  await operation(crowd);
  await release.settled();
  await crowd.judge(excused);
  return crowd;
}

/** Nobody may notice the operation. It must stop just so many pods of each role, and each must exit by itself. */
async function planned(stops: Record<string, number>, operation) {
  const { pods } = release;
  await release.settled();
  const restarts = new Map(pods.of(...ROLES, 'redis').map(({ uid, restarts }) => [uid, restarts]));
  const goneBefore = pods.gone.length;
  const crowd = await underCrowd(operation);
  const gone = pods.gone.slice(goneBefore);
  const expected = Object.entries(stops).flatMap(([role, count]) => Array(count).fill(`${role} exited with 0`));
  expect(gone.map(({ role, exitCode }) => `${role} exited with ${exitCode}`).sort()).toEqual(expected.sort());
  expect([...gone, ...pods.of(...ROLES, 'redis')].filter((pod) => pod.restarts > (restarts.get(pod.uid) ?? 0))).toEqual(
    [],
  );
  return crowd;
}

/** Does it to a pod of each role at once, as happens to the pods of one node. */
async function toOneOfEachRole(act: (pod: Pod) => Promise<unknown>) {
  const victims = ROLES.map((role) => release.pods.of(role)[0]);
  await Promise.all(victims.map(act));
  const isUntouched = (pod) => victims.some(({ container }) => container === pod.container);
  await until(() => release.pods.of(...ROLES).filter(isUntouched), [], 60_000);
}

const EVERY_POD = { allocator: 2, dispatcher: 2, proxy: 2, shard: 2 };
const ONE_OF_EACH = { allocator: 1, dispatcher: 1, proxy: 1, shard: 1 };

describe('this version', () => {
  installForSuite(current, { rules: rulesOf(1) });

  const roll = () => upgrade({ pod: { ...VALUES.pod, annotations: { rolled: new Date().toISOString() } } });

  test('installs, passes helm test, and runs its rules', async () => {
    expect(await release.helm(['test', 'kiwano', '--logs'])).toContain('saw each other and passed a message');
    const { players } = await planned({}, () => {});
    await expect(players[0].avatar.call('cheat')).rejects.toMatchObject({ code: 'refused' });
  });

  test('a rolling upgrade goes unnoticed', () => planned(EVERY_POD, roll));

  test('a rollback goes unnoticed', async () => {
    if (!release.values.pod.annotations) await roll();
    await planned(EVERY_POD, () => release.rollBack());
  });

  test('scaling up goes unnoticed, and the new pods get players', () =>
    planned({}, async (crowd) => {
      await upgrade(LARGE);
      await crowd.spread('shard');
      const { proxies } = await release.server.get('fleet');
      const added = proxies.find(({ url }) => url.includes('/proxy/2/'));
      await (await connect(added.url, { x: 0, y: 0, space: 'porch' })).leave();
    }));

  test('scaling down goes unnoticed', async () => {
    await startFrom(LARGE);
    await planned({ proxy: 1, shard: 2 }, () => upgrade(SMALL));
  });

  test('an evicted pod of each role goes unnoticed, and a second one must wait', async () => {
    await startFrom(SMALL);
    await planned(ONE_OF_EACH, () =>
      toOneOfEachRole(async (pod) => {
        const second = release.pods.of(pod.role).find((other) => other.uid !== pod.uid);
        expect(await release.pods.evict(pod), pod.name).toBe(true);
        // A proxy needs Redis to hand its clients over.
        for (const other of pod.role === 'proxy' ? [second, ...release.pods.of('redis')] : [second])
          expect(await release.pods.evict(other), other.name).toBe(false);
      }),
    );
  });

  test('a deleted pod of each role goes unnoticed', () =>
    planned(ONE_OF_EACH, () => toOneOfEachRole((pod) => release.pods.delete(pod))));

  test('a change of rules goes unnoticed, and replaces only the proxies', async () => {
    const { players } = await planned({ proxy: 2 }, () => upgrade({ rules: rulesOf(2) }));
    expect(new Set(players.map(({ edition }) => edition))).toEqual(new Set([2]));
  });

  test('the world heals after a crash of a pod of each role', async () => {
    // The command may die with its container, and the crash itself is checked.
    const crash = (pod) => release.exec(pod, 'sh', '-c', 'kill -USR2 1').catch((error) => timeline.note('test', error));
    const { findings } = await underCrowd(() => toOneOfEachRole(crash), { excused: ALL_BUT_FAULTS });
    expect(findings.count('drop')).toBeGreaterThan(0);
  });

  test('play goes on through a restart of Redis, whose volume keeps every object', async () => {
    const roles = uidsOf(...ROLES);
    const restart = async () => {
      const [redis] = release.pods.of('redis');
      await release.pods.delete(redis);
      await until(() => uidsOf('redis').includes(redis.uid), false);
    };
    await underCrowd(restart, { excused: ['refusal'] });
    expect(uidsOf(...ROLES)).toEqual(roles);
  });
});

if (!old) console.log('OLD_TREE is not set, so the upgrade from the first release is skipped.');

describe.skipIf(!old)('the first release', () => {
  installForSuite(old || current);

  test('upgrades to this version with its objects, and its clients come back by themselves', async () => {
    const monument = { id: 'monument', x: 5000, y: 5000, state: { built: 'long ago' }, readOnly: true };
    const { version } = await release.server.put('object', { ...monument, version: 0 });
    const before = uidsOf(...ROLES);
    const options = { excused: ALL_BUT_FAULTS, parts: PLAIN, sdk: await sdkOf(release) };
    const crowd = await underCrowd(() => upgrade({ image: current.image }), options);
    expect(uidsOf(...ROLES).filter((uid) => before.includes(uid))).toEqual([]);
    expect(crowd.findings.count('drop')).toBeGreaterThan(0);
    expect(await release.server.get('object', { id: monument.id })).toMatchObject({ ...monument, version });
    expect(await release.helm(['test', 'kiwano', '--logs'])).toContain('saw each other and passed a message');
  });
});
