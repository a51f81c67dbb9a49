import { type Ref, replyRecord } from '@kiwano/protocol';
import { FrameKind, type Mail } from '@kiwano/rpc/messages';
import type { Avatar, Hosting } from './avatar.ts';
import type { ShardState } from './shard-state.ts';

/** A message older than this has arrived or never will, so the next need not wait for it. Proxies remember longer. */
export const MAIL_MARK_MS = 10_000;

interface Letter {
  number: number;
  ref: Ref | undefined;
  /** Empty for the whole view. */
  to: string;
  data: Uint8Array;
}

/**
 * Sends a message straight to its receivers' proxies, one copy each, so their transfers cannot lose it.
 * It names the sender's last message to that proxy, so the sender's own transfers cannot reorder it.
 */
export function sendMail(shard: ShardState, sender: Avatar, { number, ref, to, data }: Letter): void {
  const { routes, views, nowMs } = shard;
  const view = views.of(sender);
  const receivers = to === '' ? view : view.filter(({ id }) => id === to);
  if (to !== '' && receivers.length === 0) {
    const message = `${JSON.stringify(to)} is not in your view`;
    routes.sendFrame(sender, FrameKind.reply, replyRecord({ type: 'error', ref, code: 'not_neighbor', message }));
    return;
  }

  const hosting = sender.hosting as Hosting;
  hosting.mailMarks ??= new Map();
  for (const [proxy, { atMs }] of hosting.mailMarks) if (nowMs - atMs > MAIL_MARK_MS) hosting.mailMarks.delete(proxy);
  const copies = new Map<string, Mail>();
  for (const { proxy, session } of receivers) {
    let copy = copies.get(proxy);
    if (!copy) {
      const previous = hosting.mailMarks.get(proxy)?.number ?? 0;
      copy = { from: sender.id, connection: sender.connection, number, previous, data, sessions: [] };
      copies.set(proxy, copy);
      hosting.mailMarks.set(proxy, { number, atMs: nowMs });
      routes.find(proxy)?.mail.push(copy);
    }
    copy.sessions.push(session);
  }
  if (ref !== undefined) routes.sendFrame(sender, FrameKind.reply, replyRecord({ type: 'ack', ref }));
}
