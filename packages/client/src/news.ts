import type { Position, ServerMessage } from '@kiwano/protocol';
import type { AvatarEvents } from './types.ts';

type News = Pick<AvatarEvents<unknown, unknown, Position>, 'announcement' | 'density'>;

/** Passes on those messages that change nothing in the SDK, and that avatars and gateways hear alike. */
export function tellNews(
  message: ServerMessage<Position>,
  events: { emit<Name extends keyof News>(name: Name, payload: News[Name]): void },
): void {
  if (message.type !== 'announcement' && message.type !== 'density') return;
  const { type, ...payload } = message;
  events.emit(type, payload);
}

/** The `message` event, which has `group` only if it was sent to one. */
export function letterOf({ from, data, group }: AvatarEvents['message']): AvatarEvents['message'] {
  return group === undefined ? { from, data } : { from, data, group };
}
