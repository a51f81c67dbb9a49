import assert from 'node:assert/strict';
import { TraceError } from '@kiwano/loadgen';
import { parseTrace } from '@kiwano/loadgen/trace';
import { checkId, LIMITS } from '@kiwano/protocol';
import type { Dice } from '../fault-sim/dice.ts';
import { mutate, randomBytes, type Target, times } from './inputs.ts';

const CLOCKS = [
  ['time', (step) => step / 2],
  ['frame', (step) => step],
  ['t [ms]', (step) => 1_800_000_000_000 + step],
  ['timestamp', (step) => `2024-01-31T10:00:0${step}Z`],
  ['date', (step) => `0${step + 1}/02/2024`],
  ['time', (step) => `10:00:0${step}.5`],
];

const ODD_CELLS = [
  ...'" "" "a"b NaN #N/A 1e999 1e308 -1e308 1e9 1,5 "1,234" 1.234,5 １ − total x id ms m __proto__ %'.split(' '),
  ...['', ' ', '\0', '\x01', '\x1b[31m', '\u2028', '\u0085', '"a\nb"', '45000.5', '13/13/2024', '01/13/2024'],
  ...['13/01/2024', '0001-01-01', '1970-01-01', '99:99:99', '23:59:60+99', '1:2.5', 'fps 0', '25 fps', 'x [\x1b]'],
];

/** Long runs find patterns that backtrack. */
const RUNS = [
  '1',
  ' ',
  ',',
  '\t',
  '"',
  '1,',
  '1:',
  '#',
  'a',
  '.',
  '\n',
  'T',
  '1 ',
  '(',
  '\x1b[',
  '\u0301\u0323',
  '_',
  ';',
];

const OPTIONS = [
  { fps: 25 },
  { timeUnit: 'days' },
  { scale: 1e6 },
  { frameColumn: '2' },
  { idColumn: '1', timeColumn: '2', xColumn: '3', yColumn: '4' },
  { xColumn: 'y' },
];

function table(dice: Dice): string[][] {
  const [clock, timeAt] = dice.pick(CLOCKS);
  const row = (step) => [dice.pick(['a', 'zoé', '7']), `${timeAt(step)}`, `${dice.integer(-99, 99) / 4}`, `${step}`];
  return [['id', clock, 'x', 'y'], ...times(dice.integer(1, 4), row)];
}

function save(dice: Dice, rows: string[][]): Buffer {
  const separator = dice.pick(rows[0][1].includes(' ') ? [',', ';', '\t'] : [',', ';', '\t', '|', ' ']);
  const head = dice.pick([[], [], [], ['# framerate: 16'], ['A run', '']]);
  const text = [...head, ...rows.map((cells) => cells.join(separator))].join(dice.pick(['\n', '\r\n']));
  return dice.chance(0.1) ? Buffer.from(`\ufeff${text}`, 'utf16le') : Buffer.from(text);
}

/** A trace that can be played, or one short line without control characters. */
function read(dice: Dice, bytes: Uint8Array, show): boolean {
  const options = dice.chance(0.2) ? dice.pick(OPTIONS) : {};
  show(bytes, options);
  try {
    const { ids, avatar, timeMs, x, y } = parseTrace(bytes, options);
    assert.equal(timeMs[0], 0);
    for (const id of ids) assert.equal(checkId(id, LIMITS), undefined);
    for (const [at, who] of avatar.entries()) {
      assert(who < ids.length && Math.max(Math.abs(x[at]), Math.abs(y[at])) <= LIMITS.coordinate, 'a row is wrong');
      assert(Number.isFinite(timeMs[at]) && timeMs[at] >= (timeMs[at - 1] ?? 0), 'times are out of order');
    }
    return true;
  } catch (error) {
    if (!(error instanceof TraceError)) throw error;
    assert(/^[^\p{Cc}\u2028\u2029]+$/u.test(error.message), 'the error is not one plain line');
    assert(error.message.length <= 4000, 'the error is too long');
    return false;
  }
}

export const TRACE_TARGETS: Target[] = [
  {
    name: 'traces, mutated',
    run: (dice, show) =>
      read(dice, dice.chance(0.1) ? randomBytes(dice, 80) : mutate(dice, save(dice, table(dice))), show),
  },
  {
    name: 'traces, odd cells',
    run(dice, show) {
      const rows = table(dice);
      for (let left = dice.integer(1, 3); left > 0; left--) {
        const [cells, at] = [dice.pick(rows), dice.integer(0, 3)];
        const odd = dice.chance(0.002) ? dice.pick(RUNS).repeat(dice.pick([7000, 100_000])) : dice.pick(ODD_CELLS);
        cells[at] = dice.pick([odd, odd, cells[at] + odd, odd + cells[at], `${cells[at]}${odd}!`]);
      }
      return read(dice, save(dice, rows), show);
    },
  },
];
