import { parseArgs } from 'node:util';
import { arbiters } from './arbiters.ts';
import { battle } from './battle.ts';
import { fleet } from './fleet.ts';
import { hops } from './hops.ts';
import { kernel } from './kernel.ts';
import type { Benchmark } from './measure.ts';
import { objects } from './objects.ts';
import { paper } from './paper.ts';
import { peer } from './peer.ts';
import { rules } from './rules.ts';
import { rush } from './rush.ts';
import { scale } from './scale.ts';
import { spaces } from './spaces.ts';

const BENCHMARKS: Record<string, Benchmark> = {
  kernel,
  scale,
  fleet,
  hops,
  peer,
  paper,
  rush,
  objects,
  arbiters,
  battle,
  spaces,
  rules,
};

const { values, positionals } = parseArgs({
  options: {
    json: { type: 'boolean' },
    check: { type: 'boolean' },
    capacity: { type: 'boolean' },
    avatars: { type: 'string' },
    crowd: { type: 'string' },
  },
  allowPositionals: true,
});
const [name] = positionals;
if (!Object.hasOwn(BENCHMARKS, name)) {
  console.error(
    `usage: pnpm bench ${Object.keys(BENCHMARKS).join('|')} [--json] [--check] [--capacity] [--crowd NAME] [--avatars COUNT]`,
  );
  process.exit(2);
}

const { figures, targets } = await BENCHMARKS[name]((line) => console.error(line), values);
const missed = Object.keys(targets).filter((target) => !targets[target]);
for (const target of Object.keys(targets)) console.error(`${targets[target] ? 'met   ' : 'MISSED'} ${target}`);
const rounded = (_: string, value: unknown) =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value;
console.log(JSON.stringify({ ...figures, missed }, rounded, values.json ? undefined : 2));
// After a failure pnpm prints a line of its own, and the figures would not be the last.
process.exitCode = values.check && missed.length > 0 ? 1 : 0;
