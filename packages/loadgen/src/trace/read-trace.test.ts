import { mkdtemp, rm, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '../models/index.ts';
import { parseTrace, readTrace } from './read-trace.ts';

const parse = (text, options) => parseTrace(Buffer.from(text), options);
const rowsOf = ({ ids, avatar, timeMs, x, y }) => Array.from(avatar, (who, i) => [ids[who], timeMs[i], x[i], y[i]]);

const PLAIN = 'id,time,x,y\nzoé,0,1.5,-2\nbo,0,3,4.25\nzoé,0.5,1.75,-2\n';
const ROWS = [
  ['zoé', 0, 1.5, -2],
  ['bo', 0, 3, 4.25],
  ['zoé', 500, 1.75, -2],
];
const withHeader = (header, separator = ',') => `${header}\n${PLAIN.slice(12).replaceAll(',', separator)}`;

test.each([
  ['a byte-order mark', `\ufeff${PLAIN}`],
  ['UTF-16', Buffer.from(`\ufeff${PLAIN}`, 'utf16le')],
  ['big-endian UTF-16 without a mark', Buffer.from(PLAIN, 'utf16le').swap16()],
  ['an old code page', Buffer.from(PLAIN, 'latin1')],
  ['mixed line ends', PLAIN.replace('\n', '\r\n').replace('-2\n', '-2\r')],
  ['tabs', PLAIN.replaceAll(',', '\t')],
  ['aligned blanks', PLAIN.replaceAll(',', '   ').replaceAll('\n', ' \n  ')],
  ['semicolons and decimal commas', `sep=;\n${PLAIN.replaceAll(',', ';').replaceAll('.', ',')}`],
  ['quoted decimal commas', PLAIN.replace(/(\d)\.(\d+)/g, '"$1,$2"')],
  ['quoted cells behind spaces', PLAIN.replace(/[^,\n]+/g, '"$&"').replaceAll(',', ', ')],
  ['titles and blank rows', `Lab run "B, north\n,,,\n\n${PLAIN.replace('\nbo', '\n,,,\n  \nbo')}\n\n`],
  ['comments', `% made by "us\n${PLAIN.replace('\nbo', '\n# bo\'s "first\n// bo,9,9,9\nbo')}`],
  ['a commented header spaced unlike its rows', withHeader('# X,Y: where\n# id time x y', '\t')],
  ['a commented header with commas over blanks', withHeader('# columns: id, time, x, y', ' ')],
  ['a comment that lists the columns above the header', `# x, y, id, time\n${PLAIN}`],
  ['other usual names, with units', withHeader('Player ID,Time (s),posX,Y [m]')],
  ['units behind blanks', withHeader('id t [s] x [m] y [m]', ' ')],
  ['a row of units', withHeader('id,time,x,y\n,s,m,m')],
  ['a row of dashes', withHeader('id,time,x,y\n-,-,---,[-]')],
  ['a repeated header and a repeated row', `${PLAIN}id,time,x,y\nbo,0,3,4.25\n`],
  ['rows out of order', 'y,x,t,name\n-2,1.75,7.5,zoé\n4.25,3,7,bo\n-2,1.5,7,zoé'],
  ['other columns', 'n,id,t,c,x,y\n"a,\nb",zoé,0,#f00,1.5,-2\n,bo,0,,3,4.25\n5" tall,zoé,.5,,1.75,-2'],
  ['a row number called id', 'id,player_id,t,x,y\n1,zoé,0,1.5,-2\n2,bo,0,3,4.25\n3,zoé,.5,1.75,-2'],
  ['typographic forms', PLAIN.replace('-', '−').replace('3', '３').replace('é', 'e\u0301').replace('4.25', '425E-2')],
])('reads %s', (_, file) => {
  expect(rowsOf(parse(file))).toEqual(ROWS);
});

test('takes columns by name or number, also without a header', () => {
  const named = { idColumn: 'who', timeColumn: 'When', xColumn: 'east', yColumn: '4' };
  const numbered = { idColumn: '1', timeColumn: '2', xColumn: '3', yColumn: '4' };
  expect(rowsOf(parse(withHeader('who,when,east,north'), named))).toEqual(ROWS);
  expect(rowsOf(parse(withHeader('who,when,east,north'), numbered))).toEqual(ROWS);
  expect(rowsOf(parse(withHeader('# a run of the first day', ' '), numbered))).toEqual(ROWS);
  expect(rowsOf(parse(withHeader('Title'), numbered))).toEqual(ROWS);
});

test('scales positions, and counts the rows that have none', () => {
  const trace = parse('id,t,x,y\na,0,1,2\na,1,,\na,2,NaN,NaN\n', { scale: 10 });
  expect(rowsOf(trace)).toEqual([['a', 0, 10, 20]]);
  expect(trace.summary.rowsWithoutPosition).toBe(2);
});

describe('time', () => {
  const two = (head, first, second, options) => parse(`${head};id;x;y\n${first};a;0;0\n${second};a;1;1`, options);

  test.each([
    ['frame', '10', '12', {}, 100, { fps: 20, source: 'default' }],
    ['#framerate: 16\n#FR', '0', '4', {}, 250, { fps: 16, source: 'file' }],
    ['Recorded at 12,5 fps\nframe', '0', '1', {}, 80, { fps: 12.5, source: 'file' }],
    ['# fps=30000/1001\nframe', '0', '30', {}, 1001, { source: 'file' }],
    ['#framerate: 16\n#FR', '0', '4', { fps: 8 }, 500, { fps: 8, source: 'flag' }],
    ['time', '0', '40', {}, 40_000, { unit: 's', source: 'default' }],
    ['time', '36000', '36040,5', {}, 40_500, { unit: 's', source: 'default' }],
    ['time', '2024-03-01 10:00:00 +0130', '2024-03-01T08:30:00.00025Z', {}, 0.25, { kind: 'dates' }],
    ['time_ms', '0', '40', {}, 40, { unit: 'ms', source: 'file' }],
    ['time', '0', '40', { timeUnit: 'ms' }, 40, { unit: 'ms', source: 'flag' }],
    ['timestamp', '1700000000000', '1700000000040', {}, 40, { unit: 'ms', source: 'magnitude' }],
    ['time', '45352,5', '45352,75', { timeUnit: 'days' }, 21_600_000, { unit: 'days' }],
    ['time', '2024-03-01T23:59:59.5Z', '2024-03-02 01:00:00+01:00', {}, 500, { kind: 'dates' }],
    ['time', '31/01/2024 23:59:59', '1/2/2024 0:00:01', {}, 2000, { kind: 'dates' }],
    ['time', '1/2/2024 11:59:59 AM', '1/2/2024 12:00:01 PM', {}, 2000, { kind: 'dates' }],
    ['time', '1 Mar 2024 10:00', 'March 1, 2024 10:01', {}, 60_000, { kind: 'dates' }],
    ['time', '10:00:00', '10:00:01,25', {}, 1250, { kind: 'dates' }],
    ['time', '00:59.5', '01:00.0', {}, 500, { kind: 'dates' }],
  ])('%j from %s to %s', (head, first, second, options, spanMs, clock) => {
    const { timeMs, summary } = two(head, first, second, options);
    expect(timeMs[1]).toBeCloseTo(spanMs);
    expect(summary.clock).toMatchObject(clock);
  });

  test('prefers frames to times only if their rate is known', () => {
    const file = 'id,frame,time,x,y\na,0,0,0,0\na,1,3,1,1';
    expect(parse(file).timeMs[1]).toBe(3000);
    expect(parse(file, { fps: 10 }).timeMs[1]).toBe(100);
  });
});

describe('tracks', () => {
  const ships = (header, time = (step) => `2030-05-06T07:00:0${step}`) =>
    [header, ...[0, 1, 2].flatMap((step) => [10, 50].map((y) => `9990${y},${time(step)},${step},${y}`))].join('\n');

  test.each([
    ['MMSI,BaseDateTime,x,y', undefined, 'give --time-column "BaseDateTime" --id-column "MMSI"'],
    ['hull,seen,x,y', (step) => 1_900_000_000 + step, 'give --time-column "seen" --id-column "hull"'],
    ['hull,gps_time,x,y', (step) => step, 'give --time-column "gps_time" --id-column "hull"'],
    ['MMSI,time,x,y', undefined, 'jump between several tracks; give --id-column "MMSI"'],
  ])('under %s are neither a still crowd nor one track', (header, time, cause) => {
    expect(() => parse(ships(header, time))).toThrow(cause);
    expect(parse(ships(header, time), { idColumn: '1', timeColumn: '2' }).ids).toEqual(['999010', '999050']);
  });

  test('places with a date are a still crowd', () => {
    const places = ['0,0', '9,1', '1,2', '8,9', '2,1'].map((at, day) => `shop,2030-01-0${day + 1} 10:00,${at}`);
    expect(parse(`kind,updated,x,y\n${places.join('\n')}`).ids).toHaveLength(5);
  });

  test('a file without ids is one track', () => {
    const trace = parse('time,x,y,satellites\n0,0,0,7\n1,1,0,8\n2,2,0,7\n3,3,0,8');
    expect(rowsOf(trace)).toEqual([0, 1, 2, 3].map((step) => ['track', step * 1000, step, 0]));
  });

  test.each(['time,x,y\n0,0,0\n1,1,0\n1,2,0', 'time,x,y,id\n0,0,0,a\n1,1,0,a\n1,2,0,a'])(
    'fixes within one tick of the clock keep their order in %j',
    (file) => expect(parse(file)).toMatchObject({ x: Float64Array.of(0, 1, 2), summary: { rowsSharingTime: 1 } }),
  );

  test.each(['time;id;x;y\n0.00;;;\n1.00;a;1;2', 'time id x y\n0\n1 a 1 2', 't,id,x,y\n10:00:00\n10:00:01,a,1,2'])(
    'an empty time step is a gap in %j',
    (file) => expect(parse(file).summary).toMatchObject({ rows: 1, rowsWithoutPosition: 1 }),
  );

  test.each([0, 1, 2])('row %i of a file without a header is data, whatever words it holds', (odd) => {
    for (const words of ['Mont us Val\tPort us Mer', 'time\tname']) {
      const file = [0, 1, 2].map((at) => `${at}\t${at === odd ? words : 'A\tB'}\t${at}.5\t2`).join('\n');
      expect(parse(file, { idColumn: '1', xColumn: '4', yColumn: '5' }).ids).toEqual(['0', '1', '2']);
    }
  });
});

const HEAD = 'id,t,x,y\n';

test.each([
  ['', 'the file is empty'],
  [gzipSync(PLAIN), 'compressed with gzip'],
  ['{"frame": 1, "x": 1.5}\n{"frame": 2, "x": 1.6}\n', 'this is JSON'],
  ['[\n  {"id": "a", "t": 0, "x": 1, "y": 2}\n]', 'this is JSON'],
  ['<?xml version="1.0"?>\n<gpx><trkpt lat="1" lon="2"/></gpx>\n', 'this is XML'],
  ['id,timestamp,x,y\na,46000.5,0,0\na,46003.5,1,1', 'set --time-unit'],
  [`${HEAD}a,46000.041667,0,0\na,46030.5,1,1`, 'set --time-unit'],
  [
    'id,frame,x,y\na,0,0,0\na,1,1,1\na,1,2,2',
    'row 4: "a" is elsewhere at the same frame in row 3; give an --id-column',
  ],
  ['t,x,y\n0,0,0\n0,5,5\n1,0,1\n1,5,6', 'row 3: "track" is elsewhere at the same t in row 2'],
  [HEAD, 'row 1: no row with a position'],
  ['Title\nid,t,east,y\na,0,1,2', 'row 2: no column for x among "id", "t", "east", "y"; give a name or a number with'],
  ['id,time (min),x,y\na,0,1,2', 'row 1: no column for time or frame'],
  ['id,t,x,y,X\na,0,1,2,3', 'row 1: columns 3 ("x") and 5 ("X") could both be the x'],
  [`${HEAD},min,m,m\na,0,1,2`, 'row 2: t is in "min", an unknown unit'],
  [`${HEAD}"a\nb",0,1,2\n\n# note\na,1,oops,2`, 'row 6: x is "oops": not a number'],
  [`${HEAD}a,0,1,`, 'row 2: y is empty'],
  [`${HEAD}a,0,0x10,2`, 'row 2: x is "0x10": not a number'],
  [`${HEAD},0,1,2`, 'row 2: id is empty'],
  [`${HEAD}${'a'.repeat(65)},0,1,2`, 'an id must have 1 to 64 characters'],
  [`${HEAD}a,0,2e8,2`, 'row 2: x is "2e8", beyond'],
  [`${HEAD}a,0,1,5,2,5`, 'row 2: 6 cells in a table of 4'],
  [`${HEAD}a,0,1,2\nend of export`, 'row 3: 1 cell in a table of 4'],
  ['id t z x y\na 0 0 1 2\na 1 1 2', 'row 3: 4 cells in a table of 5'],
  ['id\tt\tx\ty\tz\na\t0\t\t1\t2', 'row 2: x is empty'],
  [`${HEAD}a,0,1,2\n"b,0,1,2\nc,0,1,2`, 'row 3: a quote is opened and never closed'],
  ['t,id,x,y\n0,a,1,2\n#N/A,a,1,2', 'row 3: t is "#N/A"'],
  [`${HEAD}a,0,1,2\nTotal,0,1,2`, 'row 3: this is a row of totals'],
  [`${HEAD}a,0,1,2\nb,0,1,2\na,0,5,5`, 'row 4: "a" is elsewhere at the same t in row 2'],
  [`${HEAD}a,0,"1,234",2`, 'row 2: the comma in "1,234" may mark decimals or thousands'],
  ['id;t;x;y\na;0;1.234;2\na;1;1,5;2', 'row 3: "1,5" has a comma and "1.234" in row 2 a point'],
  [`${HEAD}a,1/2/2024 10:00,1,2\na,1/3/2024 10:00,1,2`, 'row 3: "1/3/2024 10:00" may have its day or its month first'],
  [`${HEAD}a,2024-02-30 10:00,1,2`, 'row 2: t is "2024-02-30 10:00": not a time'],
  [`${HEAD}a,10:30,1,2`, 'row 2: t is "10:30": not a time'],
  [`${HEAD}a,10:30:00,1,2\na,,1,2`, 'row 3: t is "": not a time'],
  [`${HEAD}a,10:30:00,1,2\na,2024-01-01 10:30:00,1,2`, 'only one has a date'],
  [`${HEAD}a,45352.41,1,2`, 'set --time-unit'],
  ['# 25 fps\n# framerate: 16\nid,frame,x,y\na,0,1,2', 'row 2: the frame rate is stated as both 25 and 16'],
])('refuses %j', (file, cause) => {
  expect(() => parse(file)).toThrow(cause);
  expect(() => parse(file)).toThrow(/^[^\n]+$/);
});

test('a damaged file gives a sound trace or one line, never a crash', () => {
  const random = seededRandom(1);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const files = [PLAIN, withHeader('# fps 16\n#id fr x y', '\t'), `${HEAD}a,1/2/2024 10:00,1,2\nb,13/2/2024 9:00,1,2`];
  const splinters = ['', '"', ',', ';', '\t', ' ', '\n', '#', '.', '-', ':', '/', '0', '9', 'e9', 'x', '\0', '\x01'];
  let read = 0;
  for (let run = 0; run < 3000; run++) {
    const file = pick(files).replace(/./gs, (character) => (random() < 0.03 ? pick(splinters) : character));
    let trace = { timeMs: [], x: [], y: [] };
    try {
      trace = parse(file);
      read++;
    } catch (error) {
      expect(String(error), JSON.stringify(file)).toMatch(/^TraceError: [^\n]+$/);
    }
    expect([...trace.timeMs, ...trace.x, ...trace.y].every(Number.isFinite), JSON.stringify(file)).toBe(true);
  }
  expect(read).toBeGreaterThan(300);
});

test('names a flag whose column is not there', () => {
  expect(() => parse(PLAIN, { xColumn: 'east' })).toThrow('row 1: --x-column "east" is not among "id", "time"');
});

test('keeps an error to one short line, whatever the file holds', () => {
  expect(() => parse('id,t,x\x1b,y\na,0,1\u00852,0')).toThrow('row 2: x\\u001b is "1\\u00852": not a number');
  expect(() => parse(`id,t,x${'!'.repeat(9000)},y\na,0,?,0`)).toThrow(/^.{1,100}$/);
  expect(() => parse(`id,t,x,y\na,10:00:01${'T'.repeat(2000)},0,0`)).toThrow('has over 1024 characters');
});

test('says why a path cannot be read', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'kiwano-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, 'large.csv');
  await expect(readTrace(path)).rejects.toThrow('there is no such file');
  await expect(readTrace(folder)).rejects.toThrow('this is a folder');
  await writeFile(path, PLAIN);
  expect(rowsOf(await readTrace(path))).toEqual(ROWS);
  await truncate(path, 128 * 2 ** 20 + 1);
  await expect(readTrace(path)).rejects.toThrow('at most 128 MiB');
});
