import {
  type ArbiterMessage,
  checkData,
  checkId,
  checkLifetime,
  checkParties,
  checkPolicy,
  type Limits,
  type Position,
  type ServerMessage,
} from '@kiwano/protocol';
import { checked } from './arguments.ts';
import type { Duty, DutyEvents, DutyOptions } from './duty-types.ts';
import { askWithKey } from './object-writes.ts';

type Facts = { duty: string; arbiter: string; parties: readonly string[] };

export interface DutyHolder {
  id: string;
  limits(): Limits;
  alive(): boolean;
  ask(message: ArbiterMessage): Promise<{ duty?: string; arbiter?: string }>;
  emit<Name extends keyof DutyEvents>(name: Name, payload: DutyEvents[Name]): void;
}

/** The duties that one avatar has a part in. */
export class Duties {
  readonly byId = new Map<string, Duty & { arbiter: string }>();
  readonly #holder: DutyHolder;

  constructor(holder: DutyHolder) {
    this.#holder = holder;
  }

  async request(others: readonly string[], { policy, ttlMs }: DutyOptions = {}): Promise<Duty> {
    const { duty = '', arbiter = '' } = await askWithKey(this.#holder, {
      type: 'arbiter.request',
      with: [...checked('others', others, checkParties)],
      policy: policy && checked('policy', policy, checkPolicy),
      ttlMs: ttlMs === undefined ? ttlMs : checked('ttlMs', ttlMs, checkLifetime),
    });
    // The news comes before the answer, so one that is not here has ended already.
    return this.byId.get(duty) ?? this.#create({ duty, arbiter, parties: [this.#holder.id, ...others] });
  }

  receive(message: ServerMessage<Position>): void {
    if (message.type === 'arbiter.duty') this.#learn(message);
    else if (message.type === 'arbiter.duties') this.keepOnly(message.duties);
    else if (message.type === 'arbiter.end') this.#end(message.duty, message.reason, message.by);
    else if (message.type === 'arbiter.message') {
      const duty = this.byId.get(message.duty);
      if (duty) this.#holder.emit('dutyMessage', { duty, from: message.from, data: message.data });
    }
  }

  keepOnly(duties: Facts[]): void {
    for (const id of this.byId.keys()) if (!duties.some(({ duty }) => duty === id)) this.#end(id, 'lost');
    for (const facts of duties) this.#learn(facts);
  }

  #learn(facts: Facts): void {
    const known = this.byId.get(facts.duty);
    if (known?.arbiter === facts.arbiter) return;
    const duty = Object.assign(known ?? this.#create(facts), { arbiter: facts.arbiter });
    this.byId.set(duty.id, duty);
    this.#holder.emit('duty', { duty });
  }

  #end(id: string, reason: string, by?: string): void {
    const duty = this.byId.get(id);
    this.byId.delete(id);
    if (duty) this.#holder.emit('dutyEnd', { duty, reason, by });
  }

  #create({ duty, arbiter, parties }: Facts): Duty {
    const ask = (message: ArbiterMessage): Promise<void> => {
      const reply = this.#holder.ask(message).then(() => {});
      // Marks a rejection as handled for those who ignore the promise.
      reply.catch(() => {});
      return reply;
    };
    return {
      id: duty,
      arbiter,
      parties,
      send: (data, { to } = {}) =>
        ask({
          type: 'arbiter.send',
          duty,
          data: checked('data', data, checkData, this.#holder.limits()),
          to: to === undefined ? to : checked('to', to, checkId),
        }),
      release: () => ask({ type: 'arbiter.release', duty }),
      decline: () => ask({ type: 'arbiter.decline', duty }),
    };
  }
}
