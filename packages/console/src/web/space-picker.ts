import { checkId, LIMITS } from '@kiwano/protocol';
import type { Api } from './api.ts';
import { byId, counted, element, onSubmit, setText } from './dom.ts';
import { notify } from './messages.ts';

const PAGE_SIZE = 50;

type Space = { name: string; avatars: number };
type Page = { spaces: Space[]; next?: string };

/** Names the space on the map, and lets the visitor choose another: by its name, or with the key from a list. */
export class SpacePicker {
  readonly #api: Api;
  readonly #onChoice: (name: string) => void;
  readonly #field = byId<HTMLInputElement>('space-field');
  /** The page to list: the names that begin with `prefix`, after the last of the page before. */
  #wanted: { prefix: string; after?: string } = { prefix: '' };
  #next: string | undefined;
  #asking = false;

  constructor(api: Api, onChoice: (name: string) => void) {
    this.#api = api;
    this.#onChoice = onChoice;
    api.onSpaceChange(() => {
      setText(byId('space-name'), api.space);
      this.showCount(undefined);
    });
    byId('space').addEventListener('click', () => this.#setOpen(byId('space').ariaExpanded !== 'true'));
    this.#field.addEventListener('input', () => void this.#list({ prefix: this.#field.value }));
    byId('spaces-next').addEventListener('click', () => void this.#list({ ...this.#wanted, after: this.#next }));
    onSubmit('space-form', () => this.#choose(this.#field.value));
  }

  showCount(avatars: number | undefined): void {
    setText(byId('space-count'), avatars === undefined ? '' : counted(avatars, 'avatar'));
  }

  close(): void {
    this.#setOpen(false);
  }

  #setOpen(open: boolean): void {
    byId('space').ariaExpanded = String(open);
    byId('spaces').hidden = !open;
    if (!open) return;
    this.#field.value = '';
    this.#show({ spaces: [] }, '');
    void this.#list({ prefix: '' });
  }

  #choose(name: string): void {
    const problem = checkId(name, LIMITS);
    if (problem) notify(`A space's name ${problem}.`);
    else {
      this.close();
      this.#onChoice(name);
    }
  }

  /** One request at a time, however fast the visitor types. */
  async #list(wanted: { prefix: string; after?: string }): Promise<void> {
    this.#wanted = wanted;
    if (this.#asking) return;
    if (!this.#api.key) return this.#show({ spaces: [] }, 'The list of spaces needs the API key.');
    this.#asking = true;
    const page = await this.#read(wanted.prefix, wanted.after).catch((error: Error) => error);
    this.#asking = false;
    if (wanted !== this.#wanted) await this.#list(this.#wanted);
    else if (page instanceof Error) this.#show({ spaces: [] }, `No list: ${page.message}`);
    else this.#show(page, page.spaces.length > 0 ? '' : 'No space with avatars or settings was found.');
  }

  /** The API lists in order of name, so the names with a prefix are the prefix itself and those that follow it. */
  async #read(prefix: string, after: string | undefined): Promise<Page> {
    if (prefix && checkId(prefix, LIMITS)) return { spaces: [] };
    const start = after ?? prefix;
    const [exact, page] = await Promise.all([
      prefix && after === undefined ? this.#api.get<Space>('v1/space', { name: prefix }) : undefined,
      this.#api.get<Page>('v1/spaces', { limit: String(PAGE_SIZE), ...(start && { after: start }) }),
    ]);
    const spaces = page.spaces.filter(({ name }) => name.startsWith(prefix));
    if (exact && isInUse(exact)) spaces.unshift(exact);
    return { spaces, next: page.next?.startsWith(prefix) ? page.next : undefined };
  }

  #show({ spaces, next }: Page, note: string): void {
    const rows = spaces.map(({ name, avatars }) => {
      const button = element('button', element('bdi', name), element('span', counted(avatars, 'avatar')));
      button.title = name;
      button.ariaCurrent = String(name === this.#api.space);
      button.addEventListener('click', () => this.#choose(name));
      return element('li', button);
    });
    this.#next = next;
    byId('spaces-list').replaceChildren(...rows);
    byId('spaces-list').scrollTop = 0;
    byId('spaces-next').hidden = next === undefined;
    setText(byId('spaces-note'), note);
  }
}

/** `GET /v1/space` answers for any name. All that it adds to the name and the count is settings. */
function isInUse({ name: _, avatars, ...settings }: Space): boolean {
  return avatars > 0 || Object.keys(settings).length > 0;
}
