import type { ObjectChange, StoredObject, TileContents, TileNews } from '../messages.pb.ts';
import { isMarker, NO_OBJECTS } from '../names.ts';

/** Past this many changes behind a missing one, a load is cheaper than keeping them. */
const MAX_EARLY_CHANGES = 1024;

export type HeldNews = Omit<TileNews, 'partition' | 'partitions'>;

/** A shard's copy of a tile in one partition. Changes come from several coordinators in any order, and are applied in the store's. */
export class HeldTile {
  readonly name: string;
  /** 0 until it is loaded. */
  revision = 0;
  /** The highest that is known to exist. */
  wanted = 0;
  /** The revision that each following proxy has. */
  readonly followers = new Map<string, number>();
  readonly standbys = new Set<string>();
  #objects = new Map<string, StoredObject>();
  /** By the revision that each follows. */
  readonly #early = new Map<number, ObjectChange>();
  /** What has been applied since the followers were told, and the revision before that. */
  #untold: ObjectChange[] = [];
  #toldRevision = 0;

  constructor(name: string) {
    this.name = name;
  }

  get size(): number {
    return this.#objects.size;
  }

  get used(): boolean {
    return this.followers.size + this.standbys.size > 0;
  }

  take(change: ObjectChange, previous: number): void {
    if (change.version <= this.revision) return;
    // A marker never goes back, so its space's next first object is no news.
    if (isMarker(this.name) && this.revision > NO_OBJECTS) return;
    this.wanted = Math.max(this.wanted, change.version);
    if (previous === this.revision || this.#early.size < MAX_EARLY_CHANGES) this.#early.set(previous, change);
    this.#catchUp();
  }

  load({ revision, objects }: TileContents): void {
    if (revision > this.revision) {
      this.#objects = new Map(objects.map((object) => [object.id, object]));
      this.revision = this.#toldRevision = revision;
      this.#untold = [];
    }
    // The next poll names whatever is newer than this, and what the store has lost never comes.
    this.wanted = 0;
    this.#catchUp();
    for (const [previous, { version }] of this.#early) {
      if (version <= this.revision) this.#early.delete(previous);
      else this.wanted = Math.max(this.wanted, version);
    }
  }

  /** Brings the followers up to date. */
  tell(send: (proxy: string, news: HeldNews) => void): void {
    const { name: tile, revision } = this;
    let contents: TileContents | undefined;
    for (const [proxy, has] of this.followers) {
      if (has >= revision) continue;
      if (has === this.#toldRevision) send(proxy, { tile, contents: undefined, changes: this.#untold });
      else {
        contents ??= { tile, revision, objects: [...this.#objects.values()] };
        send(proxy, { tile, contents, changes: [] });
      }
      this.followers.set(proxy, revision);
    }
    this.#untold = [];
    this.#toldRevision = revision;
  }

  #catchUp(): void {
    for (let change = this.#early.get(this.revision); change; change = this.#early.get(this.revision)) {
      this.#early.delete(this.revision);
      const { id, object, version } = change;
      if (object?.spot.startsWith(this.name) && !isMarker(this.name)) this.#objects.set(id, object);
      else this.#objects.delete(id);
      this.revision = version;
      this.#untold.push(change);
    }
  }
}
