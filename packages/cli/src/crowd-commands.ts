import {
  DEFAULT_FPS,
  describeTrace,
  type Geometry,
  MAX_CARRIED,
  readTrace,
  swarmScript,
  TIME_UNITS,
  TraceError,
  traceScript,
} from '@kiwano/loadgen';
import { MODELS, MOVE_INTERVAL_MS, ORIGIN, type Place } from '@kiwano/loadgen/models';
import { checkId, LIMITS } from '@kiwano/protocol';
import { addFlags, between, choice, type Flag, type GivenFlags, readFlags } from '@kiwano/runtime';
import { text, UsageError, type ValueKind } from '@kiwano/runtime/pure';
import type { Command } from 'commander';
import { addRunFlags, playAndReport, type Source, SPACE_FLAGS } from './crowd-run.ts';

const PLACE: ValueKind<Place> = {
  placeholder: 'lat,lng|planet',
  expected: 'planet, or a latitude within ±90 and a longitude within ±180, such as 48.85,2.35',
  parse(text: string): Place | undefined {
    if (text === 'planet') return text;
    const [, lat, lng] = (/^([-+]?[\d.]+), ?([-+]?[\d.]+)$/.exec(text) ?? []).map(Number);
    return Math.abs(lat) <= 90 && Math.abs(lng) <= 180 ? { lat, lng } : undefined;
  },
};

const SWARM_FLAGS = {
  model: { ...choice(MODELS), default: 'power-law', help: 'How the crowd moves' },
  place: { ...PLACE, help: 'On the sphere: where it walks, or planet for towns all over. Unset, 0,0' },
  avatars: { ...between(1, MAX_CARRIED), default: 200, help: 'How many avatars' },
  spaces: {
    ...between(1, MAX_CARRIED),
    help: 'Deals the crowd evenly to this many spaces, named after --space or else the seed: lobby-1, lobby-2 and so on',
  },
  seconds: { ...between(0, 604_800, 'number'), default: 20, help: 'How long they move' },
  intervalMs: {
    ...between(25, 60_000),
    default: MOVE_INTERVAL_MS.action,
    help: `How often each moves: ${MOVE_INTERVAL_MS.action} is an action game, ${MOVE_INTERVAL_MS.social} a social world`,
  },
  seed: { ...between(0, 2 ** 32 - 1), default: 1, help: 'The same seed gives the same crowd, with the same ids' },
} satisfies Record<string, Flag>;

const COLUMN = text('column', "a column's name, or its number from 1", (text) => !/^(0+|\s*)$/.test(text));

const REPLAY_FLAGS = {
  speed: { ...between(0.01, 1_000_000, 'number'), default: 1, help: 'Seconds of the trace to play in one second' },
  fps: {
    ...between(0.001, 100_000, 'number'),
    help: `Frames a second. Unset, the rate that the file states, or else ${DEFAULT_FPS}`,
  },
  timeUnit: { ...choice(TIME_UNITS), help: 'The unit of times. Unset, the one that the file shows, or else seconds' },
  scale: {
    ...between(0.0000001, 1_000_000, 'number'),
    default: 1,
    help: 'World units, or degrees, to one unit of the file',
  },
  idColumn: { ...COLUMN, help: 'The column of ids, by name or by number from 1' },
  timeColumn: { ...COLUMN, help: 'The column of times' },
  frameColumn: { ...COLUMN, help: 'The column of frames' },
  xColumn: { ...COLUMN, help: 'The column of x' },
  yColumn: { ...COLUMN, help: 'The column of y' },
  latColumn: { ...COLUMN, help: 'On the sphere: the column of latitudes' },
  lngColumn: { ...COLUMN, help: 'On the sphere: the column of longitudes' },
} satisfies Record<string, Flag>;

/** The flags that only the other geometry has. */
const FOREIGN_FLAGS: Record<Geometry, Record<string, string>> = {
  plane: {
    place: '--place needs a world with --geometry sphere',
    latColumn: '--lat-column needs a world with --geometry sphere',
    lngColumn: '--lng-column needs a world with --geometry sphere',
  },
  sphere: {
    xColumn: '--x-column is for a plane; a sphere takes --lng-column',
    yColumn: '--y-column is for a plane; a sphere takes --lat-column',
  },
};

function refuseForeignFlags(given: GivenFlags, geometry: Geometry): void {
  for (const [key, cause] of Object.entries(FOREIGN_FLAGS[geometry])) if (given[key]) throw new UsageError(cause);
}

/** An avatar's id is `idPrefix` and its number. */
function dealToSpaces(count: number, prefix: string, idPrefix: string): (id: string) => string {
  if (checkId(`${prefix}${count}`, LIMITS)) throw new UsageError('--space is too long to take the numbers of --spaces');
  return (id) => `${prefix}${((Number(id.slice(idPrefix.length)) - 1) % count) + 1}`;
}

function swarm(given: GivenFlags): Promise<void> {
  const { model, avatars, spaces, seconds, intervalMs, seed, place: wanted = ORIGIN } = readFlags(SWARM_FLAGS, given);
  const crowd = { model, count: avatars, seed, intervalMs, durationMs: seconds * 1000, idPrefix: `swarm-${seed}-` };
  if (spaces && spaces > avatars) throw new UsageError(`--spaces is ${spaces}, but there are only ${avatars} avatars`);
  const prefix = `${readFlags(SPACE_FLAGS, given).space ?? `swarm-${seed}`}-`;
  const spaceOf = spaces ? dealToSpaces(spaces, prefix, crowd.idPrefix) : undefined;
  const dealt: Source['lines'] = spaces ? [['Spaces', `${prefix}1 to ${prefix}${spaces}`]] : [];
  return playAndReport(given, async (geometry): Promise<Source> => {
    refuseForeignFlags(given, geometry);
    const place = geometry === 'sphere' ? wanted : undefined;
    const where = !place ? '' : place === 'planet' ? ' over the planet' : ` around ${place.lat}, ${place.lng}`;
    return {
      script: swarmScript({ ...crowd, place }),
      lines: [['Swarm', `${model}${where}, seed ${seed}, each avatar moving every ${intervalMs} ms`], ...dealt],
      spaceOf,
      fields: { swarm: { model, seed, intervalMs, place, spaces } },
    };
  });
}

function replay(file: string, given: GivenFlags): Promise<void> {
  const { speed, ...options } = readFlags(REPLAY_FLAGS, given);
  if (options.timeColumn && options.frameColumn) throw new UsageError('give --time-column or --frame-column, not both');
  const refuse = (cause: string): UsageError => new UsageError(`${file}: ${cause}`);
  return playAndReport(given, async (geometry): Promise<Source> => {
    refuseForeignFlags(given, geometry);
    const trace = await readTrace(file, { ...options, geometry }).catch((error: unknown) => {
      throw error instanceof TraceError ? refuse(error.message) : error;
    });
    const frames = trace.summary.clock.kind === 'frames';
    if (trace.summary.clock.kind === 'still' && (given.fps || given.timeUnit))
      throw refuse('no column has times or frames; give --time-column or --frame-column');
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
    .argument('<file>', 'A CSV, TSV or whitespace table of positions, with an id and a time or frame if they move')
    .action(replay);
  addFlags(replayCommand.optionsGroup('Trace:'), REPLAY_FLAGS);
  addRunFlags(replayCommand);
}
