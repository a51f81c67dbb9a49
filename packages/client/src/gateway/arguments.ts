import { checkData, checkFields, checkId, type Fields, type GatewayMessage, type Limits } from '@kiwano/protocol';
import { badArgument, checked, checkedOptions, snapshot } from '../arguments.ts';
import type { Audience, AvatarFields } from './types.ts';

export function checkedFields(fields: AvatarFields, limits: Limits): Fields {
  const problem = checkFields(fields, limits);
  if (problem) throw badArgument(problem);
  return snapshot(fields) as Fields;
}

export function checkedAnnouncement(
  data: unknown,
  audience: Audience,
  limits: Limits,
): Extract<GatewayMessage, { type: 'announce' }> {
  const { to, group, space } = checkedOptions(audience, 'to');
  const named = Object.entries({ to, group, space }).filter(([, value]) => value !== undefined);
  if (named.length > 1) throw badArgument('only one of to, group and space may be given');
  for (const [name, value] of named) checked(name, value, checkId);
  return { type: 'announce', data: checked('data', data, checkData, limits), to, group, space };
}
