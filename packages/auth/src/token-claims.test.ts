import { expect, test } from 'vitest';
import { readClaims, writeClaims } from './token-claims.ts';

const directory = Array.from({ length: 70 }, (_, at) => `department-${at}`);

test.each([
  [
    'namespaced claims',
    { 'https://example.com/groups': ['red'], permissions: ['featured', 'read:mail'], grants: ['gateway'] },
    { jwtGroupsClaim: 'https://example.com/groups', jwtGrantsClaim: 'permissions' },
    { groups: ['red'], grants: ['featured'] },
  ],
  [
    'a long sub beside nested roles',
    { sub: 'f'.repeat(75), player_id: 'bo', realm_access: { roles: ['spectator'] } },
    { jwtIdClaim: 'player_id', jwtGrantsClaim: 'realm_access.roles' },
    { id: 'bo', grants: ['spectator'] },
  ],
  ['a scope', { scope: 'openid roaming gateways' }, { jwtGrantsClaim: 'scope' }, { grants: ['roaming'] }],
  ['a lone group', { groups: 'Domain Users' }, {}, { groups: ['Domain Users'] }],
  ['a filtered directory', { groups: [...directory, 'game-red'] }, { jwtGroupsPrefix: 'game-' }, { groups: ['red'] }],
  ['an ignored directory', { groups: directory }, { jwtGroupsClaim: 'none' }, {}],
  ['no inherited property', {}, { jwtGroupsClaim: 'constructor.name' }, {}],
])('reads %s', (_, claims, settings, pass) => {
  expect(readClaims({ sub: 'ada', ...claims }, settings)).toEqual({
    pass: { id: 'ada', grants: [], groups: [], claims: { sub: 'ada', ...claims }, ...pass },
  });
});

test.each([
  [{ sub: 'f'.repeat(75) }, {}, '--jwt-id-claim'],
  [{ sub: undefined }, {}, '--jwt-id-claim'],
  [{}, { jwtIdClaim: 'x'.repeat(200) }, '--jwt-id-claim'],
  [{ groups: directory }, {}, '--jwt-groups-prefix'],
  [{ groups: [1] }, {}, '--jwt-groups-claim'],
  [{ grants: 'gateway' }, {}, '--jwt-grants-claim'],
])('refusal %# names its flag, and fits a close frame', (claims, settings, flag) => {
  const { refused } = readClaims({ sub: 'ada', ...claims }, settings);
  expect(refused).toContain(flag);
  expect(Buffer.byteLength(refused)).toBeLessThanOrEqual(123);
});

test.each([
  {},
  { jwtIdClaim: 'player.id', jwtGrantsClaim: 'scope', jwtGroupsClaim: 'https://example.com/groups' },
  { jwtGrantsClaim: 'roles', jwtGroupsClaim: 'roles', jwtGroupsPrefix: 'team-' },
])('reads what it wrote, with %o', (settings) => {
  const rest = { grants: ['featured'], groups: ['red'], capacity: 2 };
  const claims = writeClaims({ sub: 'ada', ...rest }, settings);
  expect(readClaims(claims, settings)).toEqual({ pass: { id: 'ada', claims, ...rest } });
});
