import { DEFAULT_SPACE, type Position, type ServerMessage, type Update } from '@kiwano/protocol';
import { ObjectView } from '../objects.ts';

type Events = ConstructorParameters<typeof ObjectView>[0];
type Change = Pick<Update<Position>, 'reset' | 'objects'>;

/** The objects that a gateway sees, by space. Those outside `default` carry their space, so that a put goes back there. */
export class GatewayObjects {
  readonly #events: Events;
  readonly #views = new Map<string, ObjectView>();

  constructor(events: Events) {
    this.#events = events;
    this.#views.set(DEFAULT_SPACE, new ObjectView(events));
  }

  in(space: string): ObjectView['objects'] {
    return this.#views.get(space)?.objects ?? new Map();
  }

  /** Its `objects` are those of `default`, and its `reset` is of every space. */
  apply({ reset, objects }: Change): void {
    if (reset) for (const space of this.#views.keys()) this.#change(space, { reset });
    if (objects) this.#change(DEFAULT_SPACE, { objects });
  }

  applyToSpace({ space, objects }: Extract<ServerMessage<Position>, { type: 'spaceObjects' }>): void {
    this.#change(space, { objects: { ...objects, set: objects.set?.map((object) => ({ ...object, space })) } });
  }

  clear(): void {
    for (const view of this.#views.values()) view.clear();
  }

  #change(space: string, change: Change): void {
    const view = this.#views.get(space) ?? new ObjectView(this.#events);
    this.#views.set(space, view);
    view.apply(change);
    if (view.objects.size === 0 && space !== DEFAULT_SPACE) this.#views.delete(space);
  }
}
