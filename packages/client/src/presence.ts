import { checkId, type ServerMessage } from '@kiwano/protocol';
import { checked } from './arguments.ts';
import type { KiwanoError } from './error.ts';
import { type Ask, StandingRequest } from './standing-request.ts';
import type { AvatarEvents } from './types.ts';

type News = Omit<Extract<ServerMessage, { type: 'presence' }>, 'type'>;

interface Group {
  members: Set<string>;
  request: StandingRequest;
  known: Promise<ReadonlySet<string>>;
  resolve(members: ReadonlySet<string>): void;
  reject(error: KiwanoError): void;
}

/** Who is online in the groups that one avatar has asked about. */
export class Presence {
  readonly #groups = new Map<string, Group>();
  readonly #ask: Ask;
  readonly #tell: (change: AvatarEvents['presence']) => void;
  #ending: KiwanoError | undefined;

  constructor(ask: Ask, tell: (change: AvatarEvents['presence']) => void) {
    this.#ask = ask;
    this.#tell = tell;
  }

  async of(name: string): Promise<ReadonlySet<string>> {
    checked('group', name, checkId);
    if (this.#ending) throw this.#ending;
    return (this.#groups.get(name) ?? this.#subscribe(name)).known;
  }

  /** The set is whole before anybody hears of a change. */
  receive({ group, reset, online = [], offline = [] }: News): void {
    const subscribed = this.#groups.get(group);
    if (!subscribed) return;
    const { members } = subscribed;
    const present = new Set(online);
    const gone = (reset ? [...members] : offline).filter((id) => !present.has(id) && members.delete(id));
    const come = online.filter((id) => !members.has(id) && members.add(id));
    subscribed.resolve(members);
    for (const id of gone) this.#tell({ group, id, online: false });
    for (const id of come) this.#tell({ group, id, online: true });
  }

  renew(): void {
    for (const { request } of this.#groups.values()) request.renew();
  }

  end(error: KiwanoError): void {
    this.#ending = error;
    for (const name of this.#groups.keys()) this.#forget(name, error);
  }

  #subscribe(name: string): Group {
    const request = new StandingRequest(this.#ask, (error) => this.#forget(name, error));
    const group = { members: new Set(), request } as Group;
    group.known = new Promise((resolve, reject) => Object.assign(group, { resolve, reject }));
    this.#groups.set(name, group);
    request.set({ type: 'presence', group: name });
    return group;
  }

  #forget(name: string, error: KiwanoError): void {
    const group = this.#groups.get(name);
    group?.request.stop();
    group?.reject(error);
    this.receive({ group: name, reset: true });
    this.#groups.delete(name);
  }
}
