import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { env, ROOT, run } from './install.ts';

/** The blocks of code of a page, in order. */
export function blocksOf(page: string) {
  const text = readFileSync(join(ROOT, page), 'utf8');
  return Array.from(text.matchAll(/^```(\w+)\n([\s\S]*?)^```$/gm), ([, language, code]) => ({ language, code }));
}

/** Follows a page block by block, in an empty folder. Its shell keeps its folder and variables, as a terminal does. */
export class Reader {
  readonly blocks;
  folder: string;
  readonly #shellState: string;

  constructor(blocks, scratch: string) {
    this.blocks = blocks;
    this.folder = join(scratch, 'empty');
    this.#shellState = join(scratch, 'shell-state');
    mkdirSync(this.folder);
  }

  static async open(blocks, scratch: string) {
    // npx keeps what it installs in npm's cache. This cache shares the downloads, and goes with the test.
    const cache = join(scratch, 'npm-cache');
    const downloads = join((await run(scratch, 'npm', 'config', 'get', 'cache')).trim(), '_cacache');
    mkdirSync(cache);
    symlinkSync(realpathSync(downloads), join(cache, '_cacache'));
    const settings = { cache, prefer_offline: true, audit: false, fund: false, update_notifier: false };
    const exports = Object.entries(settings).map(([name, value]) => `export npm_config_${name}='${value}'\n`);
    const reader = new Reader(blocks, scratch);
    writeFileSync(reader.#shellState, `${exports.join('')}export KUBECONFIG=/dev/null\n`);
    return reader;
  }

  /** The next block, which must hold this text. */
  take(text: string) {
    const block = this.blocks.shift();
    expect(block.code).toContain(text);
    return block;
  }

  /** Resolves to what a command prints. */
  async follow(text: string, adapt = (code) => code) {
    const { language, code } = this.take(text);
    if (language === 'sh') return this.shell(adapt(code));
    if (language === 'diff') this.#change(code);
    else writeFileSync(join(this.folder, /^(?:\/\/|#) (\S+)\n/.exec(code)[1]), code);
    return '';
  }

  async shell(code: string) {
    const script = `set -e; . "$0"\n${code}\nexport -p > "$0"; pwd > "$0.folder"`;
    const output = await run(this.folder, 'bash', '-c', script, this.#shellState);
    this.folder = readFileSync(`${this.#shellState}.folder`, 'utf8').trim();
    return output;
  }

  /** Runs the next block until `interrupt`, which is Ctrl-C. */
  start(text: string) {
    const args = ['-c', `. "$0"\n${this.take(text).code}`, this.#shellState];
    const child = spawn('bash', args, { cwd: this.folder, env, detached: true });
    let output = '';
    let running = true;
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    // It comes only when every process that has the pipes has ended.
    const closed = once(child, 'close').then(() => (running = false));
    const signal = (name) => running && process.kill(-child.pid, name) && closed;
    onTestFinished(() => signal('SIGKILL'));
    return { output: () => stripVTControlCharacters(output), interrupt: () => signal('SIGINT') };
  }

  #change(diff: string) {
    const [, name, hunks] = /^--- (\S+)\n([\s\S]*)$/.exec(diff);
    let text = readFileSync(join(this.folder, name), 'utf8');
    for (const hunk of hunks.split('@@\n')) {
      const without = (mark) => hunk.replace(new RegExp(`^[${mark}].*\n`, 'gm'), '').replace(/^./gm, '');
      const parts = text.split(without('+'));
      expect(parts, `one place in ${name} for\n${hunk}`).toHaveLength(2);
      text = parts.join(without('-'));
    }
    writeFileSync(join(this.folder, name), text);
  }
}
