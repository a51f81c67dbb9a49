import type { ObjectMessage, WorldSettings } from '@kiwano/protocol';
import type { ProxyContext, ProxyFeature, RequestHandler, Session } from '@kiwano/proxy-core';
import type { Clock } from '@kiwano/runtime/pure';
import { ObjectNews, ObjectRequest } from '../messages.pb.ts';
import { ObjectViews } from './object-views.ts';
import { WriteRequests } from './write-requests.ts';

export class ProxyObjects implements ProxyFeature {
  readonly world: Partial<WorldSettings>;
  readonly requests: ProxyFeature['requests'];
  readonly isBusyWith: ProxyFeature['isBusyWith'];
  readonly #clock: Clock;
  readonly #views: ObjectViews<Session>;

  constructor({ settings, clock, meter, sessions, links, toShard }: ProxyContext) {
    const { objectRange, maxObjectsInView, maxObjectsPerAvatar } = settings;
    this.world = { objectRange, maxObjectsInView, maxObjectsPerAvatar };
    this.#clock = clock;
    this.#views = new ObjectViews(settings, sessions, {
      get version(): number {
        return links.version;
      },
      usable: () => links.usable(),
      isLinked: (id) => links.has(id),
      home: () => sessions.keeper.home?.id,
      send: (id, request) => toShard(id, ObjectRequest, request),
    });

    const writes = new WriteRequests({ settings, clock, meter }, this.#views);
    const write: RequestHandler<ObjectMessage> = (message, requester) => writes.write(message, requester);
    this.requests = { 'object.put': write, 'object.delete': write };
    this.isBusyWith = (player) => writes.hasUnanswered(player);
  }

  needsShard(id: string): boolean {
    return this.#views.needsShard(id);
  }

  shardDown(id: string): void {
    this.#views.shardDown(id);
  }

  fromShard(id: string, payload: Uint8Array): void {
    this.#views.fromShard(id, ObjectNews.decode(payload), this.#clock.nowMs());
  }

  flush(nowMs: number, unixMs: number): void {
    this.#views.flush(nowMs, unixMs);
  }
}
