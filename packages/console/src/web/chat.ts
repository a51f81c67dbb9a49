import { publicPosition } from '@kiwano/protocol';
import type { Api } from './api.ts';
import type { Camera } from './camera.ts';
import { byId, element, onSubmit } from './dom.ts';
import { notify } from './messages.ts';
import { type Player, textIn } from './player.ts';
import { distance } from './surface.ts';

const MAX_LINES = 200;
/** A reader who is this near the newest line follows the chat. */
const FOLLOW_PIXELS = 4;
const MAX_LINE_CHARACTERS = 300;
export const MAX_NAME_CHARACTERS = 24;

/** The claim is only read to offer its groups. It is the proxy that checks it. */
function groupsIn(token: string): string[] {
  try {
    const bytes = Uint8Array.from(atob(token.split('.')[1].replaceAll('-', '+').replaceAll('_', '/')), (byte) =>
      byte.charCodeAt(0),
    );
    return JSON.parse(new TextDecoder().decode(bytes)).groups.map(String);
  } catch {
    return [];
  }
}

/** What a player says and hears: in its view, in its groups, and with the key at a place. */
export class Chat {
  readonly #api: Api;
  readonly #camera: Camera;
  readonly #audience = byId<HTMLSelectElement>('audience');
  #player: Player | undefined;

  constructor(api: Api, camera: Camera) {
    this.#api = api;
    this.#camera = camera;
    onSubmit('say', () => void this.#say());
  }

  open(player: Player, token: string): void {
    const { avatar } = player;
    this.#player = player;
    byId('chat').replaceChildren();
    this.#audience.replaceChildren(
      new Option('To those you see', 'view'),
      ...groupsIn(token).map((group) => new Option(`To the group ${group}`, `group:${group}`)),
    );
    this.updateAudiences();
    avatar.on('message', ({ from, data, group }) => {
      const text = textIn(data, 'say');
      if (text) this.#hear(from, textIn(avatar.neighbors.get(from)?.state, 'name') ?? from, text, group, '');
    });
    avatar.on('announcement', ({ data }) =>
      this.#addLine('Announcement', typeof data === 'string' ? data : JSON.stringify(data), 'announcement'),
    );
  }

  /** Announcing needs the key, which can come and go during a visit. */
  updateAudiences(): void {
    const option = this.#audience.querySelector('[value=place]');
    if (!this.#api.key || !this.#player) option?.remove();
    else if (!option) this.#audience.append(new Option('Announce in the circle', 'place'));
    this.#audience.hidden = this.#audience.length === 1;
  }

  /** In pixels, of the place round the middle of the stage that is about to be addressed. */
  get placeRadius(): number | undefined {
    const [left, top, right, bottom] = this.#camera.stage;
    return this.#audience.value === 'place' ? Math.min(right - left, bottom - top) / 3 : undefined;
  }

  async #say(): Promise<void> {
    const field = byId<HTMLInputElement>('text');
    const [player, text] = [this.#player, field.value.trim()];
    if (!player || !text) return;
    if (!player.avatar.connected) return notify('Not sent. Send it again when the connection is back.');
    field.value = '';
    byId('chat-scroller').scrollTop = 0;
    const group = /^group:(.*)$/s.exec(this.#audience.value)?.[1];
    try {
      if (this.placeRadius) return await this.#announce(text, this.placeRadius);
      await player.avatar.send({ say: text }, { group });
      this.#hear(player.avatar.id, player.name, text, group, 'own');
    } catch (error) {
      field.value = `${text} ${field.value}`.trim();
      notify(`Sending failed: ${(error as Error).message}`);
    }
  }

  async #announce(data: string, pixels: number): Promise<void> {
    const camera = this.#camera;
    const { at, center, surface } = camera;
    const radius = distance(surface, at, camera.toWorld({ x: center.x + pixels, y: center.y }));
    await this.#api.request('v1/announce', 'POST', {
      data,
      space: this.#api.space,
      place: { ...publicPosition(at, surface.geometry), radius },
    });
  }

  #hear(id: string, name: string, text: string, group: string | undefined, className: string): void {
    if (group === undefined) this.#player?.showSpeech(id, text);
    this.#addLine(name, text, className, group);
  }

  #addLine(speaker: string, text: string, className: string, group?: string): void {
    const [chat, scroller] = [byId('chat'), byId('chat-scroller')];
    const line = element('li', element('b', speaker.slice(0, MAX_NAME_CHARACTERS)), text.slice(0, MAX_LINE_CHARACTERS));
    if (group !== undefined) line.prepend(element('bdi', group));
    const { scrollTop, scrollHeight } = scroller;
    chat.append(Object.assign(line, { className }));
    // `scrollTop` counts from the newest line, and is negative above it.
    if (scrollTop < -FOLLOW_PIXELS) scroller.scrollTop = scrollTop - (scroller.scrollHeight - scrollHeight);
    if (chat.childElementCount > MAX_LINES) chat.firstElementChild?.remove();
  }
}
