import { setTimeout as sleep } from 'node:timers/promises';
import type { Avatar } from '@kiwano/client';
import type { Findings } from './findings.ts';
import type { Ledger } from './ledger.ts';
import { Witness } from './witness.ts';

export interface Part {
  /** The id of its object, which stays the same from crowd to crowd. */
  name: string;
  /** Left out in a world without spaces. */
  space?: string;
  /** Its group, which the rules give it. Left out in a world without rules. */
  team?: string;
  /** The space that it keeps traveling to, and back from. */
  visits?: string;
}

const EVERYWHERE = { x: 0, y: 0, radius: 500 };

/** In a room everybody is in view of everybody, so the receivers of a plain `send` are known. */
const audienceOf = (space = 'default') => (space.startsWith('room') ? {} : { place: EVERYWHERE });

/** One client of the SDK that chats, writes its object, calls the rules or travels, all at once. */
export class Player {
  readonly avatar: Avatar;
  readonly part: Part;
  /** The last number that it has sent on each of its channels. */
  readonly sent = new Map<string, number>();
  witness: Witness;
  /** Of the rules that answered its last call. */
  edition: number;
  readonly #findings: Findings;
  readonly #stopping = new AbortController();
  readonly #activities: {
    name: string;
    rare: boolean;
    failing: boolean;
    succeededMs: number;
    ended?: Promise<void>;
  }[] = [];
  #count = 0;
  #tries = 0;

  constructor(avatar: Avatar, part: Part, findings: Findings) {
    this.avatar = avatar;
    this.part = part;
    this.#findings = findings;
  }

  watch() {
    const { space = 'default', team, visits } = this.part;
    // Nobody can say which messages of a space a traveler must get.
    for (const channel of [team, !visits && space]) if (channel) this.sent.set(channel, 0);
    this.avatar.on('reconnect', ({ resumed }) => {
      if (!resumed) this.#count = 0;
    });
    this.witness = new Witness(this.avatar, this.#findings, (channel) => !visits || channel === team);
  }

  /** `phase`, from 0 to 1, spreads the players' turns. */
  play(ledger: Ledger, phase: number) {
    const { avatar } = this;
    const { name, space, team, visits } = this.part;
    const repeat = (what, everyMs, act) => this.#repeat(what, everyMs, phase, act);
    for (const channel of this.sent.keys())
      repeat(`a send to ${channel}`, channel === team ? 500 : 1000, () => {
        const number = this.sent.get(channel) + 1;
        this.sent.set(channel, number);
        return avatar.send({ channel, number }, channel === team ? { group: team } : audienceOf(space));
      });
    if (team) repeat('a call', 1000, () => this.#call());
    if (!visits) return repeat('a write', 1000, () => ledger.write(avatar, name, this.#findings));
    repeat('a travel', 6000, () =>
      avatar.travel({ ...avatar.position, space: avatar.space === visits ? space : visits }),
    );
  }

  /** What it has not both begun and done with success since then. Of a rare activity, the last try counts. */
  awaited(sinceMs: number) {
    const open = this.#activities.filter(({ rare, failing, succeededMs }) => (rare ? failing : succeededMs <= sinceMs));
    return [...open.map(({ name }) => `${this.avatar.id} waits for ${name}`), ...this.witness.overdue];
  }

  async rest() {
    this.#stopping.abort();
    await Promise.all(this.#activities.map(({ ended }) => ended));
  }

  async #call() {
    // A call that fails may still have counted.
    this.#tries++;
    const { count, edition } = await this.avatar.call('count');
    if (count <= this.#count || count > this.#count + this.#tries)
      this.#findings.add('fault', this.avatar.id, `counted ${count} after ${this.#count}`);
    [this.#count, this.#tries] = [count, 0];
    this.edition = edition;
  }

  #repeat(name: string, everyMs: number, phase: number, act: () => Promise<unknown>) {
    const { signal } = this.#stopping;
    const pause = (ms) => sleep(ms, true, { signal }).catch(() => false);
    const activity = { name, rare: everyMs > 1000, failing: true, succeededMs: -1 };
    const loop = async () => {
      for (let waitMs = phase * Math.min(everyMs, 1000); await pause(waitMs); waitMs = everyMs) {
        const startMs = performance.now();
        try {
          await act();
          Object.assign(activity, { failing: false, succeededMs: startMs });
        } catch ({ code, message }) {
          activity.failing = true;
          this.#findings.add('refusal', this.avatar.id, `failed in ${name}: ${code} ${message}`);
        }
      }
    };
    this.#activities.push(Object.assign(activity, { ended: loop() }));
  }
}
