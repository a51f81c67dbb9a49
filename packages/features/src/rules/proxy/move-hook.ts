import type { Geometry, Pose, Refusal } from '@kiwano/protocol';
import type { MoveVetter } from '@kiwano/proxy-core';
import { publicPose } from './hook-values.ts';
import type { PlayingSubject } from './playing-subject.ts';
import type { RuleAvatar } from './rule-avatar.ts';
import type { Game } from './rule-requests.ts';
import type { Ruled } from './ruled-avatars.ts';

const MOVED: Refusal = { code: 'refused', message: 'the rules have moved the avatar elsewhere' };
export const REMOVED: Refusal = { code: 'refused', message: 'the rules have removed the avatar' };

/** Puts one avatar's moves to the game's `move` hook. */
export class MoveHook implements MoveVetter {
  readonly #game: Game;
  readonly #geometry: Geometry;
  readonly #avatar: RuleAvatar;
  readonly #subject: PlayingSubject;

  constructor(game: Game, geometry: Geometry, { avatar, subject }: Ruled) {
    this.#game = game;
    this.#geometry = geometry;
    this.#avatar = avatar;
    this.#subject = subject;
  }

  vet(to: Pose): Refusal | undefined {
    const { hooks, world, runner } = this.#game;
    const avatar = this.#avatar;
    const subject = this.#subject;
    if (subject.gone) return REMOVED;
    const { moves } = subject;
    const value = publicPose(to, this.#geometry);
    const refusal = runner.run('move', avatar.id, () => hooks.get('move')?.(avatar, value, world));
    if (refusal || subject.gone) return refusal ?? REMOVED;
    return subject.moves === moves ? undefined : MOVED;
  }
}
