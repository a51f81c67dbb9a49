import { spawnSync } from 'node:child_process';
import { unwatchFile, watchFile } from 'node:fs';
import { access } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Hooks, hooksOf } from '../proxy/rules.ts';

/** Polling also sees a save that replaces the file, as many editors make, and works in a mounted folder. */
const POLL_MS = 150;
/** Follows the path in the cache key of a file that `tsImport` has required. */
const TSX_MARK = '?namespace=';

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
    try {
      const { default: exported } = await tsImport(url, { parentURL: url, onImport: (file) => this.#note(file) });
      // Outside a package of the type `module`, the file is run as CommonJS.
      return hooksOf(exported?.__esModule ? exported.default : exported);
    } catch (error) {
      throw error instanceof SyntaxError ? this.#withPlace(error) : error;
    } finally {
      // `onImport` does not hear of what CommonJS requires.
      for (const key of Object.keys(createRequire(url).cache))
        if (key.includes(TSX_MARK)) this.#note(pathToFileURL(key.slice(0, key.indexOf(TSX_MARK))).href);
    }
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

  /** Node says where a JavaScript module is malformed only when that ends a process. */
  #withPlace(error: SyntaxError): Error {
    for (const file of this.#files) {
      if (!/\.m?js$/.test(file)) continue;
      const [place] = spawnSync(process.execPath, ['--check', file], { encoding: 'utf8' }).stderr.split('\n');
      if (place.includes(file)) return new SyntaxError(`${place}: ${error.message}`, { cause: error });
    }
    return error;
  }

  #note(url: string): void {
    if (!url.startsWith('file:') || url.includes('/node_modules/')) return;
    const file = fileURLToPath(url);
    if (this.#onChange && !this.#files.has(file)) watchFile(file, { interval: POLL_MS }, this.#onChange);
    this.#files.add(file);
  }
}
