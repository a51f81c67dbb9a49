import { DEFAULT_SPACE, type Ref, replyRecord } from '@kiwano/protocol';
import { type Address, FrameKind, InputKind, type Mail, type PackedReader, readReceivers } from '@kiwano/rpc/messages';
import type { ShardSettings } from '../settings.ts';
import type { Avatar, Hosting } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { ShardTime } from '../time.ts';
import type { Views } from '../views/views.ts';
import type { Fences } from './fences.ts';
import type { ProxyRoutes } from './proxy-routes.ts';
import type { Relay } from './relay.ts';

/** A message older than this has arrived or never will, so the next need not wait for it. Proxies remember longer. */
export const MAIL_MARK_MS = 10_000;

/** Whom each proxy is to give its copy, and the host of one of them. */
type Addresses = Map<string, Pick<Mail, 'sessions' | 'topic'> & { via?: string }>;

interface Parts {
  time: ShardTime;
  settings: Pick<ShardSettings, 'hopHz'>;
  table: AvatarTable;
  views: Views;
  routes: ProxyRoutes;
  relay: Relay;
  fences: Fences;
}

export function parseRef(json: string): Ref | undefined {
  return json === '' ? undefined : (JSON.parse(json) as Ref);
}

/** Reads the addresses of an input of one of the three kinds that send. It gives the id of one who is not in the view instead. */
function readAddresses({ relay, views }: Parts, sender: Avatar, input: PackedReader): Addresses | string {
  if (input.kind === InputKind.sendToListed)
    return new Map(readReceivers(input).map(({ proxy, sessions }) => [proxy, { sessions }]));
  const name = input.text();
  if (input.kind === InputKind.broadcast) {
    const named = readReceivers(input).map(({ proxy }) => proxy);
    // A proxy that is cut off from a shard may be missing from a list which that shard keeps.
    const proxies = named.length > 0 ? [...named, ...relay.cutOffProxies()] : [...relay.everyProxy()];
    return new Map(proxies.map((proxy) => [proxy, { sessions: [], topic: name }]));
  }
  const addresses: Addresses = new Map();
  const add = ({ proxy, session }: Address, via?: string): void => {
    if (addresses.has(proxy)) addresses.get(proxy)?.sessions.push(session);
    else addresses.set(proxy, { sessions: [session], via });
  };
  for (const receiver of views.of(sender)) {
    if (name !== '' && receiver.id !== name) continue;
    add(receiver, receiver.host);
    if (receiver.standby) add(receiver.standby);
  }
  return name !== '' && addresses.size === 0 ? name : addresses;
}

/**
 * Sends a message to its receivers' proxies, one copy each, so their transfers cannot lose it.
 * It names the sender's last message to that proxy, so the sender's own transfers cannot reorder it.
 */
export function sendMail(parts: Parts, sender: Avatar, input: PackedReader): void {
  const { settings, table, routes, fences } = parts;
  const { nowMs } = parts.time;
  const ref = parseRef(input.text());
  const space = input.kind === InputKind.sendToListed ? input.text() : sender.space.name;
  const addresses = readAddresses(parts, sender, input);
  if (typeof addresses === 'string') {
    const message = `${JSON.stringify(addresses)} is not in your view`;
    routes.sendFrame(sender, FrameKind.reply, replyRecord({ type: 'error', ref, code: 'not_neighbor', message }));
    return;
  }

  const mail = {
    from: sender.id,
    connection: sender.hosting?.mailConnection ?? sender.connection,
    number: input.sequence,
    data: input.payload(),
    space: space === DEFAULT_SPACE ? undefined : space,
    fencedShards: [],
  };
  if (settings.hopHz) table.mark(sender.slot, Change.urgent);
  const hosting = sender.hosting as Hosting;
  hosting.mailMarks ??= new Map();
  for (const [proxy, { atMs }] of hosting.mailMarks) if (nowMs - atMs > MAIL_MARK_MS) hosting.mailMarks.delete(proxy);
  for (const [proxy, { via, ...address }] of addresses) {
    fences.add(sender, proxy, { ...mail, ...address, previous: hosting.mailMarks.get(proxy)?.number ?? 0 }, via);
    hosting.mailMarks.set(proxy, { number: mail.number, atMs: nowMs });
  }
  if (ref !== undefined) routes.sendFrame(sender, FrameKind.reply, replyRecord({ type: 'ack', ref }));
}
