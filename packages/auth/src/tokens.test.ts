import { expect, test } from 'vitest';
import { GRANTS } from './token-claims.ts';
import { mintToken, Tokens } from './tokens.ts';

const jwtSecret = 's'.repeat(32);

test('a token yields its id, its groups, and the grants that are known', async () => {
  const token = await mintToken({ sub: 'ada', grants: ['later', 'featured'], groups: ['red'] }, 60, { jwtSecret });
  const { pass } = await new Tokens({ jwtSecret }, console).check(token);
  expect(pass).toEqual({
    id: 'ada',
    grants: ['featured'],
    groups: ['red'],
    claims: expect.objectContaining({ sub: 'ada', grants: ['later', 'featured'] }),
  });
});

test('in an anonymous world only the API key proves anything', async () => {
  const tokens = new Tokens({ apiKey: 'key' }, console);
  expect(await tokens.check('key')).toEqual({ pass: { id: undefined, grants: GRANTS, groups: [] } });
  const signed = await mintToken({ sub: 'ada', grants: ['gateway'] }, 60, { jwtSecret });
  for (const token of [undefined, '', 'ke', signed]) expect(await tokens.check(token)).toEqual({ pass: undefined });
});
