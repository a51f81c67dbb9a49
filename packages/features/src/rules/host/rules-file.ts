import { unwatchFile, watchFile } from 'node:fs';
import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Hooks, hooksOf } from '../proxy/rules.ts';

/** Polling also sees a save that replaces the file, as many editors make, and works in a mounted folder. */
const POLL_MS = 150;

/** The module of `--rules`, and the game's own files that it imports. */
export class RulesFile {
  readonly #path: string;
  readonly #files = new Set<string>();
  #onChange: (() => void) | undefined;

  constructor(path: string) {
    this.#path = resolve(path);
    this.#files.add(this.#path);
  }

  /** Each call reads and runs the files anew. */
  async load(): Promise<Hooks> {
    await access(this.#path).catch(() => {
      throw new Error('there is no such file');
    });
    // Its cache is on disk, which a container may not be allowed to write.
    process.env.TSX_DISABLE_CACHE = '1';
    const { tsImport } = await import('tsx/esm/api');
    const url = pathToFileURL(this.#path).href;
    const { default: exported } = await tsImport(url, { parentURL: url, onImport: (file) => this.#note(file) });
    // Outside a package of the type `module`, the file is run as CommonJS.
    return hooksOf(exported?.__esModule ? exported.default : exported);
  }

  /** Whether an error was made by the game's code. */
  raised(error: unknown): boolean {
    const stack = String((error as Error | undefined)?.stack);
    return [...this.#files].some((file) => stack.includes(file) || stack.includes(pathToFileURL(file).href));
  }

  watch(onChange: () => void): void {
    this.#onChange = onChange;
    for (const file of this.#files) watchFile(file, { interval: POLL_MS }, onChange);
  }

  close(): void {
    if (this.#onChange) for (const file of this.#files) unwatchFile(file, this.#onChange);
    this.#onChange = undefined;
  }

  #note(url: string): void {
    if (!url.startsWith('file:') || url.includes('/node_modules/')) return;
    const file = fileURLToPath(url);
    if (this.#onChange && !this.#files.has(file)) watchFile(file, { interval: POLL_MS }, this.#onChange);
    this.#files.add(file);
  }
}
