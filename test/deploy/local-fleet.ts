import { randomInt } from 'node:crypto';
import { lacks } from '@kiwano/runtime/testing';
import { expect } from 'vitest';
import { ALL_ROLES, type Manifests, roleOf, selects } from './chart.ts';
import { LocalPod } from './local-pod.ts';
import { lacksPrograms, Workshop } from './programs.ts';

/** For `skipIf`. */
export function lacksLocalFleet(...more: string[]) {
  return (
    lacks('Linux, where all of 127.0.0.0/8 is loopback', process.platform === 'linux') ||
    lacksPrograms('helm', 'redis-server', ...more)
  );
}

/** Does the work of Kubernetes' controllers for a rendered chart, with local processes for pods. */
export class LocalFleet {
  readonly manifests: Manifests;
  readonly workshop = new Workshop();
  readonly #pods: LocalPod[] = [];
  readonly #network = `127.${randomInt(1, 255)}.${randomInt(256)}`;

  constructor(manifests: Manifests) {
    this.manifests = manifests;
  }

  /** `ordinals` says which pods a role has, in place of its `replicas`. */
  async start(ordinals: Record<string, number[]> = {}) {
    if (this.manifests.workload('redis')) await this.add('redis', 0);
    const starts = ALL_ROLES.filter((role) => this.manifests.workload(role)).flatMap((role) => {
      const { replicas } = this.manifests.workload(role).spec;
      return (ordinals[role] ?? [...Array(replicas).keys()]).map((ordinal) => this.add(role, ordinal));
    });
    await Promise.all(starts);
  }

  /** Resolves when the pod is ready. */
  add(role: string, ordinal: number) {
    const { kind, metadata, spec } = this.manifests.workload(role);
    const name = `${metadata.name}-${ordinal}`;
    const template = structuredClone(spec.template);
    if (kind === 'StatefulSet') {
      template.metadata.labels['statefulset.kubernetes.io/pod-name'] = name;
      template.metadata.labels['apps.kubernetes.io/pod-index'] = String(ordinal);
    }
    return this.#start(name, template);
  }

  pods(role: string) {
    return this.#pods.filter((pod) => !pod.gone && roleOf({ metadata: pod }) === role);
  }

  /** The pods that Kubernetes would list as a Service's ready endpoints. */
  endpoints({ spec }) {
    const listed = ({ ready, terminating }) => spec.publishNotReadyAddresses || (ready && !terminating);
    return this.#pods.filter((pod) => !pod.gone && selects(spec.selector, pod.labels) && listed(pod));
  }

  /** Puts a pod's address in place of a Service's DNS name. */
  resolve(text: string) {
    return text.replace(
      /([\w-]+)\.game\.svc\b/,
      (_, name) => this.endpoints(this.manifests.named('Service', name))[0].ip,
    );
  }

  /** Runs the pod of `helm test`, and returns what it printed. */
  async helmTest() {
    const [hook] = this.manifests.all('Pod');
    const { process } = await this.#start(hook.metadata.name, hook);
    expect(await process.exited, process.output).toBe(0);
    return process.output;
  }

  #start(name: string, template) {
    const pod = new LocalPod(this, name, `${this.#network}.${this.#pods.length + 1}`, template);
    this.#pods.push(pod);
    return pod.start();
  }
}
