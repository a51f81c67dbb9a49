import type { ShardContext, ShardFeature } from '@kiwano/shard-core';
import { type Ask, FromProxy, FromShard, type View, type ViewRequest } from '../messages.pb.ts';
import { PositionHistory } from './position-history.ts';

type Parts = Pick<ShardContext, 'settings' | 'time' | 'table' | 'views' | 'routes' | 'toAnyProxy'>;

/** Serves the rules on the proxies: it answers `neighbors`, and carries asks. No game code runs on a shard. */
export class ShardRules implements ShardFeature {
  readonly #parts: Parts;
  readonly #proxiesWithRules = new Set<string>();
  #history: PositionHistory | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  fromProxy(proxy: string, payload: Uint8Array): void {
    const { settings, table } = this.#parts;
    const { body } = FromProxy.decode(payload);
    switch (body?.$case) {
      case 'keepHistory':
        this.#proxiesWithRules.add(proxy);
        this.#history ??= new PositionHistory(table, settings);
        break;
      case 'viewRequest':
        this.#send(proxy, { $case: 'view', value: this.#viewFor(body.value) });
        break;
      case 'ask':
        this.#pass(proxy, body.value);
        break;
      case 'answer':
        this.#send(body.value.proxy, { $case: 'answer', value: { ...body.value, proxy } });
        break;
    }
  }

  proxyDown(id: string): void {
    this.#proxiesWithRules.delete(id);
    if (this.#proxiesWithRules.size === 0) this.#history = undefined;
  }

  renumber(newSlots: Int32Array): void {
    this.#history?.renumber(newSlots);
  }

  tick(): void {
    this.#history?.record(this.#parts.time.nowMs);
  }

  #pass(from: string, ask: Ask): void {
    const { ticket, proxy } = ask;
    const lacksRules = this.#parts.routes.find(proxy)?.state === 'up' && !this.#proxiesWithRules.has(proxy);
    if (lacksRules || !this.#send(proxy, { $case: 'ask', value: { ...ask, proxy: from } }))
      this.#send(from, { $case: 'answer', value: { ticket, proxy, outcome: 'elsewhere', text: '' } });
  }

  #viewFor({ ticket, avatar: id, space, agoMs }: ViewRequest): View {
    const { table, views, time } = this.#parts;
    const avatar = table.get(id);
    // One that is owed a reset has had no tick here yet.
    if (!avatar?.hosting || avatar.hosting.reset || avatar.space.name !== space)
      return { ticket, found: false, neighbors: [] };
    const neighbors = views.of(avatar).map((other) => {
      const { id, z, heading, state, trusted } = other;
      const { x, y } = agoMs > 0 && this.#history ? this.#history.positionAt(other, time.nowMs - agoMs) : other;
      return { id, x, y, z, heading, state, trusted };
    });
    return { ticket, found: true, neighbors };
  }

  #send(proxy: string, body: FromShard['body']): boolean {
    return this.#parts.toAnyProxy(proxy, FromShard, { body });
  }
}
