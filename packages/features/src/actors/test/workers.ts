import { until } from '../../../../../test/support/role-fleet.ts';

/** What a worker's process has logged with this message. */
export const logged = (worker, message) =>
  worker.stderr
    .split('\n')
    .slice(0, -1)
    .flatMap((line) => (line.includes(`"msg":"${message}`) ? JSON.parse(line) : []));

/** The last line of a run: its step, count of actors and digest. */
export async function endOf(worker, limitMs?) {
  await until(() => logged(worker, 'finished').length === 0 && `not finished: ${worker.stderr.slice(-2000)}`, limitMs);
  const [{ step, actors, digest }] = logged(worker, 'finished');
  return { step, actors, digest };
}
