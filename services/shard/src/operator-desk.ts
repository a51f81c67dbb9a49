import { DOT_RANGE, dotOf, writeZone } from '@kiwano/console/feed';
import type { Shard } from '@kiwano/overlay';
import type { OperatorServiceServer } from '@kiwano/rpc';
import type { Command, FrameBatch, Receipt, SurveyRequest } from '@kiwano/rpc/messages';
import type { Engine } from './engine.ts';

/** A proxy answers at once, or after one write to the registry. */
const RECEIPT_TIMEOUT_MS = 1500;

const NO_BYTES = new Uint8Array(0);

/** Serves the allocator: it reads the shard for it, and carries its commands to the proxies. */
export class OperatorDesk {
  readonly #id: string;
  readonly #engine: Engine;
  readonly #toProxy: (id: string, batch: FrameBatch) => void;
  /** By proxy and ticket. The allocators limit their calls, and each wait ends. */
  readonly #waiting = new Map<string, (receipt: Receipt) => void>();

  constructor(id: string, engine: Engine, toProxy: (id: string, batch: FrameBatch) => void) {
    this.#id = id;
    this.#engine = engine;
    this.#toProxy = toProxy;
  }

  readonly handlers: Pick<OperatorServiceServer, 'find' | 'survey' | 'identify' | 'listPlayers' | 'pass'> = {
    find: ({ request }, reply) => reply(null, { found: this.#shard.inspector.find(request) }),
    survey: ({ request }, reply) => reply(null, { zone: this.#survey(request) }),
    identify: ({ request }, reply) => {
      const resident = this.#shard.inspector.residents().find(({ id }) => dotOf(id) === request.dot);
      reply(null, { id: resident?.id ?? '' });
    },
    listPlayers: ({ request: { reach, skipPrefix, limit } }, reply) => {
      const players = this.#shard.inspector
        .residents()
        .filter(({ id, x, y }) => Math.abs(x) <= reach && Math.abs(y) <= reach && !id.startsWith(skipPrefix));
      reply(null, { players: players.slice(0, limit) });
    },
    pass: ({ request }, reply) => {
      if (this.#kickOrphan(request)) reply(null, { ticket: request.ticket, avatars: 1 });
      else
        this.#pass(request).then(
          (receipt) => reply(null, receipt),
          (error: Error) => reply(error),
        );
    },
  };

  confirm(proxy: string, receipt: Receipt): void {
    this.#waiting.get(`${proxy} ${receipt.ticket}`)?.(receipt);
  }

  get #shard(): Shard {
    return this.#engine.shard;
  }

  #survey({ share, withLinks }: SurveyRequest): Uint8Array {
    const { inspector } = this.#shard;
    const { hosted, barycenter } = this.#shard.summary();
    const residents = inspector.residents();
    const avatars =
      share < 1 ? residents.filter(({ id, featured }) => featured || dotOf(id) < share * DOT_RANGE) : residents;
    const links = withLinks ? inspector.linksAmong(avatars) : [];
    return writeZone({ shard: this.#id, hosted, barycenter, avatars, links });
  }

  /** An avatar outlives its proxy for the grace period, and then there is nobody to ask. */
  #kickOrphan({ kick, avatar }: Command): boolean {
    const found = this.#shard.inspector.find({ id: avatar, withView: false, target: '' });
    if (kick === undefined || !found?.record || found.proxyLinked) return false;
    const { proxy, session } = found.record;
    const drops = [{ session, successor: '', successorInsertion: 0 }];
    this.#engine.run((shard, nowMs) => shard.fromProxy(proxy, { inserts: [], inputs: NO_BYTES, drops }, nowMs));
    return true;
  }

  #pass(command: Command): Promise<Receipt> {
    const key = `${command.proxy} ${command.ticket}`;
    let timer: NodeJS.Timeout;
    return new Promise<Receipt>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error('the proxy does not answer')), RECEIPT_TIMEOUT_MS).unref();
      this.#waiting.set(key, resolve);
      this.#toProxy(command.proxy, { status: undefined, unixMs: 0, frames: NO_BYTES, mail: [], command });
    }).finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(key);
    });
  }
}
