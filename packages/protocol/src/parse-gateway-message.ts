import {
  about,
  checkAvatarNumber,
  checkCoordinate,
  checkData,
  checkFlag,
  checkGroups,
  checkId,
  checkRef,
} from './checks.ts';
import { checkFields, type Fields } from './fields.ts';
import { isJsonObject } from './json.ts';
import { LIMITS, type Limits } from './limits.ts';
import type { GatewayMessage, GatewayMove } from './messages.ts';
import { checkClientMessage, copyTiming, pointIn, readObject } from './parse-client-message.ts';
import { checkPosition } from './position-checks.ts';
import type { Ref } from './ref.ts';

export type ParsedGatewayMessage = { message: GatewayMessage } | { problem: string; ref?: Ref; avatar?: number };

const OF_AN_AVATAR: unknown[] = [
  'join',
  'move',
  'travel',
  'input',
  'call',
  'patch',
  'state',
  'send',
  'presence',
  'neighbors',
  'leave',
  'arbiter.request',
  'arbiter.release',
  'arbiter.decline',
  'arbiter.send',
];
/** Without `avatar`, these are the gateway's own. */
const OF_EITHER: unknown[] = ['object.put', 'object.delete'];

/** As `parseClientMessage`, for a connection that has become a gateway. */
export function parseGatewayMessage(data: Uint8Array, binary: boolean, limits: Limits = LIMITS): ParsedGatewayMessage {
  const read = readObject(data, binary, limits, true);
  if ('problem' in read) return read;
  const { ref, avatar } = read.value;
  const refProblem = ref === undefined ? undefined : about('ref', checkRef(ref, limits));
  const result = refProblem ?? check(read.value, limits);
  const echo = ref === undefined || refProblem ? undefined : { ref: ref as Ref };
  if (typeof result !== 'string') return { message: Object.assign(result, echo) };
  return { problem: result, ...echo, ...(checkAvatarNumber(avatar) ? undefined : { avatar: avatar as number }) };
}

function check(value: Record<string, unknown>, limits: Limits): GatewayMessage | string {
  const { type } = value;
  const avatar = value.avatar as number;
  if (type === 'ping') return { type };
  if (type === 'moves')
    return movesProblem(value.moves, limits) ?? { type, moves: internalMoves(value.moves as GatewayMove[], limits) };
  if (type === 'viewers') return about('id', checkId(value.id, limits)) ?? { type, id: value.id as string };
  if (type === 'announce') return announcement(value, limits);
  const own = type === 'density' || (avatar === undefined && OF_EITHER.includes(type));
  if (!own && type !== 'view' && !OF_AN_AVATAR.includes(type) && !OF_EITHER.includes(type))
    return "type must be that of a gateway's message, such as join, moves or send";
  const problem = own ? undefined : about('avatar', checkAvatarNumber(avatar));
  if (problem) return problem;
  if (type === 'view') return { type, avatar };
  if (type === 'patch') return checkFields(value.fields, limits) ?? { type, avatar, fields: value.fields as Fields };
  const parsed = checkClientMessage(value, limits);
  if ('problem' in parsed) return parsed.problem;
  if (own) return parsed.message as GatewayMessage;
  const extra = type === 'join' ? joinFields(value, limits) : undefined;
  return typeof extra === 'string' ? extra : (Object.assign(parsed.message, { avatar }, extra) as GatewayMessage);
}

/** What only a gateway's join has. */
function joinFields({ resumeOnly, groups, roaming, fields }: Record<string, unknown>, limits: Limits): object | string {
  if (roaming) return 'roaming needs a connection of its own';
  return (
    (resumeOnly === undefined ? undefined : about('resumeOnly', checkFlag(resumeOnly))) ??
    (groups === undefined ? undefined : about('groups', checkGroups(groups, limits))) ??
    (fields === undefined ? undefined : checkFields(fields, limits)) ?? {
      ...(fields ? { fields } : undefined),
      ...(resumeOnly ? { resumeOnly } : undefined),
      ...(groups ? { groups: [...new Set(groups as string[])] } : undefined),
    }
  );
}

function announcement({ data, to, group, space }: Record<string, unknown>, limits: Limits): GatewayMessage | string {
  const named = Object.entries({ to, group, space }).filter(([, name]) => name !== undefined);
  if (named.length > 1) return 'only one of to, group and space may be given';
  return (
    (named[0] && about(named[0][0], checkId(named[0][1], limits))) ??
    about('data', checkData(data, limits)) ?? { type: 'announce', data, ...Object.fromEntries(named) }
  );
}

function internalMoves(moves: GatewayMove[], limits: Limits): GatewayMove[] {
  return moves.map((given) => {
    const { x, y } = pointIn(given, limits);
    const move: GatewayMove = { avatar: given.avatar, x, y };
    if (given.z !== undefined) move.z = given.z;
    if (given.heading !== undefined) move.heading = given.heading;
    copyTiming(given, move);
    return move;
  });
}

function movesProblem(moves: unknown, limits: Limits): string | undefined {
  if (!Array.isArray(moves)) return 'moves must be an array';
  for (let index = 0; index < moves.length; index++) {
    const move: unknown = moves[index];
    if (!isJsonObject(move)) return `moves.${index} must be an object`;
    const problem =
      about('avatar', checkAvatarNumber(move.avatar)) ??
      checkPosition(move, limits) ??
      (move.z === undefined ? undefined : about('z', checkCoordinate(move.z, limits))) ??
      (move.heading === undefined ? undefined : about('heading', checkCoordinate(move.heading, limits)));
    if (problem) return `moves.${index}.${problem}`;
  }
  return undefined;
}
