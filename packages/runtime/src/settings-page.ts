import { ALL_SETTINGS, type NamedSetting } from './read-settings.ts';
import { ROLE_NAMES } from './settings.ts';

const code = (value: unknown): string => `\`${value}\``;

function defaultCell({ default: common, roleDefaults = {}, required }: NamedSetting): string {
  if (required) return 'required';
  const exceptions = Object.entries(roleDefaults).map(([role, value]) => `${role}: ${code(value)}`);
  return [common === undefined ? 'none' : code(common), ...exceptions].join('; ');
}

function row(setting: NamedSetting): string {
  const { flag, variable, roles, kind, help } = setting;
  const commands = roles.length === ROLE_NAMES.length ? 'all' : roles.join(', ');
  return `| ${[code(flag), code(variable), defaultCell(setting), kind.expected, commands, help].join(' | ')} |`;
}

/** The text of docs/settings.md. */
export function settingsPage(): string {
  return `# Settings

<!-- Generated from packages/runtime/src/settings.ts by \`pnpm generate:settings\`. -->

\`kiwano dev\`, \`allocator\`, \`proxy\`, \`dispatcher\` and \`shard\` take each setting as a flag or as an environment
variable. A flag beats its variable, and an empty variable counts as unset. A command ignores the variables that it
has no use for, so one environment can serve a whole fleet. Give secrets as variables: other users of a machine can
read a process's flags.

\`\`\`sh
export KIWANO_REDIS=redis://127.0.0.1:6379 KIWANO_ANONYMOUS=true
kiwano allocator --admin-port 9400 &
kiwano proxy &
kiwano dispatcher &
kiwano shard --split-at 2000 &
kiwano shard --split-at 2000 &
\`\`\`

## Reference

| Flag | Variable | Default | Values | Commands | Meaning |
|---|---|---|---|---|---|
${ALL_SETTINGS.map(row).join('\n')}

## Addresses

A role tells the others its \`--host\` and the port that it bound. With \`--host 0.0.0.0\` it gives the machine's first
outward IPv4 address instead. Set \`--advertise\` when neither is right, such as for a proxy behind a TLS ingress
(\`--advertise wss://play.example.com/proxy-1\`).

\`kiwano dev\` serves everything public on \`--port\`, and gives each client a WebSocket URL on the host by which that
client reached it, unless \`--advertise\` is set. Its shards and dispatcher listen on loopback only.

## Probes and logs

The four roles serve these on \`--admin-port\`, and \`kiwano dev\` on \`--port\`.

| Route | Reply |
|---|---|
| \`/healthz\` | 200 while the process runs |
| \`/readyz\` | 200 if the role can do its job, else 503. An idle shard is ready, and a role that is stopping is not |
| \`/metrics\` | Prometheus text, with a \`role\` label. \`kiwano dev\` adds \`replica\` |

Roles and Redis start in any order. A role that cannot reach Redis logs one line, keeps trying, and is not ready
meanwhile. An allocator that loses Redis stays ready for a minute, and answers \`/v1/connect\` from its last list.

Logs go to standard error, one JSON object a line.

## Exit codes

| Code | Cause |
|---|---|
| 0 | A clean stop after SIGTERM or SIGINT |
| 1 | It could not start, as on a taken port; a stop ran 5 s past \`--drain-timeout-ms\`; or a second signal cut it short |
| 2 | A wrong flag or value. One line names it |
`;
}
