import { DOT_RANGE, dotOf, writeZone } from '@kiwano/console/feed';
import { type CallHandler, handling } from '@kiwano/rpc/messages';
import type { Clock, Timer } from '@kiwano/runtime/pure';
import type { Peer, ShardContext, ShardFeature } from '@kiwano/shard-core';
import { Command, FromProxy, Receipt, type SurveyReply, type SurveyRequest } from '../messages.pb.ts';
import { FIND, IDENTIFY, PASS_COMMAND, SURVEY } from '../methods.ts';
import { Inspector } from './inspector.ts';

/** A proxy answers at once, or after one write to the registry. */
const RECEIPT_TIMEOUT_MS = 1500;

/** Serves the allocators: it reads the shard for them, and carries their commands to the proxies. */
export class ShardAdmin implements ShardFeature {
  readonly calls: CallHandler[] = [
    handling(FIND, (request) => ({ found: this.#inspector.find(request) })),
    handling(SURVEY, (request) => this.#survey(request)),
    handling(IDENTIFY, ({ dot }) => ({ id: this.#inspector.hosted().find(({ id }) => dotOf(id) === dot)?.id ?? '' })),
    handling(PASS_COMMAND, (command) =>
      this.#kickOrphan(command) ? { ticket: command.ticket, avatars: 1 } : this.#pass(command),
    ),
  ];
  readonly #core: ShardContext;
  readonly #clock: Clock;
  readonly #inspector: Inspector;
  /** By proxy and ticket. The allocators limit their calls, and each wait ends. */
  readonly #waiting = new Map<string, (receipt: Receipt) => void>();

  constructor(core: ShardContext, clock: Clock) {
    this.#core = core;
    this.#clock = clock;
    this.#inspector = new Inspector(core);
  }

  fromProxy(proxy: string, payload: Uint8Array): void {
    const { relay, toAnyProxy } = this.#core;
    const { body } = FromProxy.decode(payload);
    if (body?.$case === 'receipt') this.#takeReceipt({ ...body.value, proxy });
    else if (body)
      for (const id of relay.everyProxy()) toAnyProxy(id, Command, { ticket: '', proxy: id, avatar: '', action: body });
  }

  fromPeer(_peer: Peer, payload: Uint8Array): void {
    this.#takeReceipt(Receipt.decode(payload));
  }

  #takeReceipt(receipt: Receipt): void {
    const { id, toPeer } = this.#core;
    const { origin = id, proxy, ticket } = receipt;
    if (origin === id) this.#waiting.get(`${proxy} ${ticket}`)?.(receipt);
    else toPeer(origin, Receipt, receipt);
  }

  #survey({ share, withLinks, space: name }: SurveyRequest): SurveyReply {
    const { table, shape, id: shard } = this.#core;
    const space = table.spaces.get(name);
    const slots = space ? table.hostedSlotsIn(space) : new Int32Array(0);
    const barycenter = slots.length > 0 ? shape.barycenterOf(table, slots) : undefined;
    const shown = Array.from(slots, (slot) => table.bySlot[slot]).filter(
      ({ id, unlinked }) => share >= 1 || unlinked || dotOf(id) < share * DOT_RANGE,
    );
    const avatars = shown.map(({ id, x, y, unlinked }) => ({ id, x, y, featured: unlinked }));
    const links = withLinks ? this.#inspector.linksAmong(shown) : [];
    const zone = writeZone({ shard, hosted: slots.length, barycenter, avatars, links });
    return { zone, hosted: table.hostedCount, hostedInSpace: slots.length };
  }

  /** An avatar outlives its proxy for the grace period, and then there is nobody to ask. */
  #kickOrphan({ action, avatar: id }: Command): boolean {
    const { table, routes } = this.#core;
    const avatar = table.get(id);
    if ((action?.$case !== 'kick' && action?.$case !== 'ban') || !avatar?.hosting || !routes.of(avatar.slot).away)
      return false;
    this.#core.drop(avatar);
    return true;
  }

  #pass(command: Command): Promise<Receipt> {
    const key = `${command.proxy} ${command.ticket}`;
    let timer: Timer;
    return new Promise<Receipt>((resolve, reject) => {
      timer = this.#clock.after(RECEIPT_TIMEOUT_MS, () => reject(new Error('the proxy does not answer')));
      this.#waiting.set(key, resolve);
      this.#core.toAnyProxy(command.proxy, Command, { ...command, origin: this.#core.id });
    }).finally(() => {
      timer.cancel();
      this.#waiting.delete(key);
    });
  }
}
