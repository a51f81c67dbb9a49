import { mintToken } from '@kiwano/auth';
import { GRANTS } from '@kiwano/auth/claims';
import { SETTINGS } from '@kiwano/features';
import { checkId, checkState, LIMITS, markRoundedIntegers, WIDEST_LIMITS } from '@kiwano/protocol';
import { addFlags, between, type Flag, type GivenFlags, readFlags } from '@kiwano/runtime';
import { text, UsageError, type ValueKind } from '@kiwano/runtime/pure';
import type { Command } from 'commander';

const TEN_YEARS_SECONDS = 315_360_000;

const list = (text: string): string[] => text.split(',').map((item) => item.trim());

const isName = (name: string): boolean => !checkId(name, LIMITS);

const TRUSTED: ValueKind<{ trusted: unknown }> = {
  placeholder: 'json',
  expected: 'JSON that would do as a state, such as {"name":"Mira"}',
  parse(json: string): { trusted: unknown } | undefined {
    try {
      const claim = markRoundedIntegers({ trusted: JSON.parse(json) }, `{"trusted":${json}}`);
      return checkState(claim.trusted, WIDEST_LIMITS) ? undefined : claim;
    } catch {
      return undefined;
    }
  },
};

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
  space: {
    ...text('name', `1 to ${LIMITS.idCharacters} characters`, isName),
    help: 'The space in which its joins land',
  },
  spaces: {
    ...text('names', 'names with commas between', (text) => list(text).every(isName)),
    help: 'Other spaces that its holder may enter, with commas between. A final * matches any ending',
  },
  trusted: { ...TRUSTED, help: 'What viewers are told of its holder, as JSON' },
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
  const { grants, groups, space, spaces, trusted, capacity, lifetimeSeconds } = readFlags(CLAIM_FLAGS, given);
  // Read as settings, which never repeat a secret in an error.
  const variables = Object.fromEntries(SIGNING_SETTINGS.map(({ variable }) => [variable, process.env[variable]]));
  if (given.jwtSecret === undefined && !variables.KIWANO_JWT_SECRET)
    throw new UsageError('--jwt-secret (or KIWANO_JWT_SECRET) is required');
  const { jwtSecret = '', ...settings } = SETTINGS.read('dev', given, variables);
  const claims = { sub: id, grants: grants ? list(grants) : undefined, groups: groups ? list(groups) : undefined };
  const place = { space, spaces: spaces ? list(spaces) : undefined };
  console.log(
    await mintToken({ ...claims, ...place, ...trusted, capacity }, lifetimeSeconds, { ...settings, jwtSecret }),
  );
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
