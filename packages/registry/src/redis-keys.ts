/** Names are quoted as JSON, so that no text, however odd, can pass for a separator or for another name. */
export function keyIn(world: string, kind: string, name?: string): string {
  const prefix = `kiwano:${JSON.stringify(world)}:${kind}`;
  return name === undefined ? prefix : `${prefix}:${JSON.stringify(name)}`;
}

const PREFIX = 'kiwano:';

/**
 * Names a world's keys. A script may use only keys of one tag, which Redis Cluster keeps in one slot. On one Redis the
 * tag is left out, so `kind` and `name` alone must tell keys apart there.
 */
export class RedisKeys {
  readonly #world: string;
  readonly #cluster: boolean;

  constructor({ world, cluster }: { world: string; cluster?: object }) {
    this.#world = world;
    this.#cluster = cluster !== undefined;
  }

  /** Any text is a tag. It comes first in the key, since only the first pair of braces counts. */
  key(tag: string, kind: string, name?: string): string {
    const key = keyIn(this.#world, kind, name);
    if (!this.#cluster) return key;
    return `${PREFIX}{${JSON.stringify(tag).replaceAll('}', '\\u007d')}}:${key.slice(PREFIX.length)}`;
  }

  /** Into how many parts to split data that a cluster should spread. On one Redis it stays whole. */
  parts(onCluster: number): number {
    return this.#cluster ? onCluster : 1;
  }
}
