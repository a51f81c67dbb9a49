// How `call` gets its types from `typeof rules`. They go by shape alone, so the SDK needs nothing of the server.

/** The `calls` of the rules. Without rules, any name takes any data. */
export type CallsOf<Rules> = unknown extends Rules
  ? Record<string, unknown>
  : Rules extends { calls?: infer Calls }
    ? NonNullable<Calls>
    : Record<never, never>;

/** The arguments of `call` after the name. */
export type CallData<Call> = Call extends (avatar: never, data: infer Data, world: never) => unknown
  ? undefined extends Data
    ? [data?: Data]
    : [data: Data]
  : [data?: unknown];

export type CallResult<Call> = Call extends (...args: never[]) => infer Result ? Awaited<Result> : unknown;
