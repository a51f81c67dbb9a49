import { isIP, isIPv6 } from 'node:net';

/** How the text of a flag or variable becomes a value. */
export interface ValueKind<Value> {
  /** Follows the flag in the help. A switch has none. */
  placeholder?: string;
  /** Completes "must be …". */
  expected: string;
  /** Gives undefined for text that it does not accept. */
  parse(text: string): Value | undefined;
}

export function integer(min: number, max: number): ValueKind<number> {
  return {
    placeholder: 'n',
    expected: `a whole number from ${min} to ${max}`,
    parse: (text) => (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined),
  };
}

/** A number above zero, with or without a fraction. */
export function positive(max: number): ValueKind<number> {
  return {
    placeholder: 'n',
    expected: `a number above 0 and at most ${max}`,
    parse: (text) => (/^\d*\.?\d+$/.test(text) && Number(text) > 0 && Number(text) <= max ? Number(text) : undefined),
  };
}

export function oneOf<const Choice extends string>(...choices: Choice[]): ValueKind<Choice> {
  return {
    placeholder: 'name',
    // Loading the locale would add to every start.
    get expected(): string {
      return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(choices);
    },
    parse: (text) => choices.find((choice) => choice === text),
  };
}

export function text(placeholder: string, expected: string, accepts: (text: string) => boolean): ValueKind<string> {
  return { placeholder, expected, parse: (given) => (accepts(given) ? given : undefined) };
}

export const toggle: ValueKind<boolean> = {
  expected: 'true or false',
  parse: (given) => (/^(true|1)$/i.test(given) ? true : /^(false|0)$/i.test(given) ? false : undefined),
};

export function isHost(given: string): boolean {
  return isIP(given) !== 0 || /^\w[\w.-]*$/.test(given);
}

export function isHostPort(given: string): boolean {
  return /^(\w[\w.-]*|\[[\da-f:.]+\]):[1-9]\d*$/i.test(given) && URL.canParse(`ws://${given}`);
}

/** Kubernetes cannot add the brackets to `$(POD_IP):7400`, so an IPv6 address may come without them. */
export const advertised: ValueKind<string> = {
  placeholder: 'address',
  expected: 'host:port, or a ws:// or wss:// URL',
  parse(given: string): string | undefined {
    const address = given.replace(/^(.+)(:\d+)$/, (whole, host, port) => (isIPv6(host) ? `[${host}]${port}` : whole));
    return isHostPort(address) || isWebSocketUrl(address) ? address : undefined;
  },
};

function isWebSocketUrl(given: string): boolean {
  return /^wss?:\/\/[^\s#]+$/.test(given) && URL.canParse(given);
}

export function isRedisUrl(given: string): boolean {
  if (!/^rediss?:\/\//.test(given)) return false;
  try {
    const { hostname, pathname, username, password } = new URL(given);
    // The Redis client decodes these, and would throw on a stray percent sign.
    decodeURIComponent(`${username}:${password}`);
    return hostname !== '' && /^\/?\d*$/.test(pathname);
  } catch {
    return false;
  }
}

export function isLoopback(host: string): boolean {
  return isIP(host) === 0 ? host.toLowerCase() === 'localhost' : /^(::ffff:)?127\.|^[0:]+:0*1$/i.test(host);
}

/** A secret that came from a file often ends in a line break, which is no part of it. */
export const secretText: ValueKind<string> = {
  placeholder: 'secret',
  expected: 'text that is not blank',
  parse: (given) => (given.trim() === '' ? undefined : given.replace(/^\ufeff|[\r\n]+$/g, '')),
};

export const filePath: ValueKind<string> = {
  placeholder: 'file',
  expected: 'the path of a file',
  parse: (given) => (given === '' || /-----BEGIN|\n/.test(given) ? undefined : given),
};
