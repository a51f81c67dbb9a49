import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { findProgram, freePort, lacks } from '@kiwano/runtime/testing';

const REDIS_PORT = 6379;

export interface TestRedis {
  url: string;
  stop(): Promise<void>;
}

/** A `redis-server` of one test's own, to kill, freeze and start again, empty, on the same port. */
export class PrivateRedis implements TestRedis {
  readonly url: string;
  readonly #args: string[];
  #child: ChildProcess | undefined;

  private constructor(port: number, args: string[]) {
    this.url = `redis://127.0.0.1:${port}`;
    this.#args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--dir', tmpdir(), ...args];
  }

  /** Chooses the port, but starts nothing. */
  static async create(...args: string[]): Promise<PrivateRedis> {
    return new PrivateRedis(await freePort(), args);
  }

  async start(): Promise<this> {
    const child = spawn('redis-server', this.#args, { stdio: ['ignore', 'pipe', 'inherit'] });
    this.#child = child;
    let output = '';
    await new Promise<void>((resolve, reject) => {
      child.on('error', reject).on('close', () => reject(new Error(`redis-server did not start:\n${output}`)));
      child.stdout.on('data', (text) => {
        output += text;
        if (output.includes('Ready to accept connections')) resolve();
      });
    });
    return this;
  }

  /** Its sockets stay open, and it answers nothing. */
  freeze(): void {
    this.#child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.#child?.kill('SIGCONT');
  }

  /** Kills it, and its data is lost. */
  async stop(): Promise<void> {
    const child = this.#child;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }
}

async function hasContainerRuntime(): Promise<boolean> {
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(Boolean, () => false);
}

/** For `skipIf`, in tests that call `startRedis`. */
export async function lacksRedis(): Promise<boolean> {
  const found = process.env.REDIS_URL || findProgram('redis-server') || (await hasContainerRuntime());
  return lacks('Redis: set REDIS_URL, install redis-server, or start Docker', found);
}

/** For `skipIf`, in tests that use `PrivateRedis`. */
export function lacksPrivateRedis(): boolean {
  return lacks('redis-server on the path', findProgram('redis-server'));
}

/** From REDIS_URL, else `redis-server`, else Testcontainers. It may be shared, so use a world of your own. */
export async function startRedis(): Promise<TestRedis> {
  if (process.env.REDIS_URL) return { url: process.env.REDIS_URL, stop: async () => {} };
  if (findProgram('redis-server')) return (await PrivateRedis.create()).start();
  const { GenericContainer } = await import('testcontainers');
  const container = await new GenericContainer('redis:7-alpine').withExposedPorts(REDIS_PORT).start();
  return {
    url: `redis://${container.getHost()}:${container.getMappedPort(REDIS_PORT)}`,
    async stop(): Promise<void> {
      await container.stop();
    },
  };
}
