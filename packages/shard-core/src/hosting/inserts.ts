import { Field } from '@kiwano/protocol';
import type { AvatarRecord, Drop, Insert } from '@kiwano/rpc/messages';
import type { OutBorder } from '../border/out-border.ts';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { Avatar } from '../table/avatar.ts';
import type { ProxyRoute } from './proxy-route.ts';
import { type TakeoverParts, takeOver } from './takeovers.ts';

interface Parts extends TakeoverParts {
  peers: Peers;
  outBorder: OutBorder;
}

function keeping(record: AvatarRecord, known: Avatar, fields: number): AvatarRecord {
  const from = (field: number): AvatarRecord | Avatar => (fields & field ? known : record);
  return { ...record, z: from(Field.z).z, heading: from(Field.heading).heading, state: from(Field.state).state };
}

/** Puts avatars on this shard, and takes them off, as their proxies ask. */
export class Inserts {
  count = 0;
  /** Those inserted since teleports were last looked for. */
  readonly newcomers: Avatar[] = [];
  /** Those that supersede an avatar which this shard does not know. */
  readonly unmatched = new Set<Avatar>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  insert(insert: Insert): void {
    const { record, lastInput, supersedes, keep = 0, takesOver, lastFrame = 0 } = insert;
    if (!record || (takesOver && takeOver(this.#parts, insert, record, takesOver))) return;
    const { table, hosted } = this.#parts;
    const known = table.get(record.id);
    const oldHost = known?.host;
    const avatar = hosted.start(known && keep ? keeping(record, known, keep) : record, lastInput);
    if (!avatar) return;
    table.lastFrame[avatar.slot] = lastFrame;
    this.count++;
    this.newcomers.push(avatar);
    if (known && keep) hosted.sendResumeState(avatar, avatar);
    if (supersedes) this.supersede(avatar, oldHost);
  }

  /** The old host yields to the higher epoch, and tells the old proxy. It may just have given the avatar to a neighbor. */
  supersede(avatar: Avatar, oldHost: string | undefined): void {
    if (oldHost === undefined) this.unmatched.add(avatar);
    else this.#announce(avatar, ({ id, bordering }) => bordering || id === oldHost);
  }

  /** Call once newcomers have been sent to their zones. Where the older avatar is not known either, it may be anywhere. */
  searchUnmatched(): void {
    for (const avatar of this.unmatched) this.#announce(avatar, () => true);
    this.unmatched.clear();
  }

  drop(route: ProxyRoute, { session, successor, successorInsertion }: Drop): void {
    const { outBorder } = this.#parts;
    const avatar = route.sessions.get(session);
    if (!avatar) return;
    if (successor === '') outBorder.markLeft(avatar);
    else outBorder.hear({ ...avatar.asRecord(), host: successor, insertion: successorInsertion, transfer: 0 });
  }

  #announce(avatar: Avatar, concerns: (peer: Peer) => boolean): void {
    const news = avatar.asRecord();
    for (const peer of this.#parts.peers.values()) if (concerns(peer)) peer.outbox.news.push(news);
  }
}
