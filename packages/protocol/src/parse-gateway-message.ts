import { checkAvatarNumber, checkCoordinate, checkId, checkRef } from './checks.ts';
import { isJsonObject } from './json.ts';
import { LIMITS, type Limits } from './limits.ts';
import type { GatewayMessage, GatewayMove, Ref } from './messages.ts';
import { checkClientMessage, readObject } from './parse-client-message.ts';

export type ParsedGatewayMessage = { message: GatewayMessage } | { problem: string; ref?: Ref; avatar?: number };

const OF_AN_AVATAR: unknown[] = ['join', 'move', 'state', 'send', 'neighbors', 'leave'];
const TYPES = [...OF_AN_AVATAR, 'moves', 'view', 'viewers', 'ping'].join(', ');

const about = (field: string, problem: string | undefined): string | undefined => problem && `${field} ${problem}`;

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
  if (type === 'moves') return movesProblem(value.moves, limits) ?? { type, moves: value.moves as GatewayMove[] };
  if (type === 'viewers') return about('id', checkId(value.id, limits)) ?? { type, id: value.id as string };
  if (type !== 'view' && !OF_AN_AVATAR.includes(type)) return `type must be one of ${TYPES}`;
  const problem = about('avatar', checkAvatarNumber(avatar));
  if (problem) return problem;
  if (type === 'view') return { type, avatar };
  const parsed = checkClientMessage(value, limits);
  if ('problem' in parsed) return parsed.problem;
  const resumeOnly = type === 'join' ? value.resumeOnly : undefined;
  if (resumeOnly !== undefined && typeof resumeOnly !== 'boolean') return 'resumeOnly must be true or false';
  return Object.assign(parsed.message, resumeOnly ? { avatar, resumeOnly } : { avatar }) as GatewayMessage;
}

function movesProblem(moves: unknown, limits: Limits): string | undefined {
  if (!Array.isArray(moves)) return 'moves must be an array';
  for (let index = 0; index < moves.length; index++) {
    const move: unknown = moves[index];
    if (!isJsonObject(move)) return `moves.${index} must be an object`;
    const problem =
      about('avatar', checkAvatarNumber(move.avatar)) ??
      about('x', checkCoordinate(move.x, limits)) ??
      about('y', checkCoordinate(move.y, limits)) ??
      (move.z === undefined ? undefined : about('z', checkCoordinate(move.z, limits))) ??
      (move.heading === undefined ? undefined : about('heading', checkCoordinate(move.heading, limits)));
    if (problem) return `moves.${index}.${problem}`;
  }
  return undefined;
}
