import type { ProxyReport } from '@kiwano/registry/pure';

/** The accepting proxy with the fewest avatars or sockets, counting clients on their way to it. The first wins a tie. */
export function chooseProxy<Candidate extends ProxyReport & { expected: number }>(
  candidates: readonly Candidate[],
): Candidate | undefined {
  const load = ({ connections, avatars = 0, expected }: Candidate): number => Math.max(connections, avatars) + expected;
  let best: Candidate | undefined;
  for (const candidate of candidates) {
    if (candidate.accepting && (!best || load(candidate) < load(best))) best = candidate;
  }
  return best;
}
