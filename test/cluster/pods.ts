import type { Kubernetes } from './kubernetes.ts';
import type { Timeline } from './timeline.ts';

function summarize({ metadata, status }) {
  const { state = {}, ready = false, restartCount = 0, containerID } = status.containerStatuses?.[0] ?? {};
  return {
    name: metadata.name,
    uid: metadata.uid,
    role: metadata.labels['app.kubernetes.io/component'],
    ip: status.podIP,
    ready,
    restarts: restartCount,
    stopping: metadata.deletionTimestamp !== undefined,
    state: state.waiting?.reason ?? Object.keys(state)[0] ?? status.phase,
    exitCode: state.terminated?.exitCode,
    container: state.waiting ? undefined : containerID,
  };
}

export type Pod = ReturnType<typeof summarize>;

/** The pods of a namespace. Their logs are copied as they come, because a deleted pod takes its log with it. */
export class Pods {
  /** The last that was heard of each pod that is gone. */
  readonly gone: Pod[] = [];
  readonly #present = new Map<string, Pod>();
  readonly #followed = new Set<string>();
  readonly #api: Kubernetes;
  readonly #path: string;
  readonly #timeline: Timeline;
  #ended: unknown;

  constructor(api: Kubernetes, namespace: string, timeline: Timeline) {
    this.#api = api;
    this.#path = `/api/v1/namespaces/${namespace}/pods`;
    this.#timeline = timeline;
    void api
      .follow(`${this.#path}?watch=1&timeoutSeconds=3600`, (line) => this.#hear(JSON.parse(line)))
      .catch((error) => error)
      .then((cause) => (this.#ended = new Error('the watch of the pods has ended', { cause })));
  }

  of(...roles: string[]) {
    if (this.#ended) throw this.#ended;
    return [...this.#present.values()].filter(({ role }) => roles.includes(role));
  }

  delete({ name }: Pod, options = {}) {
    return this.#api.call('DELETE', `${this.#path}/${name}?${new URLSearchParams(options)}`);
  }

  /** As `kubectl drain` does it. Resolves to false if a disruption budget forbids it. */
  evict({ name }: Pod) {
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } };
    return this.#api.call('POST', `${this.#path}/${name}/eviction`, eviction).then(
      () => true,
      (error) => (error.status === 429 ? false : Promise.reject(error)),
    );
  }

  #hear({ type, object }) {
    const pod = summarize(object);
    const { name, uid, container, role, ...state } = pod;
    const isNews = JSON.stringify(pod) !== JSON.stringify(this.#present.get(uid));
    this.#present.set(uid, pod);
    if (type === 'DELETED') {
      this.#present.delete(uid);
      this.gone.push(pod);
      this.#timeline.note('pod', `${name} is gone`);
    } else if (isNews) this.#timeline.note('pod', `${name} ${JSON.stringify(state)}`);
    if (!container || this.#followed.has(container)) return;
    this.#followed.add(container);
    const note = (line: string) => this.#timeline.note(name, line);
    this.#api.follow(`${this.#path}/${name}/log?follow=1`, note).catch(() => {});
  }
}
