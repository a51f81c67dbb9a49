import { isJsonObject } from '@kiwano/protocol';

export const SINGLE_HOOKS = ['join', 'travel', 'move', 'state', 'send', 'object', 'input', 'leave'] as const;
export const NAMED_HOOKS = ['calls', 'asks'] as const;

export type SingleHook = (typeof SINGLE_HOOKS)[number];
export type NamedHooks = (typeof NAMED_HOOKS)[number];

/** The game's code. Nothing is assumed of what it returns. */
export type Hook = (...values: unknown[]) => unknown;

/** The hooks of a game's rules by name, such as `move` or `calls.shoot`. */
export type Hooks = ReadonlyMap<SingleHook | `${NamedHooks}.${string}`, Hook>;

const isOneOf = <Name extends string>(names: readonly Name[], name: string): name is Name =>
  names.includes(name as Name);

function boundHook(owner: object, name: string, value: unknown): Hook {
  if (typeof value !== 'function') throw new Error(`${name} must be a function`);
  return value.bind(owner);
}

/** Throws a message that says what is wrong with them. A misspelled hook would otherwise let everything pass. */
export function hooksOf(rules: unknown): Hooks {
  // A class's methods are not its instance's own, and a promise has none.
  const prototype = isJsonObject(rules) ? Object.getPrototypeOf(rules) : undefined;
  if (prototype === undefined || (prototype && Object.getPrototypeOf(prototype)))
    throw new Error('the default export must be a plain object of hooks');

  const hooks = new Map<SingleHook | `${NamedHooks}.${string}`, Hook>();
  for (const [key, value] of Object.entries(rules as object)) {
    if (value === undefined) continue;
    if (isOneOf(SINGLE_HOOKS, key)) hooks.set(key, boundHook(rules as object, key, value));
    else if (!isOneOf(NAMED_HOOKS, key))
      throw new Error(`${key} is not a hook: the rules may have ${[...SINGLE_HOOKS, ...NAMED_HOOKS].join(', ')}`);
    else if (!isJsonObject(value)) throw new Error(`${key} must be an object of functions`);
    else
      for (const [name, hook] of Object.entries(value))
        hooks.set(`${key}.${name}`, boundHook(value, `${key}.${name}`, hook));
  }
  return hooks;
}
