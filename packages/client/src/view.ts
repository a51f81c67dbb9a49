import type { Neighbor as Entry, LatLng, Point, Position, Update } from '@kiwano/protocol';

type Neighbor = Entry<unknown, Position> & { hop?: number };

/** The fields of both geometries, of which an avatar has those of one. */
type AnyPose = Partial<Point & LatLng> & { z?: number; heading?: number };

/** Whom an update changed, under the name of the event that tells of it. */
export type Changes = Record<'leave' | 'enter' | 'move' | 'state' | 'trusted', Neighbor[]>;

const CHANGE_ORDER = ['leave', 'enter', 'move', 'state', 'trusted'] as const;

export function announce(changes: Changes, events: { emit(name: keyof Changes, neighbor: Neighbor): void }): void {
  for (const name of CHANGE_ORDER) for (const neighbor of changes[name]) events.emit(name, neighbor);
}

export function samePlace(a: AnyPose, b: AnyPose): boolean {
  return a.x === b.x && a.y === b.y && a.lat === b.lat && a.lng === b.lng && a.z === b.z;
}

/** The avatars that a client sees. An update is applied whole before anybody hears of it. */
export class View {
  readonly neighbors = new Map<string, Neighbor>();

  apply(update: Update<Position>): Changes {
    if (!update.reset) return patch(this.neighbors, update);
    const fresh = new Map<string, Neighbor>();
    patch(fresh, update);
    return this.#become(fresh);
  }

  /** A reactive store gives the game a `Proxy` in place of the neighbor that it has put there. */
  original(neighbor: Neighbor): Neighbor {
    return this.neighbors.get(neighbor.id) ?? neighbor;
  }

  clear(): Changes {
    return this.#become(new Map());
  }

  /** Keeps the objects of those who stay, and reports only what differs. */
  #become(fresh: Map<string, Neighbor>): Changes {
    const changes = noChanges();
    for (const known of this.neighbors.values()) {
      if (fresh.has(known.id)) continue;
      this.neighbors.delete(known.id);
      changes.leave.push(known);
    }
    for (const entry of fresh.values()) {
      const known = this.neighbors.get(entry.id);
      if (!known) {
        this.neighbors.set(entry.id, entry);
        changes.enter.push(entry);
        continue;
      }
      if (entry.hop !== undefined) known.hop = entry.hop;
      if (!samePlace(known, entry) || known.heading !== entry.heading) {
        // Unlike a move, a whole entry also says what the avatar does not have.
        if (entry.z === undefined) delete known.z;
        if (entry.heading === undefined) delete known.heading;
        changes.move.push(place(known, entry));
      }
      if (JSON.stringify(known.state) !== JSON.stringify(entry.state)) {
        known.state = entry.state;
        changes.state.push(known);
      }
      if (JSON.stringify(known.trusted) !== JSON.stringify(entry.trusted)) changes.trusted.push(trust(known, entry));
    }
    return changes;
  }
}

function noChanges(): Changes {
  return { leave: [], enter: [], move: [], state: [], trusted: [] };
}

function trust(neighbor: Neighbor, { trusted }: { trusted?: unknown }): Neighbor {
  if (trusted === undefined || trusted === null) delete neighbor.trusted;
  else neighbor.trusted = trusted;
  return neighbor;
}

function place(neighbor: Neighbor & AnyPose, entry: AnyPose): Neighbor {
  const { x, z, heading } = entry;
  if (x === undefined) {
    neighbor.lat = entry.lat;
    neighbor.lng = entry.lng;
  } else {
    neighbor.x = x;
    neighbor.y = entry.y;
  }
  if (z !== undefined) neighbor.z = z;
  if (heading !== undefined) neighbor.heading = heading;
  return neighbor;
}

/** Throws if the server breaks its promises about the view, rather than go on with a wrong one. */
function patch(neighbors: Map<string, Neighbor>, update: Update<Position>): Changes {
  const { leave = [], enter = [], move = [], state = [], hop = [], trusted } = update;
  const changes = noChanges();
  try {
    for (const id of leave) {
      changes.leave.push(inView(neighbors, id));
      neighbors.delete(id);
    }
    for (const entry of enter) {
      if (neighbors.has(entry.id)) throw new Error(`"${entry.id}" entered a view that it was in`);
      neighbors.set(entry.id, entry);
      changes.enter.push(entry);
    }
    for (const entry of move) changes.move.push(place(inView(neighbors, entry.id), entry));
    for (const entry of state) changes.state.push(Object.assign(inView(neighbors, entry.id), { state: entry.state }));
    for (const entry of hop) inView(neighbors, entry.id).hop = entry.hop;
    if (trusted) {
      const entered = new Set(enter);
      for (const entry of trusted) {
        const neighbor = trust(inView(neighbors, entry.id), entry);
        if (!entered.has(neighbor)) changes.trusted.push(neighbor);
      }
    }
    return changes;
  } catch (error) {
    // Back to those whom the listeners know, so that each `enter` still gets exactly one `leave`.
    for (const { id } of changes.enter) neighbors.delete(id);
    for (const neighbor of changes.leave) neighbors.set(neighbor.id, neighbor);
    throw error;
  }
}

function inView(neighbors: Map<string, Neighbor>, id: string): Neighbor {
  const neighbor = neighbors.get(id);
  if (!neighbor) throw new Error(`an update names "${id}", who is not in the view`);
  return neighbor;
}
