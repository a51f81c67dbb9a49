import { expect, test } from 'vitest';
import { parseTrace } from './read-trace.ts';

const parse = (text, options) => parseTrace(Buffer.from(text), { geometry: 'sphere', ...options });
const places = ({ x, y }) => Array.from(x, (_, row) => [y[row], x[row]].map((units) => Math.round(units * 100) / 1e7));

const ROWS = '-90,0\n48.8566001,-179.5\n';
const PLACES = [
  [-90, 0],
  [48.8566001, -179.5],
];

test.each([
  'lat,lon',
  'Latitude,Longitude',
  'LAT,LNG',
  'lat,long',
  'latitude_deg,longitude_deg',
  'Lat (°),Lon (°)',
  'decimalLatitude,decimalLongitude',
  'location-lat,location-long',
  'Y,X',
  'lat,lon\ndeg,deg',
  'Places by lat and lon\n\nlat,lon',
  '# lat, lon: degrees\nlat,lon',
])('reads a still crowd under %j', (header) => {
  const trace = parse(`${header}\n${ROWS}`);
  expect(places(trace)).toEqual(PLACES);
  expect([trace.summary.clock, [...trace.timeMs]]).toEqual([{ kind: 'still' }, [0, 0]]);
});

test('takes columns by number, and scales to degrees', () => {
  expect(places(parse(ROWS, { latColumn: '1', lngColumn: '2' }))).toEqual(PLACES);
  expect(places(parse('lat,lon\n488566001,-1795000000', { scale: 1e-7 }))).toEqual([PLACES[1]]);
});

test('a still crowd is named by its ids, or else by its rows, since places share names', () => {
  expect(parse('name,lat,lon\nField,1,2\n\nField,1,2').ids).toEqual(['row 2', 'row 4']);
  expect(parse('id,name,lat,lon\na,Field,1,2\nb,Field,3,4').ids).toEqual(['a', 'b']);
  expect(parse('icao,lat,lon\nLFPG,1,2', { idColumn: 'icao' }).ids).toEqual(['LFPG']);
  expect(parse('x,y\n1,2', { geometry: 'plane' })).toMatchObject({ ids: ['row 2'], x: Float64Array.of(1) });
});

test('a moving crowd prefers latitude and longitude to x and y', () => {
  const trace = parse('name,t,x,y,lat,lon\na,0,500,600,1,2\na,2,500,600,3,4');
  expect([trace.ids, [...trace.timeMs], places(trace).flat()]).toEqual([['a'], [0, 2000], [1, 2, 3, 4]]);
});

test.each([
  ['lat,lon\n1,2\n139.7,35.6', 'row 3: lat is "139.7", but a latitude is within ±90; are lat and lon swapped?'],
  ['lat,lon\n5400000,450000', 'row 2: lat is "5400000", but a latitude is within ±90; positions must be degrees'],
  ['lat,lon\n1,200', 'row 2: lon is "200", but a longitude is within ±180; take 360 from'],
  ['lat,lon\n1,-180.1', 'row 2: lon is "-180.1", but a longitude is within ±180'],
  ['lat,lon\n48°51′N,2', 'row 2: lat is "48°51′N": write plain decimal degrees'],
  ['lat,lon\n1,2.35 W', 'row 2: lon is "2.35 W": write plain decimal degrees'],
  ['lat,east\n1,2', 'row 1: no column for lng among "lat", "east"; give a name or a number with --lng-column'],
  ['lat,latitude,lon\n1,2,3', 'could both be the lat; choose with --lat-column'],
  [
    'id,when,lat,lon\na,0,1,2\na,1,3,4',
    'row 3: "a" is elsewhere in row 2, and no column has times; give --time-column',
  ],
  ['lat,lon\n1,2', 'row 1: latitude and longitude need a world with --geometry sphere', { geometry: 'plane' }],
  ['lat,lon\n1,2', '--time-column "when" is not among', { timeColumn: 'when' }],
  ['lat,lon\n1,2', '--frame-column "n" is not among', { frameColumn: 'n' }],
  ['lat,lon\n1,2', '--id-column "who" is not among', { idColumn: 'who' }],
])('refuses %j', (file, cause, options) => {
  expect(() => parse(file, options)).toThrow(cause);
});
