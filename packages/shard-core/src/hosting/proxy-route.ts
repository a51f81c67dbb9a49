import type { Mail, ShardStatus, ShardToProxy } from '@kiwano/rpc/messages';
import type { Peer } from '../border/peer.ts';
import type { Avatar } from '../table/avatar.ts';
import { FrameBuffer } from './frame-buffer.ts';

/**
 * `awaited`: there is no link yet, and the proxy will dial when it learns that it has an avatar here.
 * `unused`: the proxy has been told that it may close the link. In both, what is sent waits in `unsent`.
 * `broken`: the proxy is away, and what is sent is dropped.
 */
export type RouteState = 'awaited' | 'up' | 'unused' | 'broken';

/** A proxy as a shard sees it. It outlives its link for as long as it has avatars here. */
export class ProxyRoute {
  readonly id: string;
  readonly index: number;
  state: RouteState = 'awaited';
  /** While it is up, when it was last in use. Otherwise, since when the proxy has been missed. */
  sinceMs: number;
  unsent: ShardToProxy[] = [];
  /** Grows whenever it stops being broken. The proxy knows nothing of what was sent before. */
  restarts = 0;
  /** The proxy keeps the link, used or not. */
  lasting = false;
  /** The shards that the proxy cannot reach. */
  unreachable: readonly string[] = [];
  readonly sessions = new Map<number, Avatar>();
  /** Where the inputs of transferred avatars go, oldest first. */
  readonly forwards = new Map<number, { to: Peer; atMs: number }>();
  readonly frames = new FrameBuffer();
  mail: Mail[] = [];
  toldStatus: ShardStatus | undefined;
  /** Its last batch had frames, so the proxy expects another. */
  lively = false;
  /** It has been sent every fence that this shard has reported. */
  hasFences = false;

  constructor(id: string, index: number, nowMs: number) {
    this.id = id;
    this.index = index;
    this.sinceMs = nowMs;
  }

  get away(): boolean {
    return this.state === 'broken';
  }

  /** Whether the proxy may take this shard for the host of any avatar. */
  get occupied(): boolean {
    return this.sessions.size + this.forwards.size > 0;
  }
}
