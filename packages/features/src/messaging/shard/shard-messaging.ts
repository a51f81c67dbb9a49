import type { Peer, ShardContext, ShardFeature } from '@kiwano/shard-core';
import { MessagingNews } from '../messages.pb.ts';
import { GroupKeeper } from './group-keeper.ts';
import { PlaceFinder } from './place-finder.ts';

export class ShardMessaging implements ShardFeature {
  readonly #groups: GroupKeeper;
  readonly #places: PlaceFinder;

  constructor(core: ShardContext) {
    this.#groups = new GroupKeeper(core);
    this.#places = new PlaceFinder(core);
  }

  fromProxy(proxy: string, payload: Uint8Array): void {
    const { body } = MessagingNews.decode(payload);
    if (body?.$case === 'changes') this.#groups.apply(proxy, body.value);
    else if (body?.$case === 'question') this.#places.search(proxy, body.value);
  }

  fromPeer(peer: Peer, payload: Uint8Array): void {
    const { body } = MessagingNews.decode(payload);
    if (body?.$case === 'question') this.#places.answerPeer(peer, body.value);
    else if (body?.$case === 'answer') this.#places.hearPeer(peer, body.value);
  }

  outlineChanged(peer: Peer): void {
    this.#places.rememberOutline(peer);
  }

  proxyDown(proxy: string): void {
    this.#groups.proxyDown(proxy);
  }

  tick(): void {
    this.#groups.tick();
    this.#places.tick();
  }
}
