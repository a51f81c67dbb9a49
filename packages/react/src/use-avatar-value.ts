import { useMemo, useSyncExternalStore } from 'react';
import { snapshot } from './snapshot.ts';

/** One of these follows each change that the server makes. Not `error`: the SDK logs errors only if nobody listens. */
const CHANGES = [
  'update',
  'self',
  'teleport',
  'space',
  'presence',
  'objectGone',
  'duty',
  'dutyEnd',
  'drop',
  'reconnect',
  'close',
] as const;

interface Changing {
  on(event: (typeof CHANGES)[number], listener: () => void): () => void;
}

interface Store<Me> {
  subscribe(notify: () => void): () => void;
  /** React wants the same value from every read between two changes, even if `select` reads a clock. */
  reader(select: (me: Me) => unknown): () => unknown;
}

function storeOf<Me extends Changing>(me: Me | undefined): Store<Me> {
  let version = 0;
  let latest: unknown;
  return {
    subscribe(notify: () => void): () => void {
      const changed = (): void => {
        version++;
        notify();
      };
      const stops = me ? CHANGES.map((event) => me.on(event, changed)) : [];
      // The avatar may have changed since the render.
      changed();
      return () => {
        for (const stop of stops) stop();
      };
    },
    reader(select: (me: Me) => unknown): () => unknown {
      let read: { version: number; value: unknown } | undefined;
      return () => {
        if (read?.version !== version) {
          latest = me && snapshot(select(me), read ? read.value : latest);
          read = { version, value: latest };
        }
        return read.value;
      };
    },
  };
}

/**
 * A copy of what `select` takes from the avatar. The component renders again only when the contents differ, and the
 * parts that are equal stay the same objects. Without an avatar it is undefined.
 */
export function useAvatarValue<Me extends Changing, Value>(me: Me, select: (me: Me) => Value): Value;
export function useAvatarValue<Me extends Changing, Value>(
  me: Me | undefined,
  select: (me: Me) => Value,
): Value | undefined;
export function useAvatarValue<Me extends Changing>(me: Me | undefined, select: (me: Me) => unknown): unknown {
  const store = useMemo(() => storeOf(me), [me]);
  const read = useMemo(() => store.reader(select), [store, select]);
  return useSyncExternalStore(store.subscribe, read, read);
}
