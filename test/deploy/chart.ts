import { parseAllDocuments } from 'yaml';
import { run } from './programs.ts';

export const CHART = 'helm/kiwano';
export const PRODUCTION = ['--values', `${CHART}/values-production.yaml`];
export const ANONYMOUS = { auth: { anonymous: true } };
export const ROLES = ['allocator', 'dispatcher', 'proxy', 'shard'];
export const ALL_ROLES = [...ROLES, 'arbiter', 'simulator'];

export const selects = (selector, labels) => Object.entries(selector).every(([key, value]) => labels[key] === value);

export const roleOf = (object) => object.metadata.labels['app.kubernetes.io/component'];

/** Kubernetes objects. */
export class Manifests {
  readonly objects;

  constructor(objects) {
    this.objects = objects;
  }

  all(...kinds: string[]) {
    return this.objects.filter(({ kind }) => kinds.includes(kind));
  }

  named(kind: string, name: string) {
    return this.all(kind).find(({ metadata }) => metadata.name === name);
  }

  workload(role: string) {
    return this.all('Deployment', 'StatefulSet').find((object) => roleOf(object) === role);
  }

  /** Those of Ingresses and HTTPRoutes alike, longest path first. */
  routes() {
    const ofIngresses = this.all('Ingress').flatMap(({ spec }) =>
      spec.rules.flatMap(({ host, http }) =>
        http.paths.map(({ path, backend: { service } }) => ({
          host,
          path,
          name: service.name,
          port: service.port.number,
        })),
      ),
    );
    const ofGateways = this.all('HTTPRoute').flatMap(({ spec: { hostnames, rules } }) =>
      rules.map(({ matches, backendRefs }) => ({ host: hostnames[0], path: matches[0].path.value, ...backendRefs[0] })),
    );
    return [...ofIngresses, ...ofGateways]
      .map((route) => ({ ...route, service: this.named('Service', route.name) }))
      .sort((a, b) => b.path.length - a.path.length);
  }
}

/** Renders the release `kiwano` in the namespace `game`. `values` beat those in `args`. */
export async function render(values = {}, args: string[] = [], release = 'kiwano') {
  const command = ['template', release, CHART, '--namespace', 'game', ...args, '--values', '-'];
  const text = await run('helm', command, { input: JSON.stringify(values) });
  const documents = parseAllDocuments(text);
  for (const { errors } of documents) if (errors.length > 0) throw errors[0];
  return new Manifests(documents.map((document) => document.toJS()).filter(Boolean));
}

export function secret(name: string, values: Record<string, string | Buffer>) {
  const data = Object.entries(values).map(([key, value]) => [key, Buffer.from(value).toString('base64')]);
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name }, data: Object.fromEntries(data) };
}
