import { type Avatar, connect, type KiwanoError } from '@kiwano/client';
import type { Point } from '../feed.ts';
import type { Api } from './api.ts';
import type { Camera } from './camera.ts';
import { byId, counted, element, notify, onSubmit, setText } from './dom.ts';
import { Player, textIn } from './player.ts';
import { Steering } from './steering.ts';

const MAX_CHAT_LINES = 50;
const MAX_LINE_CHARACTERS = 300;
const MAX_NAME_CHARACTERS = 24;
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
  readonly #api: Api;
  readonly #camera: Camera;

  constructor(api: Api, camera: Camera) {
    this.#api = api;
    this.#camera = camera;
    onSubmit('join', () => void this.#join());
    onSubmit('say', () => this.#say());
    byId('leave').addEventListener('click', () => void this.player?.avatar.leave());
    addEventListener('pagehide', () => void this.player?.avatar.leave());
  }

  showHint(): void {
    setText(byId('hint'), this.player ? HINTS.playing : HINTS.watching);
    byId('hint').hidden = !this.player && !this.#api.key;
  }

  async #join(): Promise<void> {
    const name = input('name').value.trim() || 'Guest';
    const scatter = (value: number): number => value + (Math.random() - 0.5) * SPAWN_SPREAD;
    const at = { x: scatter(this.#camera.x), y: scatter(this.#camera.y) };
    const button = byId<HTMLButtonElement>('enter');
    button.disabled = true;
    try {
      this.#play(new Player(await this.#connect(name, at), name, at, this.steering));
    } catch (error) {
      const { code, message } = error as KiwanoError;
      const firstRefusal = code === 'unauthorized' && input('token').hidden;
      notify(firstRefusal ? 'This world needs a token. Paste one to join.' : message);
      if (firstRefusal) Object.assign(input('token'), { hidden: false }).focus();
    }
    button.disabled = false;
  }

  /** The key goes to a proxy only if the world asks for a token, and the visitor has none. */
  #connect(name: string, at: Point): Promise<Avatar> {
    const { base, key } = this.#api;
    const token = input('token').value.trim() || undefined;
    const options = { ...at, state: { name } as unknown };
    return connect(base, { ...options, token }).catch((error: KiwanoError) => {
      if (error.code !== 'unauthorized' || token || !key) throw error;
      return connect(base, { ...options, token: key });
    });
  }

  #play(player: Player): void {
    const { avatar } = player;
    avatar.on('update', () => this.#showNearby(player));
    avatar.on('message', ({ from, data }) => {
      const text = textIn(data, 'say');
      if (!text) return;
      player.showSpeech(from, text);
      this.#addLine(textIn(avatar.neighbors.get(from)?.state, 'name') ?? from, text, '');
    });
    avatar.on('announcement', ({ data }) =>
      this.#addLine('Announcement', typeof data === 'string' ? data : JSON.stringify(data), 'announcement'),
    );
    avatar.on('drop', () => notify('Reconnecting…'));
    avatar.on('reconnect', () => notify(''));
    avatar.on('close', ({ code, reason }) => {
      this.#setPlayer(undefined);
      if (code !== 1000) notify(`You were disconnected: ${reason || code}`);
    });
    this.#setPlayer(player);
    this.#showNearby(player);
  }

  #setPlayer(player: Player | undefined): void {
    this.player = player;
    this.#camera.automatic = true;
    byId('join').hidden = player !== undefined;
    byId('playing').hidden = player === undefined;
    byId('chat').replaceChildren();
    (document.activeElement as HTMLElement | null)?.blur();
    notify('');
    this.showHint();
  }

  #say(): void {
    const { player } = this;
    const text = input('text').value.trim();
    if (!player || !text) return;
    input('text').value = '';
    player.avatar.send({ say: text }).then(
      () => {
        player.showSpeech(player.avatar.id, text);
        this.#addLine(player.name, text, 'own');
      },
      (error: Error) => {
        input('text').value ||= text;
        notify(error.message);
      },
    );
  }

  #addLine(speaker: string, text: string, className: string): void {
    const chat = byId('chat');
    const line = element('li', element('b', speaker.slice(0, MAX_NAME_CHARACTERS)), text.slice(0, MAX_LINE_CHARACTERS));
    chat.append(Object.assign(line, { className }));
    if (chat.childElementCount > MAX_CHAT_LINES) chat.firstElementChild?.remove();
    chat.scrollTop = chat.scrollHeight;
  }

  #showNearby(player: Player): void {
    const { neighbors } = player.avatar;
    const named = [...neighbors.values()]
      .filter(({ state }) => textIn(state, 'name'))
      .sort((a, b) => player.distanceTo(a) - player.distanceTo(b))
      .slice(0, MAX_NEARBY);
    setText(byId('sight'), `You see ${counted(neighbors.size, 'avatar')}`);
    byId('nearby').replaceChildren(
      ...named.map(({ state, x, y }) => {
        const name = element('bdi', (textIn(state, 'name') as string).slice(0, MAX_NAME_CHARACTERS));
        return element('li', name, ` at ${x.toFixed(1)}, ${y.toFixed(1)}`);
      }),
    );
  }
}
