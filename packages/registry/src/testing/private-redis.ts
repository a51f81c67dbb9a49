import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram, freePort, lacks } from '@kiwano/runtime/testing';
import type { TestIdentity } from '@kiwano/runtime/testing/certificates';

const REDIS_PORT = 6379;

export interface RedisSetup {
  tls?: TestIdentity;
  config?: string[];
}

export interface TestRedis {
  url: string;
  stop(): Promise<void>;
}

/** A `redis-server` of one test's own, to kill, freeze and start again, empty, on the same port. */
export class PrivateRedis implements TestRedis {
  readonly port: number;
  readonly url: string;
  /** Its log since the last start. */
  output = '';
  readonly #folder = join(tmpdir(), `kiwano-redis-${randomUUID()}`);
  readonly #config: string;
  readonly #args: string[];
  #child: ChildProcess | undefined;

  private constructor(port: number, args: string[], { tls, config = [] }: RedisSetup = {}) {
    this.port = port;
    this.url = `${tls ? 'rediss' : 'redis'}://127.0.0.1:${port}`;
    const listen = tls
      ? [
          'port 0',
          `tls-port ${port}`,
          'tls-replication yes',
          `tls-cert-file "${tls.cert}"`,
          `tls-key-file "${tls.key}"`,
          `tls-ca-cert-file "${tls.ca}"`,
        ]
      : [`port ${port}`];
    this.#config = ['bind 127.0.0.1', ...listen, `dir "${this.#folder}"`, ...config].join('\n');
    this.#args = args.includes('--sentinel') ? args : ['--save', '', ...args];
  }

  /** Like `create`, with TLS or lines of configuration. A line about Sentinel makes it one. */
  static async configure(setup: RedisSetup): Promise<PrivateRedis> {
    const sentinel = setup.config?.some((line) => line.startsWith('sentinel '));
    return new PrivateRedis(await freePort(), sentinel ? ['--sentinel'] : [], setup);
  }

  /** Chooses the port, but starts nothing. */
  static async create(...args: string[]): Promise<PrivateRedis> {
    return new PrivateRedis(await freePort(), args);
  }

  async start(): Promise<this> {
    const file = join(this.#folder, 'redis.conf');
    mkdirSync(this.#folder, { recursive: true });
    writeFileSync(file, this.#config);
    const child = spawn('redis-server', [file, ...this.#args], { stdio: ['ignore', 'pipe', 'inherit'] });
    this.#child = child;
    this.output = '';
    await new Promise<void>((resolve, reject) => {
      child.on('error', reject).on('close', () => reject(new Error(`redis-server did not start:\n${this.output}`)));
      child.stdout.on('data', (text) => {
        this.output += text;
        if (/Ready to accept connections|\+monitor/.test(this.output)) resolve();
      });
    });
    return this;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Its sockets stay open, and it answers nothing. */
  freeze(): void {
    this.#child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.#child?.kill('SIGCONT');
  }

  /** Its files stay for the next start. */
  async kill(): Promise<void> {
    const child = this.#child;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  /** Kills it, and its data is lost. */
  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

async function hasContainerRuntime(): Promise<boolean> {
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(Boolean, () => false);
}

/** Whether to use Testcontainers even on a machine that has another Redis. */
const onlyContainer = (): boolean => process.env.KIWANO_TEST_REDIS === 'container';

/** For `skipIf`, in tests that call `startRedis`. */
export async function lacksRedis(): Promise<boolean> {
  if (onlyContainer()) return lacks('Docker, since KIWANO_TEST_REDIS is container', await hasContainerRuntime());
  const found = process.env.REDIS_URL || findProgram('redis-server') || (await hasContainerRuntime());
  return lacks('Redis: set REDIS_URL, install redis-server, or start Docker', found);
}

/** For `skipIf`, in tests that use `PrivateRedis`. */
export function lacksPrivateRedis(): boolean {
  return lacks('redis-server on the path', findProgram('redis-server'));
}

/** From REDIS_URL, else `redis-server`, else Testcontainers. It may be shared, so use a world of your own. */
export async function startRedis(): Promise<TestRedis> {
  if (!onlyContainer()) {
    if (process.env.REDIS_URL) return { url: process.env.REDIS_URL, stop: async () => {} };
    if (findProgram('redis-server')) return (await PrivateRedis.create()).start();
  }
  const { GenericContainer } = await import('testcontainers');
  const container = await new GenericContainer('redis:7-alpine').withExposedPorts(REDIS_PORT).start();
  return {
    url: `redis://${container.getHost()}:${container.getMappedPort(REDIS_PORT)}`,
    async stop(): Promise<void> {
      await container.stop();
    },
  };
}
