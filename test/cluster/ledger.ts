import type { Avatar } from '@kiwano/client';
import { expect } from 'vitest';
import type { Findings } from './findings.ts';

/** After these a write may or may not have happened. */
const IN_DOUBT = ['unavailable', 'closed', 'timeout'];

/** The last acknowledged write of each object. It outlasts the crowds, so an object goes through every scenario. */
export class Ledger {
  readonly #entries = new Map<string, { id: string; space?: string; version: number; state: number }>();
  readonly #doubted = new Set<string>();
  #writes = 0;

  /** Each write names the version before it, so the store itself says if it has lost that one. */
  async write(avatar: Avatar, id: string, findings: Findings) {
    const version = this.#entries.get(id)?.version ?? 0;
    const state = ++this.#writes;
    const entry = { id, space: avatar.space, state };
    try {
      this.#entries.set(id, { ...entry, version: await avatar.putObject({ id, x: 0, y: 0, state, version }) });
      this.#doubted.delete(id);
    } catch (error) {
      if (IN_DOUBT.includes(error.code)) this.#doubted.add(id);
      if (error.code !== 'conflict') throw error;
      if (!(this.#doubted.has(id) && error.version > version))
        findings.add('fault', avatar.id, `was told that ${id} has version ${version}, but it has ${error.version}`);
      this.#entries.set(id, { ...entry, version: error.version });
      await this.write(avatar, id, findings);
    }
  }

  /** Every object is stored as it was acknowledged, and each of `avatars` sees just those of its space. */
  async check(server, avatars: Avatar[]) {
    const entries = [...this.#entries.values()];
    expect(entries.length).toBeGreaterThan(0);
    for (const { space = 'default', ...entry } of entries) {
      const query = space === 'default' ? { id: entry.id } : { id: entry.id, space };
      expect(await server.get('object', query)).toMatchObject({ status: 200, ...entry });
    }
    const listed = (objects) => objects.map(({ id, version, state }) => `${id} ${version} ${state}`).sort();
    for (const { id, space = 'default', objects } of avatars) {
      const expected = listed(entries.filter((entry) => (entry.space ?? 'default') === space));
      await expect.poll(() => listed([...objects.values()]), { timeout: 5000, message: id }).toEqual(expected);
    }
  }
}
