import { type ChildProcess, spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { PrivateRedis } from '@kiwano/registry/testing';
import { joinHostPort } from '@kiwano/runtime';
import { freePort } from '@kiwano/runtime/testing';

export type Role = 'allocator' | 'proxy' | 'dispatcher' | 'shard' | 'arbiter' | 'simulator';
export type Variables = Record<string, string>;

const BIN = fileURLToPath(new URL('../../dist/kiwano.js', import.meta.url));

/** Waits until `problem` finds none. Starting Node on a busy machine is slow, hence the long limit. */
export async function until(problem: () => unknown, limitMs = 40_000) {
  const deadlineMs = performance.now() + limitMs;
  for (let found = await problem(); found; found = await problem()) {
    if (performance.now() > deadlineMs) throw new Error(`after ${limitMs} ms: ${found}`);
    await sleep(100);
  }
}

/** The built command and its environment, which has no settings but `variables`. */
export function kiwanoCommand(args: string[], variables: Variables) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('KIWANO_'));
  return { argv: [BIN, ...args], env: { ...Object.fromEntries(inherited), ...variables } };
}

function spawnKiwano(args: string[], variables: Variables) {
  const { argv, env } = kiwanoCommand(args, variables);
  return { child: spawn(process.execPath, argv, { env, stdio: ['ignore', 'ignore', 'pipe'] }) };
}

export const API_KEY = 'test-key';

/** The reply of /v1/fleet. An allocator that has been held up answers 503 until it has read the registry again. */
export async function listingOf(url: string, apiKey: string) {
  let reply: Response;
  await until(async () => {
    reply = await fetch(`${url}/v1/fleet`, { headers: { authorization: `Bearer ${apiKey}` } });
    return reply.status === 503 && reply.text();
  });
  return reply.json();
}

export interface RoleOptions {
  args?: (string | number)[];
  variables?: Variables;
  host?: string;
  /** To take the place of an earlier process. */
  port?: number;
  /** Starts the command in another way, such as in a network namespace. */
  launch?(args: string[], variables: Variables): { child: ChildProcess };
}

/** One role of the built command. */
export class RoleProcess {
  readonly child: ChildProcess;
  readonly port: number;
  /** As `host:port`. */
  readonly address: string;
  /** The exit code, or null after a signal that it did not handle. */
  readonly exited: Promise<number | null>;
  stderr = '';
  readonly #adminUrl: string;

  constructor(child: ChildProcess, host: string, port: number, adminPort: number) {
    this.child = child;
    this.port = port;
    this.address = joinHostPort(host, port);
    this.#adminUrl = `http://${joinHostPort(host, adminPort)}`;
    this.exited = new Promise((resolve) => child.on('close', resolve));
    child.stderr.on('data', (text) => (this.stderr += text));
  }

  /** The status of /readyz, or else what the process has logged. */
  readiness() {
    return fetch(`${this.#adminUrl}/readyz`).then(
      ({ status }) => status,
      () => `no answer: ${this.stderr}`,
    );
  }

  async ready() {
    await until(() => this.readiness().then((status) => status !== 200 && `not ready: ${status}`));
    return this;
  }

  /** The sum of a metric's series, or of those that have a label, such as `kind="split"`. */
  async metric(name: string, label = '') {
    const lines = (await (await fetch(`${this.#adminUrl}/metrics`)).text()).split('\n');
    const series = lines.filter((line) => line.startsWith(`${name}{`) && line.includes(label));
    return series.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
  }

  stop(signal: 'SIGTERM' | 'SIGKILL') {
    this.child.kill(signal);
    return this.exited;
  }
}

/** Real processes around a Redis of their own. Every role gets `variables`. */
export class RoleFleet {
  readonly redis: PrivateRedis;
  readonly #variables: Variables;
  readonly #started: Record<Role, RoleProcess[]> = {
    allocator: [],
    proxy: [],
    dispatcher: [],
    shard: [],
    arbiter: [],
    simulator: [],
  };

  constructor(redis: PrivateRedis, variables: Variables = {}) {
    this.redis = redis;
    this.#variables = { KIWANO_REDIS: redis.url, KIWANO_ANONYMOUS: 'true', KIWANO_API_KEY: API_KEY, ...variables };
  }

  /** Starts Redis and so many of each role, one unless given, and waits until all are ready. */
  async startRoles(counts: Partial<Record<Role, number>> = {}) {
    await this.redis.start();
    for (const [role, count] of Object.entries({ shard: 1, dispatcher: 1, proxy: 1, allocator: 1, ...counts })) {
      for (let added = 0; added < count; added++) await this.add(role as Role);
    }
    await this.ready();
    return this;
  }

  async stop() {
    await Promise.all([
      ...Object.values(this.#started).flatMap((all) => all.map((one) => one.stop('SIGKILL'))),
      this.redis.stop(),
    ]);
  }

  /** Does not wait until it is ready. */
  async add(role: Role, { args = [], variables, host = '127.0.0.1', port, launch = spawnKiwano }: RoleOptions = {}) {
    const [mainPort, adminPort] = await Promise.all([port ?? freePort(), freePort()]);
    const flags = [role, '--host', host, '--port', mainPort, '--admin-port', adminPort, ...args].map(String);
    const { child } = launch(flags, { ...this.#variables, ...variables });
    const started = new RoleProcess(child, host, mainPort, adminPort);
    this.#started[role].push(started);
    return started;
  }

  /** Those that have not exited, oldest first. */
  running(role: Role) {
    return this.#started[role].filter(({ child }) => child.exitCode === null && child.signalCode === null);
  }

  /** Waits until every running role is ready, and the allocator lists every shard and proxy. */
  async ready() {
    for (const role of Object.keys(this.#started)) for (const one of this.running(role as Role)) await one.ready();
    if (this.running('allocator').length === 0) return;
    await until(async () => {
      const { shards, proxies } = await this.listing();
      const listed = shards.length === this.running('shard').length && proxies.length === this.running('proxy').length;
      return !listed && `the allocator lists ${JSON.stringify({ shards, proxies })}`;
    });
  }

  /** The first running allocator's. */
  get url() {
    return `http://${this.running('allocator')[0].address}`;
  }

  listing() {
    return listingOf(this.url, API_KEY);
  }

  /** What each running shard hosts, by its own metrics, which need neither Redis nor an allocator. */
  hosted() {
    return Promise.all(this.running('shard').map((shard) => shard.metric('kiwano_shard_hosted')));
  }
}
