import { expect, test } from 'vitest';
import { parseTrace } from '../trace/read-trace.ts';
import { swarmScript, traceScript } from './script.ts';

function play(script, untilMs) {
  const calls = [];
  script.play(untilMs, { place: (...call) => calls.push(call.join(' ')), remove: (id) => calls.push(`${id} leaves`) });
  return calls;
}

const trace = parseTrace(Buffer.from('id t x y\nb 3 9 9\na 0 0 0\na 1 1 0\nb 1 5 5\nb 2 6 6\nc 2 7 7\nd 4 8 8'));

test('an avatar joins at its first row, and leaves after its last', () => {
  const script = traceScript(trace, 1);
  expect(script).toMatchObject({ durationMs: 4000, peak: 2 });
  expect(play(script, 0)).toEqual(['a 0 0']);
  expect(play(script, 999)).toEqual([]);
  expect(play(script, 1000)).toEqual(['b 5 5', 'a 1 0']);
  expect(play(script, 1001)).toEqual(['a leaves']);
  expect(play(script, 4000)).toEqual(['b 9 9', 'c 7 7', 'd 8 8', 'c leaves', 'b leaves']);
});

test('speed shortens a trace', () => {
  const script = traceScript(trace, 4);
  expect(script.durationMs).toBe(1000);
  expect(play(script, 250)).toEqual(['a 1 0', 'b 5 5']);
});

test('a swarm joins at once, and then each avatar moves once an interval', () => {
  const script = swarmScript({ model: 'uniform', count: 10, seed: 1, intervalMs: 500, durationMs: 900, idPrefix: 's' });
  const joins = play(script, 0);
  const moves = [100, 200, 300, 400, 500].map((untilMs) => play(script, untilMs));
  expect(joins).toHaveLength(10);
  expect(moves.map((calls) => calls.length)).toEqual([2, 2, 2, 2, 2]);
  expect(new Set(moves.flat().map((call) => call.split(' ')[0])).size).toBe(10);
  expect(moves.flat().filter((call) => joins.includes(call))).toEqual([]);
});
