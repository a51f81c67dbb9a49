import {
  CrowdError,
  formatReport,
  type Geometry,
  MAX_CARRIED,
  MAX_PLAYERS,
  Progress,
  type ReportLine,
  runCrowd,
  type Script,
} from '@kiwano/loadgen';
import { checkId, LIMITS } from '@kiwano/protocol';
import { addFlags, between, choice, type Flag, type GivenFlags, readFlags } from '@kiwano/runtime';
import { StartupError, text, toggle, UsageError } from '@kiwano/runtime/pure';
import type { Command } from 'commander';
import { chooseFleet, chooseGeometry, GEOMETRY_FLAGS, OWN_FLEET_FLAGS, RUNNING_FLEET_FLAGS } from './crowd-fleet.ts';

/** Half of what a proxy lets one connection carry by default, as the crowd is dealt at random. */
const AVATARS_A_CONNECTION = 5000;
const MIN_CONNECTIONS = 8;

export const SPACE_FLAGS = {
  space: {
    ...text('name', `1 to ${LIMITS.idCharacters} characters`, (name) => !checkId(name, LIMITS)),
    help: 'The space that the crowd joins. Unset, default',
  },
} satisfies Record<string, Flag>;

const RUN_FLAGS = {
  ...SPACE_FLAGS,
  verify: {
    ...toggle,
    default: false,
    help: 'Pause at checkpoints, compare every view with a global computation, and exit 1 on a difference',
  },
  checkpoints: { ...between(1, 1000), default: 5, help: 'How many times --verify pauses, the last at the end' },
  settleMs: {
    ...between(0, 600_000),
    default: 10_000,
    help: 'How long --verify waits for exact views after lingering has ended',
  },
  codec: { ...choice(['binary', 'json']), default: 'binary', help: 'What the clients speak' },
  gateway: {
    ...toggle,
    default: false,
    help: `Carry the crowd on gateway connections, not on a socket each. A crowd of over ${MAX_PLAYERS} always is`,
  },
  connections: {
    ...between(1, 1000),
    help: `How many gateway connections the crowd is dealt to. Unset, ${MIN_CONNECTIONS}, or one for every ${AVATARS_A_CONNECTION} avatars`,
  },
  json: { ...toggle, default: false, help: 'Also print the report as JSON, on the last line' },
} satisfies Record<string, Flag>;

/** What a command plays, and what its report says about that: as lines, and as JSON fields. */
export interface Source {
  script: Script;
  lines: ReportLine[];
  fields: object;
  /** In place of `--space`. */
  spaceOf?(id: string): string;
}

/** Adds the flags that `swarm` and `replay` share. */
export function addRunFlags(command: Command): void {
  addFlags(command.optionsGroup('Run:'), { ...GEOMETRY_FLAGS, ...RUN_FLAGS });
  addFlags(command.optionsGroup('A running fleet:'), RUNNING_FLEET_FLAGS);
  addFlags(command.optionsGroup('A fleet of its own:'), OWN_FLEET_FLAGS);
}

/** Plays a source and prints the report. Every flag is checked before `load`, which may take a while. */
export async function playAndReport(given: GivenFlags, load: (geometry: Geometry) => Promise<Source>): Promise<void> {
  const { verify, checkpoints, settleMs, codec, gateway, connections, json, space } = readFlags(RUN_FLAGS, given);
  const openFleet = chooseFleet(given);
  const running = readFlags(RUNNING_FLEET_FLAGS, given);
  if (gateway && running.url && !running.apiKey) throw new UsageError('--gateway with --url needs --api-key');
  const geometry = await chooseGeometry(given);
  const progress = new Progress(process.stderr);
  // In a log, a file that cannot be read gets its one line and no other.
  if (process.stderr.isTTY) progress.status(() => 'loading the crowd');
  const { script, lines, fields, spaceOf } = await load(geometry).finally(() => progress.clear());
  if (script.peak > MAX_CARRIED) throw new UsageError(`${script.peak} avatars at once; one run holds ${MAX_CARRIED}`);
  const carried = gateway || script.peak > MAX_PLAYERS;
  if (given.connections && !carried) throw new UsageError('--connections has no effect without --gateway');
  if (carried && running.url && !running.apiKey)
    throw new UsageError(
      `${script.peak} avatars at once need gateway connections, and with --url those need --api-key`,
    );
  const { url, apiKey, stop } = await openFleet(script.peak, geometry);

  // A crowd that only vanished would haunt a running fleet for its grace period.
  const interruption = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => interruption.abort(signal);
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    const report = await runCrowd(script, {
      url,
      apiKey,
      geometry,
      codec,
      spaceOf: spaceOf ?? (() => space),
      gateways: carried
        ? (connections ?? Math.max(MIN_CONNECTIONS, Math.ceil(script.peak / AVATARS_A_CONNECTION)))
        : undefined,
      verify: verify ? { checkpoints, settleMs } : undefined,
      progress,
      signal: interruption.signal,
    }).finally(stop);
    console.log(formatReport(report, space === undefined || spaceOf ? lines : [...lines, ['Space', space]]));
    if (json) console.log(JSON.stringify({ ...fields, space, ...report }));
    if (report.exact === false) process.exitCode = 1;
  } catch (error) {
    if (interruption.signal.aborted) process.exitCode = interruption.signal.reason === 'SIGINT' ? 130 : 143;
    else throw error instanceof CrowdError ? new StartupError(error.message) : error;
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
