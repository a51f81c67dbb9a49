import { LIMITS } from '@kiwano/protocol';
import { UNITS_A_DEGREE } from '../models/tangent.ts';
import type { NumberReader } from './number-reader.ts';
import { quote, TraceError, type TraceOptions } from './trace.ts';

/** Such as 48°51'24"N, or 2.35 E. */
const NOT_DECIMAL_DEGREES = /\d ?[°º]|^[NSEW] ?\d|\d ?[NSEW]$/;

/** Turns the two cells of a position into world units. */
export type PositionReader = (x: string, y: string, row: number) => [x: number, y: number];

export function positionReader(
  names: { x: string; y: string },
  numbers: NumberReader,
  { geometry, scale = 1 }: TraceOptions,
): PositionReader {
  const coordinate = (cell: string, name: string, row: number): number => {
    const value = numbers.read(cell, name, row) * scale;
    if (Math.abs(value) <= LIMITS.coordinate) return value;
    throw new TraceError(`${name} is ${quote(cell)}, beyond the world's ±1e8; shrink the trace with --scale`, row);
  };
  if (geometry !== 'sphere') return (x, y, row) => [coordinate(x, names.x, row), coordinate(y, names.y, row)];

  const degrees = (cell: string, name: string, row: number): number => {
    if (!NOT_DECIMAL_DEGREES.test(cell)) return numbers.read(cell, name, row) * scale;
    throw new TraceError(`${name} is ${quote(cell)}: write plain decimal degrees, negative to the south and west`, row);
  };
  return (x, y, row) => {
    const [lat, lng] = [degrees(y, names.y, row), degrees(x, names.x, row)];
    const notDegrees = 'positions must be degrees, or be made so with --scale';
    if (Math.abs(lat) > 90) {
      const swapped = Math.abs(lat) <= 180 && Math.abs(lng) <= 90;
      const hint = swapped ? `are ${names.y} and ${names.x} swapped? See --lat-column and --lng-column` : notDegrees;
      throw new TraceError(`${names.y} is ${quote(y)}, but a latitude is within ±90; ${hint}`, row);
    }
    if (Math.abs(lng) > 180) {
      const hint = lng > 0 && lng <= 360 ? 'take 360 from those above 180' : notDegrees;
      throw new TraceError(`${names.x} is ${quote(x)}, but a longitude is within ±180; ${hint}`, row);
    }
    return [lng * UNITS_A_DEGREE, lat * UNITS_A_DEGREE];
  };
}
