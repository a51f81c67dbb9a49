import { randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import { run, until } from '../deploy/programs.ts';
import { apiOf } from '../support/server-api.ts';
import type { Kubernetes } from './kubernetes.ts';
import { type Pod, Pods } from './pods.ts';
import { RUN_LABEL } from './settings.ts';
import type { Timeline } from './timeline.ts';

export const ROLES = ['allocator', 'dispatcher', 'proxy', 'shard'];

const LIMIT_SECONDS = 150;
const WAIT = ['--wait', '--timeout', `${LIMIT_SECONDS}s`];

/** The chart, installed in a namespace of its own. */
export class Release {
  readonly namespace = `kiwano-test-${randomBytes(4).toString('hex')}`;
  readonly url: string;
  pods: Pods;
  /** The server API, through the ingress. */
  server: ReturnType<typeof apiOf>;
  values: Record<string, unknown>;
  readonly #api: Kubernetes;
  readonly #timeline: Timeline;
  readonly #history = [];

  constructor(api: Kubernetes, timeline: Timeline, url: string) {
    this.#api = api;
    this.#timeline = timeline;
    this.url = url;
  }

  async install(chart: string, values) {
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted', [RUN_LABEL]: process.env.KIWANO_TEST_RUN };
    await this.#api.call('POST', '/api/v1/namespaces', { metadata: { name: this.namespace, labels } });
    this.pods = new Pods(this.#api, this.namespace, this.#timeline);
    await this.#apply('install', chart, values);
    const { data } = await this.#api.call('GET', `/api/v1/namespaces/${this.namespace}/secrets/kiwano`);
    this.server = apiOf({ url: this.url, apiKey: atob(data['api-key']) });
    await until(async () => (await this.server.get('fleet')).status, 200);
  }

  /** Each key of `changes` replaces that key of the values. */
  upgrade(chart: string, changes) {
    return this.#apply('upgrade', chart, { ...this.values, ...changes });
  }

  async rollBack() {
    this.values = this.#history.at(-2);
    this.#history.push(this.values);
    await this.helm(['rollback', 'kiwano', ...WAIT]);
    await this.settled();
  }

  helm(args: string[], input = '') {
    return this.#run('helm', args, input);
  }

  exec({ name, role }: Pod, ...command: string[]) {
    return this.#run('kubectl', ['exec', name, '--container', role, '--', ...command]);
  }

  /** Resolves when every workload has its pods, all up to date and ready, and the old ones are gone. */
  async settled() {
    const unsettled = async () => {
      const waiting = this.pods.of(...ROLES, 'redis').filter(({ ready, stopping }) => stopping || !ready);
      if (waiting.length > 0) return waiting.map(({ name, state }) => `${name} ${state}`);
      const list = (kind) => this.#api.call('GET', `/apis/apps/v1/namespaces/${this.namespace}/${kind}`);
      const workloads = (await Promise.all(['deployments', 'statefulsets'].map(list))).flatMap(({ items }) => items);
      const lags = ({ metadata, spec, status }) =>
        status.observedGeneration !== metadata.generation ||
        [status.replicas, status.updatedReplicas, status.availableReplicas].some((count) => count !== spec.replicas);
      return workloads.filter(lags).map(({ metadata }) => metadata.name);
    };
    await until(unsettled, [], LIMIT_SECONDS * 1000);
    this.#timeline.note('test', 'the pods have settled');
  }

  /** Resolves when the routes are gone too, so that another release can have the host. */
  async remove() {
    const path = `/api/v1/namespaces/${this.namespace}`;
    const statusOf = (method) =>
      this.#api.call(method, path).then(
        () => 200,
        ({ status }) => status,
      );
    expect([200, 404]).toContain(await statusOf('DELETE'));
    // The last shards would wait for successors until their time to drain is up.
    if (this.pods)
      await this.#run('kubectl', ['delete', 'deployments,statefulsets,pods', '--all', '--now', '--wait=false']);
    await until(() => statusOf('GET'), 404, LIMIT_SECONDS * 1000);
  }

  async #apply(verb: string, chart: string, values) {
    this.values = values;
    this.#history.push(values);
    await this.helm([verb, 'kiwano', chart, '--values', '-', ...WAIT], JSON.stringify(values));
    await this.settled();
  }

  #run(program: string, args: string[], input = '') {
    this.#timeline.note('test', [program, ...args].join(' '));
    // The players come first.
    return run('nice', [program, '--namespace', this.namespace, ...args], {
      input,
      env: { KUBECONFIG: process.env.KUBECONFIG },
    });
  }
}
