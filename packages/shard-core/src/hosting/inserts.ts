import { Field } from '@kiwano/protocol';
import type { AvatarRecord, Drop, Insert } from '@kiwano/rpc/messages';
import type { OutBorder } from '../border/out-border.ts';
import type { Peers } from '../border/peers.ts';
import type { Avatar } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { HostedAvatars } from './hosted-avatars.ts';
import type { ProxyRoute } from './proxy-routes.ts';

interface Parts {
  table: AvatarTable;
  peers: Peers;
  hosted: HostedAvatars;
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
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  insert({ record, lastInput, supersedes, keep = 0 }: Insert): void {
    if (!record) return;
    const { table, peers, hosted } = this.#parts;
    const known = keep === 0 ? undefined : table.get(record.id);
    const avatar = hosted.start(known ? keeping(record, known, keep) : record, lastInput);
    if (!avatar) return;
    this.count++;
    this.newcomers.push(avatar);
    if (known) hosted.sendResumeState(avatar, avatar);
    if (!supersedes) return;

    // The old host, wherever it is, yields to the higher epoch and tells the old proxy.
    const news = avatar.asRecord();
    for (const peer of peers.values()) peer.outbox.news.push(news);
  }

  drop(route: ProxyRoute, { session, successor, successorInsertion }: Drop): void {
    const { outBorder } = this.#parts;
    const avatar = route.sessions.get(session);
    if (!avatar) return;
    if (successor === '') outBorder.markLeft(avatar);
    else outBorder.hear({ ...avatar.asRecord(), host: successor, insertion: successorInsertion, transfer: 0 });
  }
}
