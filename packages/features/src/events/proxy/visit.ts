import { fromSteps, type Geometry, publicPosition, toSteps } from '@kiwano/protocol';
import type { Entry, Player } from '@kiwano/proxy-core';
import type { Action, Change } from '../store/event-store.ts';

declare module '@kiwano/proxy-core' {
  interface FeatureNotes {
    /** The id of the avatar's visit. */
    visit?: string;
  }
}

/** In steps, with NaN for what is not set. */
interface Place {
  spaceName: string;
  x: number;
  y: number;
  z: number;
  heading: number;
}

/** What this proxy has done about a visit. */
export type Stage =
  /** The queue had no room for the change of this name. */
  | 'join'
  | 'resume'
  /** Its join is being written, before the avatar is in. */
  | 'joining'
  | 'open'
  /** The store has ended it, although its avatar is still here. */
  | 'ended';

function placeOf({ space, pose: { x, y, z = Number.NaN, heading = Number.NaN } }: Entry): Place {
  return { spaceName: space, x: toSteps(x), y: toSteps(y), z, heading };
}

const orAbsent = (value: number): number | undefined => (Number.isNaN(value) ? undefined : value);

/** One connection's part of a visit. */
export class Visit {
  readonly id: string;
  readonly avatar: string;
  readonly connection: number;
  /** The entry until the avatar is in. */
  source: Entry | Player;
  stage: Stage;
  /** As the last change had it. Undefined if the store must hear of it again. */
  saved: Place | undefined;
  readonly #geometry: Geometry;

  constructor(source: Entry | Player, connection: number, stage: Stage, geometry: Geometry) {
    this.id = source.note.visit as string;
    this.avatar = 'session' in source ? source.id : source.join.id;
    this.connection = connection;
    this.source = source;
    this.stage = stage;
    this.#geometry = geometry;
  }

  get player(): Player | undefined {
    return 'session' in this.source ? this.source : undefined;
  }

  get moved(): boolean {
    const { saved } = this;
    const { x, y, z, heading } = this.#place;
    return !saved || saved.x !== x || saved.y !== y || !Object.is(saved.z, z) || !Object.is(saved.heading, heading);
  }

  /** The action at the avatar's present place, which then counts as saved. */
  change(action: Action, unixMs: number): Change {
    const { spaceName, x, y, z, heading } = this.#place;
    this.saved = { spaceName, x, y, z, heading };
    const position = publicPosition({ x: fromSteps(x), y: fromSteps(y) }, this.#geometry);
    const place = JSON.stringify({ space: spaceName, ...position, z: orAbsent(z), heading: orAbsent(heading) });
    return {
      id: JSON.stringify(this.avatar),
      visit: this.id,
      connection: this.connection,
      time: Math.floor(unixMs),
      place: place.slice(1, -1),
      ...action,
    };
  }

  get #place(): Place {
    return 'session' in this.source ? this.source.session : placeOf(this.source);
  }
}
