import type { Frame, ShardFigures } from '../feed.ts';
import type { Api } from './api.ts';
import { byId, counted, element, setText, tinted } from './dom.ts';
import { notify } from './messages.ts';
import { type Palette, shortName } from './palette.ts';
import type { FeedStatus } from './watch.ts';

const STATUS_TEXT: Record<FeedStatus, string> = { live: 'Live', lost: 'Reconnecting', locked: 'Own view only' };

/** The counts, a row for each shard, and the buttons of `kiwano dev`. */
export class FleetPanel {
  readonly #api: Api;
  readonly #palette: Palette;
  /** Kept from frame to frame, or a button would be replaced in the middle of a click. */
  readonly #rows = new Map<string, { row: HTMLElement; share: HTMLElement }>();
  /** Of the last frames. One alone can miss those who are between two shards. */
  #totals: number[] = [];

  constructor(api: Api, palette: Palette) {
    this.#api = api;
    this.#palette = palette;
    for (const button of Array.from(byId('controls').querySelectorAll('button')))
      this.#wire(button, 'POST', button.dataset.post as string);
  }

  showStatus(status: FeedStatus, spectating: boolean): void {
    setText(byId('status'), spectating ? 'Spectating' : STATUS_TEXT[status]);
    byId('status').className = status;
    byId('unlock').hidden = status !== 'locked';
    if (status !== 'lost') byId('figures').hidden = status === 'locked';
  }

  show({ shards, zones, proxies, controls }: Frame): void {
    this.#totals = [...this.#totals.slice(-2), shards.reduce((sum, { hosted }) => sum + hosted, 0)];
    const total = Math.max(...this.#totals);
    const sampled = zones.some((zone) => zone.dots.length < zone.hosted);
    setText(byId('total'), total.toLocaleString('en'));
    setText(byId('total-unit'), sampled ? 'avatars, sampled' : total === 1 ? 'avatar' : 'avatars');
    setText(byId('members'), `${counted(shards.length, 'shard')} · ${counted(proxies, 'proxy', 'proxies')}`);
    byId('controls').hidden = !controls;
    for (const [id, { row, share }] of this.#rows) {
      if (shards.some((shard) => shard.id === id)) continue;
      row.remove();
      share.remove();
      this.#rows.delete(id);
    }
    for (const shard of shards) this.#showShard(shard, controls);
  }

  #showShard({ id, status, hosted, busy }: ShardFigures, controls: boolean): void {
    const { row, share } = this.#rows.get(id) ?? this.#addRow(id, controls);
    const part = (selector: string): HTMLElement => row.querySelector(selector) as HTMLElement;
    const percent = `${Math.round(100 * busy)}%`;
    row.classList.toggle('idle', hosted === 0);
    setText(part('.hosted'), status === 'draining' ? status : hosted === 0 ? 'idle' : hosted.toLocaleString('en'));
    setText(part('.busy'), percent);
    part('.bar i').style.width = percent;
    share.style.flexGrow = String(hosted);
    share.hidden = hosted === 0;
  }

  #addRow(id: string, controls: boolean): { row: HTMLElement; share: HTMLElement } {
    const color = this.#palette.colorOf(id);
    const row = byId<HTMLTemplateElement>('shard-row').content.firstElementChild?.cloneNode(true) as HTMLElement;
    const added = { row: tinted(row, color), share: tinted(element('i'), color) };
    Object.assign(row.firstElementChild as HTMLElement, { textContent: shortName(id), title: id });
    const kill = row.lastElementChild as HTMLButtonElement;
    kill.title = kill.ariaLabel = `Kill shard ${shortName(id)}`;
    if (controls) this.#wire(kill, 'DELETE', `dev/shards/${encodeURIComponent(id)}`);
    else kill.remove();
    byId('shards').append(row);
    byId('shares').append(added.share);
    this.#rows.set(id, added);
    return added;
  }

  #wire(button: HTMLButtonElement, method: string, path: string): void {
    button.addEventListener('click', async () => {
      button.disabled = true;
      await this.#api.request(path, method).catch((error: Error) => notify(error.message));
      button.disabled = false;
    });
  }
}
