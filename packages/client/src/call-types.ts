// How the SDK gets types from `typeof rules`. They go by shape alone, so it needs nothing of the server.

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

/** The type of one of the server's fields, as the hooks see it on their avatar. */
export type FieldOf<Rules, Name extends 'trusted' | 'private'> = [SeenBy<Rules, Name>] extends [never]
  ? unknown
  : SeenBy<Rules, Name>;

type SeenBy<Rules, Name extends string> = FieldOfHook<Values<Rules> | Values<Values<Rules>>, Name>;
type Values<Group> = Group extends object ? Group[keyof Group] : never;
type FieldOfHook<Hook, Name extends string> = Hook extends (avatar: infer Avatar, ...rest: never[]) => unknown
  ? Avatar extends Record<Name, infer Type>
    ? Type
    : never
  : never;
