import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Client, devFleet } from '../../../../../test/support/client.ts';

/** A fleet with these rules, whose clients take the proxies and the codecs in turn. */
export async function ruledWorld(rules, settings = {}) {
  const fleet = await devFleet({ rules, ...settings });
  let joined = 0;
  const join = (id, fields = {}) => {
    const turn = joined++;
    return Client.join(fleet.proxies[turn % 2], turn % 2 ? 'binary' : 'json', {
      id,
      x: turn,
      y: turn * turn,
      ...fields,
    });
  };
  /** The answer to a join that is not welcomed. */
  const tryJoin = async (id, fields = {}) =>
    (await Client.open(fleet.proxies[0])).request({ type: 'join', id, x: 0, y: -5, ...fields });
  return { ...fleet, join, tryJoin };
}

export const call = (client, name, data?) => client.request({ type: 'call', name, data });

/** A folder for one test. It returns a function that writes a file there, and gives its path. */
export function folder() {
  const root = mkdtempSync(join(tmpdir(), 'kiwano-rules-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return (name, text) => {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  };
}
