import { TraceError } from './trace.ts';

const RATE = String.raw`(\d+(?:[.,]\d+)?)(?:/(\d+))?`;
const RATE_NAME = 'frame[ _-]?rate|frames per second|sampl(?:e|ing)[ _-]?rate|fps';
const STATED_RATE = new RegExp(
  String.raw`\b(?:${RATE_NAME})(?:\W{0,3}(?:fps|hz))?[^\w-]{0,8}${RATE}|(?<![\d.,])${RATE} ?(?:fps|frames per second|frames/s)\b`,
  'i',
);

/** The frame rate that the lines above a table state, as in `# framerate: 16` or `Recorded at 25 fps`. */
export function findStatedFps(head: string[]): number | undefined {
  let fps: number | undefined;
  for (const [at, line] of head.entries()) {
    const match = STATED_RATE.exec(line);
    if (!match) continue;
    const rate = Number((match[1] ?? match[3]).replace(',', '.')) / Number(match[2] ?? match[4] ?? 1);
    if (!(rate > 0 && Number.isFinite(rate))) throw new TraceError(`the frame rate is ${rate}; set --fps`, at + 1);
    if (fps !== undefined && fps !== rate) {
      throw new TraceError(`the frame rate is stated as both ${fps} and ${rate}; set --fps`, at + 1);
    }
    fps = rate;
  }
  return fps;
}
