import type { Peer, ShardContext, ShardFeature } from '@kiwano/shard-core';
import { MessagingNews } from '../messages.pb.ts';
import { GroupKeeper } from './group-keeper.ts';
import { GroupProxies } from './group-proxies.ts';
import { PlaceFinder } from './place-finder.ts';

export class ShardMessaging implements ShardFeature {
  readonly #groups: GroupKeeper;
  readonly #proxies: GroupProxies;
  readonly #places: PlaceFinder;
  readonly #toProxy: ShardContext['toProxy'];

  constructor(core: ShardContext) {
    this.#groups = new GroupKeeper(core);
    this.#proxies = new GroupProxies(core);
    this.#places = new PlaceFinder(core);
    this.#toProxy = core.toProxy;
  }

  fromProxy(proxy: string, payload: Uint8Array): void {
    const { body } = MessagingNews.decode(payload);
    if (body?.$case === 'changes') {
      this.#groups.apply(proxy, body.value);
      for (const { group, present } of body.value.changes)
        if (present !== undefined) this.#proxies[present ? 'add' : 'remove'](group, proxy);
    } else if (body?.$case === 'groupQuestion') {
      const value = { ticket: body.value.ticket, proxies: this.#proxies.of(body.value.group) };
      this.#toProxy(proxy, MessagingNews, { body: { $case: 'groupAnswer', value } });
    } else if (body?.$case === 'question') this.#places.search(proxy, body.value);
  }

  fromPeer(peer: Peer, payload: Uint8Array): void {
    const { body } = MessagingNews.decode(payload);
    if (body?.$case === 'question') this.#places.answerPeer(peer, body.value);
    else if (body?.$case === 'answer') this.#places.hearPeer(peer, body.value);
  }

  peerUp(id: string): void {
    this.#places.rememberLink(id);
  }

  outlineChanged(peer: Peer): void {
    this.#places.rememberOutline(peer);
  }

  proxyDown(proxy: string): void {
    this.#groups.proxyDown(proxy);
    this.#proxies.proxyDown(proxy);
  }

  tick(): void {
    this.#groups.tick();
    this.#proxies.tick();
    this.#places.tick();
  }
}
