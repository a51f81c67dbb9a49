import { type RoleProcess, until } from './role-fleet.ts';

/** The environment of a role whose memory is to be asked for. */
export const REPORTS_MEMORY = { NODE_OPTIONS: `--expose-gc --import=${new URL('report-memory.js', import.meta.url)}` };

/** In bytes. `retained` is the heap and all buffers after a full collection. */
export async function memoryOf(role: RoleProcess): Promise<{ retained: number; rss: number }> {
  const from = role.stderr.length;
  const answer = () => /\{"retained".*\}/.exec(role.stderr.slice(from))?.[0];
  role.child.kill('SIGUSR2');
  await until(() => !answer() && 'a role does not report its memory');
  return JSON.parse(answer());
}
