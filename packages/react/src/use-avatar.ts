import { useEffect, useMemo, useSyncExternalStore } from 'react';
import { type AnyAvatar, type AvatarConnection, Connection } from './connection.ts';

/**
 * Keeps an avatar in the world while the component is mounted. `join` calls `connect`, and should hand it the signal.
 * When one of `dependencies` changes, the avatar leaves and `join` runs again. Without `join`, nothing connects.
 */
export function useAvatar<Me extends AnyAvatar>(
  join: ((signal: AbortSignal) => Promise<Me>) | null,
  dependencies: readonly unknown[],
): AvatarConnection<Me> {
  if ((join && typeof join !== 'function') || !Array.isArray(dependencies))
    throw new TypeError('useAvatar takes a function that calls connect, and an array of dependencies');
  const status = join ? 'connecting' : 'idle';
  const connection = useMemo(() => new Connection<Me>(status), [status, ...dependencies]);
  const state = useSyncExternalStore(connection.subscribe, connection.read, connection.read);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `join` is new in each render, and the caller says when it matters.
  useEffect(() => (join ? connection.open(join) : undefined), [connection]);
  return state;
}
