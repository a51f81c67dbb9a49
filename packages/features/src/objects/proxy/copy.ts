import type { Vector } from '@kiwano/geometry';
import { objectEntry } from '@kiwano/protocol';
import type { StoredObject } from '../messages.pb.ts';

/** As a point, whose parts are NaN for an object that is new. */
export type Whereabouts = Readonly<Record<'x' | 'y' | 'z', number>>;

/** A proxy's copy of an object. It is changed in place, so that views can hold on to it. */
export class Copy {
  object: StoredObject;
  /** Of the store. It never changes. */
  readonly partition: number;
  /** Apart, and not in an array, for the loop that scans a tile. */
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;
  /** Absent once the object is gone, or out of every view. */
  tile: FollowedTile | undefined;
  /** Who is to take its next write, and when that was said. */
  coordinator = '';
  changedAtMs = -Infinity;
  #entry: Uint8Array | undefined;

  constructor(object: StoredObject, partition: number) {
    this.partition = partition;
    this.object = object;
  }

  /** It is encoded once for all its viewers. */
  get entry(): Uint8Array {
    this.#entry ??= objectEntry(this.object);
    return this.#entry;
  }

  set(object: StoredObject, point: Readonly<Vector>): void {
    // A decoded state is a view of its whole packet, which it would keep alive.
    this.object = { ...object, state: object.state.slice() };
    [this.x, this.y, this.z] = point;
    this.#entry = undefined;
  }
}

export interface TileViewer {
  /** One object has changed, come or gone. */
  consider(copy: Copy, was: Whereabouts): void;
  /** Any number may have come. */
  lookAgain(): void;
  isInRange(point: Vector): boolean;
}

export interface FollowedTile {
  readonly name: string;
  /** By partition of the store, 0 until that part is loaded. It is empty until any is. */
  readonly revisions: number[];
  readonly copies: Set<Copy>;
  readonly viewers: Set<TileViewer>;
  server?: string;
  standby?: string;
}

export function revisionIn({ revisions }: FollowedTile, partition: number): number {
  return revisions[partition] ?? 0;
}

export function isLoaded({ revisions }: FollowedTile): boolean {
  return revisions.length > 0 && !revisions.includes(0);
}
