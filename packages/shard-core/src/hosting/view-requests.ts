import { ByteWriter, neighborsRecord } from '@kiwano/protocol';
import { FrameKind } from '@kiwano/rpc/messages';
import type { Avatar, Hosting } from '../table/avatar.ts';
import type { PositionRounder } from '../table/position-rounder.ts';
import type { Views } from '../views/views.ts';
import { parseRef } from './mail.ts';
import type { ProxyRoutes } from './proxy-routes.ts';

/** Stands among an avatar's asks, whose refs are JSON, for a `confirm` that waits behind them. */
export const CONFIRM = 'confirm';

interface Parts {
  views: Views;
  rounder: PositionRounder;
  routes: ProxyRoutes;
}

/** Requests for a whole view. They are answered right after a tick's updates, when a view here is the one that its client has. */
export class ViewRequests {
  readonly #parts: Parts;
  readonly #forNeighbors = new Set<Avatar>();
  readonly #forIds = new Set<Avatar>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A client's `neighbors`. It moves with the avatar in a transfer. */
  askNeighbors(avatar: Avatar, ref: string): void {
    const hosting = avatar.hosting as Hosting;
    hosting.asks ??= [];
    hosting.asks.push(ref);
    this.#forNeighbors.add(avatar);
  }

  /** Its answer follows those to the avatar's earlier requests, since the client may then leave for another proxy. */
  confirm(avatar: Avatar): void {
    if (avatar.hosting?.asks) avatar.hosting.asks.push(CONFIRM);
    else this.#parts.routes.beginFrame(avatar.slot, FrameKind.confirmed, 0);
  }

  /** A proxy's own. If the avatar goes elsewhere first, the proxy asks again. */
  askIds(avatar: Avatar): void {
    this.#forIds.add(avatar);
  }

  answer(): void {
    const { views, rounder, routes } = this.#parts;
    for (const avatar of this.#forIds) {
      if (!avatar.hosting) continue;
      const payload = new ByteWriter(1024);
      for (const { id } of views.of(avatar)) payload.text(id);
      routes.sendFrame(avatar, FrameKind.view, payload.view());
    }
    this.#forIds.clear();

    for (const avatar of this.#forNeighbors) {
      if (!avatar.hosting?.asks) continue;
      const neighbors = views.of(avatar).map((other) => rounder.neighbor(other));
      for (const ref of avatar.hosting.asks) {
        if (ref === CONFIRM) routes.beginFrame(avatar.slot, FrameKind.confirmed, 0);
        else routes.sendFrame(avatar, FrameKind.reply, neighborsRecord(parseRef(ref), neighbors));
      }
      avatar.hosting.asks = undefined;
    }
    this.#forNeighbors.clear();
  }
}
