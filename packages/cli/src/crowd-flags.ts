import { UsageError } from '@kiwano/runtime';
import { type Command, Option } from 'commander';

/** One declaration gives a flag's variable, default, validation and help. */
export interface Flag<Value = unknown> {
  /** Follows the flag in the help. A switch has none. */
  placeholder?: string;
  /** Completes "must be …". */
  expected: string;
  /** Gives undefined for text that it does not accept. */
  parse(text: string): Value | undefined;
  help: string;
  default?: Value;
}

type Kind<Value> = Omit<Flag<Value>, 'help' | 'default'>;

export type Values<Flags extends Record<string, Flag>> = {
  [Key in keyof Flags]: Flags[Key] extends { default: unknown }
    ? NonNullable<ReturnType<Flags[Key]['parse']>>
    : ReturnType<Flags[Key]['parse']>;
};

/** The text of each flag on the command line, as commander collects it. */
export type GivenFlags = Record<string, string | boolean | undefined>;

export function between(min: number, max: number, form: 'whole number' | 'number' = 'whole number'): Kind<number> {
  const pattern = form === 'number' ? /^(\d+\.?\d*|\.\d+)$/ : /^\d+$/;
  return {
    placeholder: 'n',
    expected: `a ${form} from ${min} to ${max}`,
    parse: (text) => (pattern.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined),
  };
}

export function choice<const Choice extends string>(choices: readonly Choice[]): Kind<Choice> {
  return {
    placeholder: choices.join('|'),
    expected: new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(choices),
    parse: (text) => choices.find((candidate) => candidate === text),
  };
}

export function matching(placeholder: string, expected: string, accepts: (text: string) => boolean): Kind<string> {
  return { placeholder, expected, parse: (text) => (accepts(text) ? text : undefined) };
}

export const SWITCH: Kind<boolean> = {
  expected: 'true or false',
  parse: (text) => (/^(true|1)$/i.test(text) ? true : /^(false|0)$/i.test(text) ? false : undefined),
};

function namesOf(key: string): { name: string; variable: string } {
  const words = key.split(/(?=[A-Z])/);
  return { name: `--${words.join('-').toLowerCase()}`, variable: `KIWANO_${words.join('_').toUpperCase()}` };
}

export function addFlags(command: Command, flags: Record<string, Flag>): void {
  for (const [key, flag] of Object.entries(flags)) {
    const { name, variable } = namesOf(key);
    const fallback = flag.default === undefined ? '' : `default: ${flag.default}, `;
    const usage = flag.placeholder ? `${name} <${flag.placeholder}>` : name;
    command.addOption(new Option(usage, `${flag.help} (${fallback}env: ${variable})`));
  }
}

/** A flag beats a variable, which beats the default. An empty variable is unset. */
export function readFlags<Flags extends Record<string, Flag>>(flags: Flags, given: GivenFlags): Values<Flags> {
  const entries = Object.entries(flags).map(([key, flag]) => {
    const { name, variable } = namesOf(key);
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
