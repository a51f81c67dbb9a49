/** One write as its client saw it, with all its tries. It has no `answer` if its outcome was never known. */
export interface Operation {
  /** What a put writes, which no other does. Undefined for a delete. */
  token: number | undefined;
  expects: number;
  startMs: number;
  endMs: number;
  answer?: { written: boolean; version: number | undefined };
}

interface Register {
  token: number | undefined;
  /** 0 if there is no object, and NaN if no client has learned it. */
  version: number;
  highest: number;
}

/**
 * Whether some order of one object's writes, each between its start and its end, explains every answer and leaves `last`.
 * It knows only what clients saw: `versions` has the version of each token that was acknowledged or shown.
 */
export function isLinearizable(history: Operation[], versions: Map<number, number>, last: number | undefined) {
  // Objects in different partitions can have the same version.
  const known = new Set([0, ...history.map(({ token }) => versions.get(token))]);
  const succeeds = ({ expects, token }: Operation, { version }: Register) =>
    expects === version && (token !== undefined || version !== 0);
  const explainsConflict = (operation: Operation, register: Register) => {
    const told = operation.answer.version;
    const agrees =
      told === undefined || told === register.version || (Number.isNaN(register.version) && !known.has(told));
    return agrees && !succeeds(operation, register);
  };
  const tried = new Set<string>();

  const search = (left: Operation[], register: Register): boolean => {
    const horizonMs = Math.min(...left.map(({ endMs }) => endMs));
    const due = left.filter(({ startMs }) => startMs <= horizonMs);
    // A conflict changes nothing, so it loses nothing by going as early as it can.
    const settled = due.filter((each) => each.answer?.written === false && explainsConflict(each, register));
    if (settled.length > 0)
      return search(
        left.filter((each) => !settled.includes(each)),
        register,
      );
    if (left.every(({ answer }) => !answer) && register.token === last) return true;
    const key = `${register.token} ${left.map((each) => history.indexOf(each))}`;
    if (tried.has(key)) return false;
    tried.add(key);
    return due.some((operation) => {
      const { token, answer } = operation;
      const version = answer?.version ?? versions.get(token) ?? Number.NaN;
      if (answer?.written === false || !succeeds(operation, register) || version <= register.highest) return false;
      const next = { token, version: token === undefined ? 0 : version, highest: version || register.highest };
      return search(
        left.filter((each) => each !== operation),
        next,
      );
    });
  };
  return search(history, { token: undefined, version: 0, highest: 0 });
}
