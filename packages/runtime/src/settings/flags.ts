import { type Command, Option } from 'commander';
import { UsageError } from '../errors.ts';
import { flagNames } from './setting.ts';
import { integer, oneOf, type ValueKind } from './value-kinds.ts';

/** One declaration gives a flag's variable, default, validation and help. */
export interface Flag<Value = unknown> extends ValueKind<Value> {
  help: string;
  default?: Value;
}

export type Values<Flags extends Record<string, Flag>> = {
  [Key in keyof Flags]: Flags[Key] extends { default: unknown }
    ? NonNullable<ReturnType<Flags[Key]['parse']>>
    : ReturnType<Flags[Key]['parse']>;
};

/** The text of each flag on the command line, as commander collects it. */
export type GivenFlags = Record<string, string | boolean | undefined>;

export function between(min: number, max: number, form: 'whole number' | 'number' = 'whole number'): ValueKind<number> {
  if (form === 'whole number') return integer(min, max);
  return {
    placeholder: 'n',
    expected: `a number from ${min} to ${max}`,
    parse: (text) =>
      /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined,
  };
}

/** Shows the choices in the help. */
export function choice<const Choice extends string>(choices: readonly Choice[]): ValueKind<Choice> {
  return { ...oneOf(...choices), placeholder: choices.join('|') };
}

export function addFlags(command: Command, flags: Record<string, Flag>): void {
  for (const [key, flag] of Object.entries(flags)) {
    const { flag: name, variable } = flagNames(key);
    const fallback = flag.default === undefined ? '' : `default: ${flag.default}, `;
    const usage = flag.placeholder ? `${name} <${flag.placeholder}>` : name;
    command.addOption(new Option(usage, `${flag.help} (${fallback}env: ${variable})`));
  }
}

/** A flag beats a variable, which beats the default. An empty variable is unset. */
export function readFlags<Flags extends Record<string, Flag>>(flags: Flags, given: GivenFlags): Values<Flags> {
  const entries = Object.entries(flags).map(([key, flag]) => {
    const { flag: name, variable } = flagNames(key);
    const text = given[key]?.toString() ?? (process.env[variable] || undefined);
    if (text === undefined) return [key, flag.default];
    const value = flag.parse(text);
    if (value !== undefined) return [key, value];
    const source = given[key] === undefined ? `${variable} (${name})` : name;
    const shown = key === 'apiKey' ? '' : `, not ${JSON.stringify(text)}`;
    throw new UsageError(`${source} must be ${flag.expected}${shown}`);
  });
  return Object.fromEntries(entries);
}
