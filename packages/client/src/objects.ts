import type { Position, Update } from '@kiwano/protocol';
import type { WorldObject } from './types.ts';

type Seen = WorldObject<unknown, Position>;

/** In a world that has lost its objects, no whole view follows a reset. */
const WHOLE_WITHIN_MS = 3000;

/** The objects that a client sees. They outlast a reset until the whole view comes, so only real differences show. */
export class ObjectView {
  readonly objects = new Map<string, Seen>();
  readonly #events: { emit(name: 'object' | 'objectGone', object: Seen): void };
  #doubt: ReturnType<typeof setTimeout> | undefined;

  constructor(events: { emit(name: 'object' | 'objectGone', object: Seen): void }) {
    this.#events = events;
  }

  apply({ reset, objects }: Pick<Update<Position>, 'reset' | 'objects'>): void {
    if (reset || objects?.whole) clearTimeout(this.#doubt);
    if (reset && this.objects.size > 0) this.#doubt = setTimeout(() => this.clear(), WHOLE_WITHIN_MS);
    if (!objects) return;
    const { whole, gone = [], set = [] } = objects;
    const staying = new Set(set.map(({ id }) => id));
    const lost = (whole ? [...this.objects.keys()] : gone).flatMap((id) =>
      staying.has(id) ? [] : (this.objects.get(id) ?? []),
    );
    const changed = set.filter(({ id, version }) => this.objects.get(id)?.version !== version);
    for (const { id } of lost) this.objects.delete(id);
    for (const object of changed) this.objects.set(object.id, object);
    for (const object of lost) this.#events.emit('objectGone', object);
    for (const object of changed) this.#events.emit('object', object);
  }

  clear(): void {
    this.apply({ objects: { whole: true } });
  }
}
