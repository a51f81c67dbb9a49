import {
  DEFAULT_FPS,
  describeTrace,
  MAX_CARRIED,
  readTrace,
  swarmScript,
  TIME_UNITS,
  TraceError,
  traceScript,
} from '@kiwano/crowd';
import { MODELS, MOVE_INTERVAL_MS } from '@kiwano/crowd/models';
import { UsageError } from '@kiwano/runtime';
import type { Command } from 'commander';
import { addFlags, between, choice, type Flag, type GivenFlags, matching, readFlags } from './crowd-flags.ts';
import { addRunFlags, playAndReport, type Source } from './crowd-run.ts';

const SWARM_FLAGS = {
  model: { ...choice(MODELS), default: 'power-law', help: 'How the crowd moves' },
  avatars: { ...between(1, MAX_CARRIED), default: 200, help: 'How many avatars' },
  seconds: { ...between(0, 604_800, 'number'), default: 20, help: 'How long they move' },
  intervalMs: {
    ...between(25, 60_000),
    default: MOVE_INTERVAL_MS.action,
    help: `How often each moves: ${MOVE_INTERVAL_MS.action} is an action game, ${MOVE_INTERVAL_MS.social} a social world`,
  },
  seed: { ...between(0, 2 ** 32 - 1), default: 1, help: 'The same seed gives the same crowd, with the same ids' },
} satisfies Record<string, Flag>;

const COLUMN = matching('column', "a column's name, or its number from 1", (text) => !/^(0+|\s*)$/.test(text));

const REPLAY_FLAGS = {
  speed: { ...between(0.01, 1_000_000, 'number'), default: 1, help: 'Seconds of the trace to play in one second' },
  fps: {
    ...between(0.001, 100_000, 'number'),
    help: `Frames a second. Unset, the rate that the file states, or else ${DEFAULT_FPS}`,
  },
  timeUnit: { ...choice(TIME_UNITS), help: 'The unit of times. Unset, the one that the file shows, or else seconds' },
  scale: { ...between(0.000001, 1_000_000, 'number'), default: 1, help: 'World units to one unit of the file' },
  idColumn: { ...COLUMN, help: 'The column of ids, by name or by number from 1' },
  timeColumn: { ...COLUMN, help: 'The column of times' },
  frameColumn: { ...COLUMN, help: 'The column of frames' },
  xColumn: { ...COLUMN, help: 'The column of x' },
  yColumn: { ...COLUMN, help: 'The column of y' },
} satisfies Record<string, Flag>;

function swarm(given: GivenFlags): Promise<void> {
  const { model, avatars, seconds, intervalMs, seed } = readFlags(SWARM_FLAGS, given);
  const crowd = { model, count: avatars, seed, intervalMs, durationMs: seconds * 1000, idPrefix: `swarm-${seed}-` };
  return playAndReport(given, async () => ({
    script: swarmScript(crowd),
    lines: [['Swarm', `${model}, seed ${seed}, each avatar moving every ${intervalMs} ms`]],
    fields: { swarm: { model, seed, intervalMs } },
  }));
}

function replay(file: string, given: GivenFlags): Promise<void> {
  const { speed, ...options } = readFlags(REPLAY_FLAGS, given);
  if (options.timeColumn && options.frameColumn) throw new UsageError('give --time-column or --frame-column, not both');
  const refuse = (cause: string): UsageError => new UsageError(`${file}: ${cause}`);
  return playAndReport(given, async (): Promise<Source> => {
    const trace = await readTrace(file, options).catch((error: unknown) => {
      throw error instanceof TraceError ? refuse(error.message) : error;
    });
    const frames = trace.summary.clock.kind === 'frames';
    if (given.fps && !frames) throw refuse('--fps has no effect on a column of times; --speed sets the pace');
    const script = traceScript(trace, speed);
    return {
      script,
      lines: [['Trace', speed === 1 ? file : `${file}, at speed ${speed}`], ...describeTrace(trace.summary)],
      fields: { trace: { file, speed, ...trace.summary } },
    };
  });
}

export function addCrowdCommands(program: Command): void {
  const swarmCommand = program
    .command('swarm')
    .description('Move a generated crowd through a fleet, and report what it saw')
    .action(swarm);
  addFlags(swarmCommand.optionsGroup('Crowd:'), SWARM_FLAGS);
  addRunFlags(swarmCommand);

  const replayCommand = program
    .command('replay')
    .description('Move a recorded crowd through a fleet, and report what it saw')
    .argument('<file>', 'A CSV, TSV or whitespace trace with an id, a time or frame, x and y')
    .action(replay);
  addFlags(replayCommand.optionsGroup('Trace:'), REPLAY_FLAGS);
  addRunFlags(replayCommand);
}
