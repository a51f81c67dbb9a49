import { connect, type KiwanoError } from '@kiwano/client';
import { internalPoint, publicPosition } from '@kiwano/protocol';
import type { Point } from '../feed.ts';
import type { Api } from './api.ts';
import type { Camera } from './camera.ts';
import { Chat, MAX_NAME_CHARACTERS } from './chat.ts';
import { byId, counted, element, onSubmit, setText } from './dom.ts';
import type { FarCrowd } from './far-crowd.ts';
import { showMessage, showOutage } from './messages.ts';
import { Player, textIn } from './player.ts';
import { Steering } from './steering.ts';
import type { WorldGeometry } from './world-geometry.ts';

const MAX_NEARBY = 4;

/** Two visitors should not start on one spot. */
const SPAWN_SPREAD = 6;

const HINTS = matchMedia('(pointer: coarse)').matches
  ? { watching: 'Tap an avatar to see its links.', playing: 'Tap to walk. Hold an avatar to see its links.' }
  : { watching: 'Click an avatar to see its links.', playing: 'Walk with the arrow keys or WASD, or click.' };

const input = (id: string): HTMLInputElement => byId<HTMLInputElement>(id);

/** The panel through which a visitor joins, chats and leaves. */
export class Dock {
  player: Player | undefined;
  readonly steering = new Steering();
  readonly chat: Chat;
  readonly #farCrowd: FarCrowd;
  readonly #api: Api;
  readonly #camera: Camera;
  readonly #geometry: WorldGeometry;

  constructor(api: Api, camera: Camera, farCrowd: FarCrowd, geometry: WorldGeometry) {
    this.#geometry = geometry;
    this.chat = new Chat(api, camera);
    this.#farCrowd = farCrowd;
    this.#api = api;
    this.#camera = camera;
    byId('join').hidden = false;
    onSubmit('join', () => void this.#join());
    byId('leave').addEventListener('click', () => void this.player?.avatar.leave());
    addEventListener('pagehide', () => void this.player?.avatar.leave());
  }

  /** Shows what fits whether the visitor has joined, and has the key. */
  refresh(): void {
    this.chat.updateAudiences();
    setText(byId('hint'), this.player ? HINTS.playing : HINTS.watching);
    byId('hint').hidden = !this.player && !this.#api.key;
  }

  async #join(): Promise<void> {
    const name = input('name').value.trim() || 'Guest';
    const { surface } = this.#camera;
    const scatter = (): number => (Math.random() - 0.5) * SPAWN_SPREAD;
    const at = surface.around(this.#camera.at).walk(scatter(), scatter());
    const button = byId<HTMLButtonElement>('enter');
    button.disabled = true;
    try {
      this.#play(new Player(await this.#connect(name, at), name, at, this.steering, surface));
    } catch (error) {
      const { code, message } = error as KiwanoError;
      const firstRefusal = code === 'unauthorized' && input('token').hidden;
      showMessage('join-problem', firstRefusal ? 'This world needs a token. Paste one to join.' : message);
      if (code === 'bad_message') this.#geometry.check();
      if (firstRefusal) Object.assign(input('token'), { hidden: false }).focus();
    }
    button.disabled = false;
  }

  /** The key goes to a proxy only if the world asks for a token, and the visitor has none. */
  #connect(name: string, at: Point): Promise<Player['avatar']> {
    const { base, key, space } = this.#api;
    const token = input('token').value.trim() || undefined;
    const options = { ...publicPosition(at, this.#camera.surface.geometry), space, state: { name } as unknown };
    return connect(base, { ...options, token }).catch((error: KiwanoError) => {
      if (error.code !== 'unauthorized' || token || !key) throw error;
      return connect(base, { ...options, token: key });
    });
  }

  #play(player: Player): void {
    const { avatar } = player;
    // A token can name another space than the one that was asked for, and the server can move the avatar.
    const showSpace = (): void => {
      this.#api.space = avatar.space;
    };
    showSpace();
    avatar.on('space', showSpace);
    avatar.on('update', () => this.#showNearby(player));
    this.chat.open(player, input('token').value.trim());
    // With the key, everybody is on the map already.
    this.#farCrowd.follow(avatar, this.#camera, () => !this.#api.key);
    avatar.on('drop', () => showOutage('avatar', 'Your avatar has lost its connection. Reconnecting…'));
    avatar.on('reconnect', () => showOutage('avatar', ''));
    avatar.on('close', ({ code, reason }) => {
      this.#setPlayer(undefined);
      if (code === 1000) return;
      showMessage('join-problem', `You were disconnected (${reason || code}). Join again to go on.`);
      this.#geometry.check();
    });
    this.#setPlayer(player);
    this.#showNearby(player);
  }

  #setPlayer(player: Player | undefined): void {
    this.player = player;
    this.#camera.automatic = true;
    byId('join').hidden = player !== undefined;
    byId('playing').hidden = player === undefined;
    (document.activeElement as HTMLElement | null)?.blur();
    showMessage('join-problem', '');
    showOutage('avatar', '');
    this.refresh();
  }

  #showNearby(player: Player): void {
    const { neighbors } = player.avatar;
    const { surface } = this.#camera;
    const named = [...neighbors.values()]
      .filter(({ state }) => textIn(state, 'name'))
      .map((neighbor) => ({ state: neighbor.state, at: internalPoint(neighbor) }))
      .sort((a, b) => player.distanceTo(a.at) - player.distanceTo(b.at))
      .slice(0, MAX_NEARBY);
    setText(byId('sight'), `You see ${counted(neighbors.size, 'avatar')}`);
    byId('nearby').replaceChildren(
      ...named.map(({ state, at }) => {
        const name = element('bdi', (textIn(state, 'name') as string).slice(0, MAX_NAME_CHARACTERS));
        return element(
          'li',
          name,
          surface.geometry === 'sphere'
            ? ` ${surface.formatLength(player.distanceTo(at))} away`
            : ` at ${surface.formatPlace(at)}`,
        );
      }),
    );
  }
}
