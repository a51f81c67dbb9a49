import { about, checkData, checkId, type ErrorCode } from '@kiwano/protocol';
import type { ProxyContext } from '@kiwano/proxy-core';
import { ignoreOutage } from '@kiwano/registry/pure';
import { Refusal } from '@kiwano/server';
import { type Answer, type Ask, FromProxy } from '../messages.pb.ts';
import { Attempts } from './attempts.ts';
import { demand, RequestError } from './errors.ts';
import type { Outcome } from './hook-runner.ts';
import { fromText, toText } from './json.ts';
import { Tickets } from './tickets.ts';

type Parts = Pick<ProxyContext, 'id' | 'limits' | 'registry' | 'sessions' | 'players' | 'toShard'>;
type Question = Pick<Ask, 'avatar' | 'name' | 'data'>;
type Reply = Pick<Answer, 'outcome' | 'text'>;

/** Runs the hook of an avatar that is on this proxy, unless it is about to move to another. */
type RunAsk = (id: string, name: string, data: unknown) => Promise<Outcome | undefined>;

/**
 * `world.ask`. The registry knows an avatar's proxy, and this proxy's home carries the ask there. It is sent again only after
 * word that it has not run, so it runs at most once.
 */
export class Asks {
  readonly tickets: Tickets<Reply>;
  readonly #parts: Parts;
  readonly #run: RunAsk;
  readonly #attempts: Attempts;

  constructor(parts: Parts, run: RunAsk) {
    this.#parts = parts;
    this.#run = run;
    this.tickets = new Tickets(parts.registry.clock);
    this.#attempts = new Attempts('ask', parts.registry.clock);
  }

  async ask(id: string, name: string, data?: unknown): Promise<unknown> {
    const { limits } = this.#parts;
    demand('ask', about('id', checkId(id, limits)) ?? about('name', checkId(name, limits)));
    if (data !== undefined) demand('ask', about('data', checkData(data, limits)));
    // As text also within one proxy, so that rules cannot tell where the avatar is.
    const question = { avatar: id, name, data: toText(data) };
    const { outcome, text } = await this.#attempts.run(async (untilMs) => {
      const reply = await this.#deliver(question, untilMs);
      return reply?.outcome === 'elsewhere' ? undefined : reply;
    });
    if (outcome === 'done') return fromText(text);
    throw outcome === 'refused'
      ? new Refusal(text)
      : new RequestError({ code: outcome as ErrorCode, message: `ask: ${text}` });
  }

  /** Answers another proxy, by way of the shard that brought its ask, unless that one is going or gone. */
  async receive(shard: string, { ticket, proxy, ...question }: Ask): Promise<void> {
    const reply = await this.#answer(question);
    const link = this.#parts.sessions.links.get(shard);
    const carrier = link && !link.status?.leaving ? shard : this.#parts.sessions.keeper.home?.id;
    if (carrier)
      this.#parts.toShard(carrier, FromProxy, { body: { $case: 'answer', value: { ticket, proxy, ...reply } } });
  }

  stop(): void {
    this.#attempts.stop();
    this.tickets.abandon();
  }

  /** Undefined if it has not been sent. */
  async #deliver(question: Question, untilMs: number): Promise<Reply | undefined> {
    const { id, registry, players, toShard } = this.#parts;
    if (players.find(question.avatar)) {
      // In a turn of its own, or two avatars that ask each other for ever would keep the proxy from its sockets.
      await new Promise<void>((resolve) => registry.clock.soon(resolve));
      return this.#answer(question);
    }
    const holder = await registry.holderOf(question.avatar).then((proxy) => ({ proxy }), ignoreOutage);
    if (!holder) return undefined;
    const { proxy } = holder;
    if (proxy === undefined) return { outcome: 'not_found', text: 'no avatar has this id' };
    // One shard keeps the asks to a proxy in order.
    const shard = proxy === id ? undefined : this.#parts.sessions.keeper.home?.id;
    if (!shard) return undefined;
    const reply = await this.tickets.wait(shard, untilMs, (ticket) =>
      toShard(shard, FromProxy, { body: { $case: 'ask', value: { ticket, proxy, ...question } } }),
    );
    if (!reply) throw this.#attempts.unavailable('no answer came, and the hook may or may not have run');
    return reply;
  }

  async #answer({ avatar, name, data }: Question): Promise<Reply> {
    const outcome = this.#parts.players.find(avatar) && (await this.#run(avatar, name, fromText(data)));
    if (!outcome) return { outcome: 'elsewhere', text: '' };
    return 'refusal' in outcome
      ? { outcome: outcome.refusal.code, text: outcome.refusal.message }
      : { outcome: 'done', text: toText(outcome.value) };
  }
}
