import type { AvatarEvents, LatLng, Point } from '@kiwano/client';
import { useEffect, useInsertionEffect, useRef } from 'react';

/** The members of an avatar that show the game's types. */
interface TypedAvatar {
  readonly position: Point | LatLng;
  readonly trusted: unknown;
  readonly private: unknown;
  setState(state: never): void;
  send(data: never): unknown;
  on(event: keyof AvatarEvents, listener: (payload: unknown) => void): () => void;
}

type GeometryOf<Position> = Position extends LatLng ? LatLng : Point;

type EventsOf<Me extends TypedAvatar> = AvatarEvents<
  Exclude<Parameters<Me['setState']>[0], null>,
  Parameters<Me['send']>[0],
  GeometryOf<Me['position']>,
  Exclude<Me['trusted'], null>,
  Exclude<Me['private'], null>
>;

/** Listens to an event while the component is mounted. It calls the latest `listener`, and renders nothing itself. */
export function useAvatarEvent<Me extends TypedAvatar, Name extends keyof AvatarEvents>(
  me: Me | undefined,
  event: Name,
  listener: (payload: EventsOf<Me>[Name]) => void,
): void {
  const latest = useRef(listener);
  // Not during the render, which React may throw away.
  useInsertionEffect(() => {
    latest.current = listener;
  });
  useEffect(() => me?.on(event, (payload) => latest.current(payload as EventsOf<Me>[Name])), [me, event]);
}
