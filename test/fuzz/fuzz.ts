import { Dice } from '../fault-sim/dice.ts';
import { CLIENT_TARGETS } from './client-messages.ts';
import { GATEWAY_TARGETS } from './gateway-messages.ts';
import { PLACED_TARGETS } from './placed-messages.ts';
import { SERVER_TARGETS } from './server-frames.ts';
import { TRACE_TARGETS } from './traces.ts';

// A trace takes ten times as long as a frame, so it gets fewer turns.
const FRAME_TARGETS = [...CLIENT_TARGETS, ...GATEWAY_TARGETS, ...PLACED_TARGETS, ...SERVER_TARGETS];
const TARGETS = [...FRAME_TARGETS, ...FRAME_TARGETS, ...TRACE_TARGETS];

const MAX_FAILURES = 10;
const SHOWN_BYTES = 400;

export interface Outcome {
  tally: Record<string, { accepted: number; refused: number }>;
  failures: string[];
}

export const replay = (seed: number): string => `pnpm fuzz --seed ${seed} --count 1`;

/** Each input has a seed of its own, counted up from `first`, so any one can be replayed alone. */
export function fuzz(first: number, count: number, starting: (seed: number) => void = () => {}): Outcome {
  const tally = Object.fromEntries(TARGETS.map(({ name }) => [name, { accepted: 0, refused: 0 }]));
  const failures = [];
  for (let seed = first; seed < first + count && failures.length < MAX_FAILURES; seed++) {
    starting(seed);
    const { name, run } = TARGETS[seed % TARGETS.length];
    let last = { input: new Uint8Array(), how: undefined };
    try {
      const accepted = run(new Dice(seed), (input, how) => {
        last = { input, how };
      });
      tally[name][accepted ? 'accepted' : 'refused']++;
    } catch (error) {
      const input = `${last.input.length} bytes, in base64 ${Buffer.from(last.input.subarray(0, SHOWN_BYTES)).toString('base64')}`;
      failures.push(`${name}: ${error}\n  ${input} ${JSON.stringify(last.how ?? {})}\n  ${replay(seed)}`);
    }
  }
  return { tally, failures };
}
