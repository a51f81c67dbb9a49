import { mintToken } from '@kiwano/auth';
import { GRANTS } from '@kiwano/auth/claims';
import { SETTINGS } from '@kiwano/features';
import { checkId, LIMITS } from '@kiwano/protocol';
import { addFlags, between, type Flag, type GivenFlags, readFlags } from '@kiwano/runtime';
import { text, UsageError } from '@kiwano/runtime/pure';
import type { Command } from 'commander';

const TEN_YEARS_SECONDS = 315_360_000;

const list = (text: string): string[] => text.split(',').map((item) => item.trim());

const CLAIM_FLAGS = {
  grants: {
    ...text('names', `some of ${GRANTS.join(', ')}, with commas between`, (text) =>
      list(text).every((name) => GRANTS.some((grant) => grant === name)),
    ),
    help: `What its holder may do beyond playing: ${GRANTS.join(', ')}`,
  },
  groups: {
    ...text('names', 'names with commas between', (text) => !list(text).includes('')),
    help: 'The groups of its holder, with commas between',
  },
  capacity: { ...between(0, 10_000), help: 'The most duties that its holder may offer to take as an arbiter' },
  lifetimeSeconds: { ...between(1, TEN_YEARS_SECONDS), default: 3600, help: 'How long it can be used to join' },
} satisfies Record<string, Flag>;

const SIGNING_HELP: Record<string, string> = {
  jwtSecret: "The proxies' secret, which signs it",
  jwtIssuer: 'Its iss',
  jwtAudience: 'Its aud',
  jwtIdClaim: 'The claim that gets the id, as on the proxies',
  jwtGrantsClaim: 'The claim that gets the grants, as on the proxies',
  jwtGroupsClaim: 'The claim that gets the groups, as on the proxies',
  jwtGroupsPrefix: 'Goes before the name of each group, as on the proxies',
};
const SIGNING_SETTINGS = SETTINGS.of('proxy').filter(({ key }) => key in SIGNING_HELP);

async function printToken(id: string, given: GivenFlags): Promise<void> {
  const problem = checkId(id, LIMITS);
  if (problem) throw new UsageError(`the id ${problem}`);
  const { grants, groups, capacity, lifetimeSeconds } = readFlags(CLAIM_FLAGS, given);
  // Read as settings, which never repeat a secret in an error.
  const variables = Object.fromEntries(SIGNING_SETTINGS.map(({ variable }) => [variable, process.env[variable]]));
  if (given.jwtSecret === undefined && !variables.KIWANO_JWT_SECRET)
    throw new UsageError('--jwt-secret (or KIWANO_JWT_SECRET) is required');
  const { jwtSecret = '', ...settings } = SETTINGS.read('dev', given, variables);
  const claims = { sub: id, grants: grants ? list(grants) : undefined, groups: groups ? list(groups) : undefined };
  console.log(await mintToken({ ...claims, capacity }, lifetimeSeconds, { ...settings, jwtSecret }));
}

export function addTokenCommand(program: Command): void {
  const command = program.command('token').description('Print a token with which one avatar can join');
  command.argument('<id>', "The avatar's id").action(printToken);
  addFlags(
    command,
    Object.fromEntries(SIGNING_SETTINGS.map(({ key, kind }) => [key, { ...kind, help: SIGNING_HELP[key] }])),
  );
  addFlags(command, CLAIM_FLAGS);
}
