import type { Arrival, Entry, LeaveReason, Player, ProxyContext } from '@kiwano/proxy-core';
import { ignoreOutage } from '@kiwano/registry/pure';
import { InputPace } from './input-pace.ts';
import { JoiningSubject } from './joining-subject.ts';
import { PlayingSubject, type SubjectParts } from './playing-subject.ts';
import { releaseUnlessResumed } from './release.ts';
import { RuleAvatar } from './rule-avatar.ts';

type Parts = SubjectParts & Pick<ProxyContext, 'settings' | 'limits' | 'clock' | 'registry'>;

export interface Joining {
  readonly avatar: RuleAvatar;
  readonly subject: JoiningSubject;
}

export interface Ruled {
  readonly avatar: RuleAvatar;
  readonly subject: PlayingSubject;
  readonly pace: InputPace;
  runningCalls: number;
  runningAsks: number;
}

/** A gateway's avatars are under the rules only if it asks for that. */
export const underRules = ({ shared, join }: Entry): boolean => !shared || join.rules === true;

/** The avatars of this proxy that the rules apply to. Each is one object from its `join` hook to its `leave` hook. */
export class RuledAvatars {
  readonly #parts: Parts;
  readonly #byId = new Map<string, Ruled>();
  readonly #joining = new WeakMap<Entry, Joining>();
  /** One that has just been replaced, in case what replaces it is its own resume. */
  #replaced: Ruled | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  all(): Iterable<Ruled> {
    return this.#byId.values();
  }

  find(id: string): Ruled | undefined {
    return this.#byId.get(id);
  }

  begin(entry: Entry): Joining {
    const { limits, players } = this.#parts;
    const subject = new JoiningSubject(entry, players);
    const joining = { avatar: new RuleAvatar(entry.join.id, limits, subject), subject };
    this.#joining.set(entry, joining);
    return joining;
  }

  add(player: Player, { entry, earlier, relocation }: Arrival): Ruled {
    const { settings, limits, clock } = this.#parts;
    const same = earlier === 'resumed' && this.#replaced?.avatar.id === player.id ? this.#replaced : undefined;
    if (same) {
      same.subject.player = player;
      this.#byId.set(player.id, same);
      return same;
    }
    const subject = new PlayingSubject(this.#parts, player);
    const joining = this.#joining.get(entry);
    const avatar = joining?.avatar ?? new RuleAvatar(player.id, limits, subject);
    const pace = new InputPace(settings.inputsPerSecond, clock.nowMs(), earlier === 'resumed' && !relocation);
    const ruled = { avatar, subject, pace, runningCalls: 0, runningAsks: 0 };
    this.#byId.set(player.id, ruled);
    if (!joining) return ruled;
    RuleAvatar.passOn(avatar, subject);
    // After the welcome, which admission has yet to send.
    clock.soon(() => joining.subject.handOver(subject));
    return ruled;
  }

  /** Resolves to the avatar if its visit has ended, and to undefined if it goes on elsewhere or the question is not `wanted`. */
  async remove(player: Player, reason: LeaveReason, wanted: boolean): Promise<RuleAvatar | undefined> {
    const { players } = this.#parts;
    const ruled = this.#byId.get(player.id);
    this.#byId.delete(player.id);
    if (reason === 'replaced') this.#replaced = ruled;
    else if (ruled && reason !== 'lost')
      ruled.subject.hasEnded = async () => (await this.#wasResumed(player)) === false;
    // A resume on this proxy adds its player in the same turn.
    await undefined;
    if (this.#replaced === ruled) this.#replaced = undefined;
    if (!ruled || !wanted || !ruled.subject.gone) return undefined;

    const resumed = await this.#wasResumed(player);
    // Without the registry, go by what is likely: most that are replaced elsewhere have resumed, and few others.
    return (resumed ?? (reason === 'replaced' && !players.find(player.id))) ? undefined : ruled.avatar;
  }

  /**
   * Even a client that has said that it leaves can resume on another proxy, until the registry has heard of the leave.
   * Undefined during an outage.
   */
  #wasResumed({ session: { id, connection } }: Player): Promise<boolean | undefined> {
    return releaseUnlessResumed(this.#parts.registry, id, connection).catch(ignoreOutage);
  }
}
