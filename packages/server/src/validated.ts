import { Refusal } from './refusal.ts';
import type { Avatar, World } from './rules-types.ts';

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Outcome<Output> = { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** What is needed here of a Standard Schema (standardschema.dev), such as one of Zod, Valibot or ArkType. */
export interface StandardSchema<Input, Output> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Outcome<Output> | Promise<Outcome<Output>>;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

function describe({ message, path = [] }: Issue): string {
  const keys = path.map((step) => String(typeof step === 'object' ? step.key : step));
  return `${['data', ...keys].join('.')}: ${message}`;
}

/**
 * Wraps a call, an ask or `input`, so that it runs only with data that fits the schema, and gets the schema's output.
 * Other data is refused with the first issue. It adds no wait unless the schema is async.
 */
export function validated<Input, Output, Result, TheAvatar = Avatar, TheWorld = World>(
  schema: StandardSchema<Input, Output>,
  hook: (avatar: TheAvatar, data: Output, world: TheWorld) => Result,
): (avatar: TheAvatar, data: Input, world: TheWorld) => Result | Promise<Awaited<Result>> {
  if (typeof schema?.['~standard']?.validate !== 'function' || typeof hook !== 'function')
    throw new TypeError('validated takes a Standard Schema and a function');
  return (avatar, data, world) => {
    const run = (outcome: Outcome<Output>): Result => {
      if (outcome.issues) throw new Refusal(describe(outcome.issues[0] ?? { message: 'is not valid' }));
      return hook(avatar, outcome.value, world);
    };
    const outcome = schema['~standard'].validate(data);
    return outcome instanceof Promise ? (outcome.then(run) as Promise<Awaited<Result>>) : run(outcome);
  };
}
