import type { Outline } from '@kiwano/geometry';
import type { Point } from '@kiwano/protocol';
import type { HomedProxies, PeerPacket, Publication, ShardStatus } from '@kiwano/rpc/messages';
import { hostedInDefault } from '@kiwano/rpc/messages';
import type { Space } from '../spaces/space.ts';
import { Handles } from './handles.ts';
import { InBorder } from './in-border.ts';
import { countSteps } from './steps.ts';

const NO_BYTES = new Uint8Array(0);

/** Moves in a tick. A calmer border is not worth a packet of its own to say that nobody moved. */
const LIVELY_MOVES = 8;

/** About what a move with a `z` or heading takes. */
const MOVE_BYTES = 10;

function emptyPacket(): PeerPacket {
  return {
    status: undefined,
    transfersTaken: 0,
    homed: undefined,
    outlines: [],
    news: [],
    drops: [],
    entries: [],
    moves: NO_BYTES,
    steps: NO_BYTES,
    transfer: undefined,
    wants: [],
    forwarded: [],
    publication: undefined,
    relayed: [],
  };
}

/** A peer's avatars in one space, as of its last outline. `x` and `y` are their barycenter. */
export interface PeerZone extends Point {
  outline: Outline;
  hosted: number;
}

/** Another shard, for the life of one link. Most are far away, and exchange nothing but outlines. */
export class Peer {
  readonly id: string;
  /** Its value in the `owner` column. */
  readonly index: number;
  linked = true;
  status: ShardStatus | undefined;
  /** The spaces, other than `default`, in which it has told this shard that it hosts somebody. */
  readonly spaces = new Set<string>();
  /** By the space's name. */
  readonly zones = new Map<string, PeerZone>();
  homed: HomedProxies = { proxies: [], cutOff: [] };

  /** Our avatars that it holds. */
  readonly inBorder: InBorder = new InBorder(this);
  /** Its avatars that we hold, by its handles. */
  readonly handles: Handles;
  /** Slots that it gets, if they are hosted, because its outline met one of their empty regions at the last survey. */
  readonly scouts = new Map<Space, number[]>();
  /** Hosted slots that the near rule paired with one of its avatars at the last tick. */
  nearSlots: number[] = [];
  transfersSent = 0;
  transfersTaken = 0;
  /** How many of those taken the last status sent to it included. */
  transfersAcknowledged = 0;
  /** How many of those sent its `status` includes. */
  transfersConfirmed = 0;
  /** The last that it sent. */
  publication: Publication | undefined;

  #outbox: PeerPacket | undefined;
  #wasLively = false;

  constructor(id: string, index: number) {
    this.id = id;
    this.index = index;
    this.handles = new Handles(index);
  }

  /** Whether avatars are exchanged with it, either way. */
  get bordering(): boolean {
    return this.inBorder.size > 0 || this.handles.size > 0;
  }

  /** Whether an avatar's input, or a question about one or its answer, waits to be sent. */
  get isAwaited(): boolean {
    const outbox = this.#outbox;
    return (
      this.inBorder.pins.size > 0 ||
      (!!outbox && outbox.wants.length + outbox.news.length + outbox.forwarded.length > 0)
    );
  }

  /** The next packet. */
  get outbox(): PeerPacket {
    this.#outbox ??= emptyPacket();
    return this.#outbox;
  }

  hostsIn({ isDefault, name }: Space): boolean {
    return isDefault ? this.status !== undefined && hostedInDefault(this.status) > 0 : this.spaces.has(name);
  }

  /** The barycenter of its avatars in a space, if that is known. */
  centerOf(space: Space): Point | undefined {
    if (!this.hostsIn(space)) return undefined;
    return space.isDefault ? this.status : this.zones.get(space.name);
  }

  /** Whether a proxy's avatars would be served there no worse than here. */
  canHost(route: { away: boolean; unreachable: readonly string[] }): boolean {
    return route.away || !route.unreachable.includes(this.id);
  }

  /** Sends this shard's status, with the count of the peer's transfers that it includes. */
  tell(status: ShardStatus): void {
    this.outbox.status = status;
    this.outbox.transfersTaken = this.transfersAcknowledged = this.transfersTaken;
  }

  /** Says that the positions for a tick are complete, if the peer waits for that or should from now on. */
  markPublished(dueMs: number): void {
    const { steps = NO_BYTES, moves = NO_BYTES } = this.#outbox ?? {};
    const lively = countSteps(steps) + moves.length / MOVE_BYTES >= LIVELY_MOVES;
    if (lively || this.#wasLively) this.outbox.publication = { dueMs, lively };
    this.#wasLively = lively;
  }

  renumber(newSlots: Int32Array): void {
    this.inBorder.renumber(newSlots);
    this.handles.renumber(newSlots);
    for (const [space, slots] of this.scouts)
      this.scouts.set(
        space,
        slots.map((slot) => newSlots[slot]),
      );
  }

  takePacket(): PeerPacket | undefined {
    const packet = this.#outbox;
    this.#outbox = undefined;
    return packet;
  }
}
