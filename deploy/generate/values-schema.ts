import { z } from 'zod';

const group = z.strictObject;
const text = z.string();
const toggle = z.boolean();
const count = z.int().min(1);
const texts = z.array(text);
const textMap = z.record(text, text);
/** A piece of a Kubernetes object, which the API server checks. */
const object = z.record(text, z.unknown());
const objects = z.array(object);
const emptyOr = (pattern: string): z.ZodString => text.regex(new RegExp(`^(${pattern})?$`));
const jwtSecret = emptyOr('\\S.{30,}\\S');
const resources = object.describe('Requests and limits of its container');
const policies = z.record(text.regex(/^[A-Z]\w*$/), group({ apiVersion: text.min(1), spec: object }));

const pod = group({
  annotations: textMap.describe('More annotations'),
  labels: textMap.describe('More labels'),
  nodeSelector: textMap.describe('As in a pod'),
  tolerations: objects.describe('As in a pod'),
  affinity: object.describe('As in a pod'),
  priorityClassName: text.describe('As in a pod'),
  spreadOver: texts.describe("Node labels over which each role's pods are spread, where the cluster allows"),
  env: objects.describe('More variables, as in a container'),
  securityContext: object.describe('As in a pod. On OpenShift, set `runAsUser` and `runAsGroup` to null'),
});

const role = {
  replicas: count.describe('How many pods'),
  resources: resources.describe("Requests and limits of its container. The memory limit sets Node's heap"),
  pod: pod.partial().optional().describe('Merged over `pod`, for this role alone'),
};

const auth = group({
  anonymous: toggle.describe('Lets anyone join without a token'),
  jwtSecret: jwtSecret.describe('Requires tokens signed with this secret, of 32 characters or more'),
  jwtSecretPrevious: jwtSecret.describe('A second secret that is accepted, while the first is being changed'),
  existingSecret: text.describe('In place of those two: a Secret with `jwt-secret`, and maybe `jwt-secret-previous`'),
  jwksUrl: emptyOr('https?://\\S+').describe(
    'Requires tokens signed with a key that is published here. If they have an `aud`, also set `settings.jwtAudience`',
  ),
});

const secrets = group({
  existingSecret: text.describe(
    'In place of the next three: a Secret with `api-key`, `fleet-secret`, and maybe `fleet-secret-previous`',
  ),
  apiKey: emptyOr('[!-~]+').describe('The key of the server API. Empty, it is generated'),
  fleetSecret: text.describe('What the roles prove to each other. Empty, it is generated'),
  fleetSecretPrevious: text.describe('A second secret that counts too, while a new one is rolled out'),
  revisions: z
    .record(text, z.union([text, z.number()]))
    .describe('Any text, by the name of an existing Secret. A change restarts the roles that read that Secret'),
});

const rules = group({
  file: emptyOr('\\w[\\w.-]*(/\\w[\\w.-]*)*').describe(
    'Turns on [rules](../guides/deploy.md#rules): their main file, as a path within one of the next three',
  ),
  image: text.describe('An image that has the files in `/rules`, and the command `cp`'),
  existingConfigMap: text.describe('A ConfigMap with one key per file'),
  files: z.record(text.regex(/^\w[\w.-]*$/), text).describe('The text of each file, by its name'),
});

const backend = group({
  url: emptyOr('https?://\\S+').describe('Where the proxies post joins, and the calls that no rule handles'),
  secret: text.describe('Signs those requests'),
  existingSecret: text.describe('In place of that: a Secret with `backend-secret`'),
});

const redis = group({
  url: emptyOr('rediss?://([^:@/]+@)?[^@]+').describe(
    'Your Redis, one of its Sentinels or a node of its cluster, as `redis://` or `rediss://`, without a password. Empty, the chart runs one',
  ),
  existingSecret: text.describe(
    'In place of both passwords: a Secret with `redis-password`, and maybe `redis-sentinel-password`',
  ),
  password: text.describe('Empty, it is generated for the bundled Redis, and none is sent to yours'),
  tls: group({
    existingSecret: text.describe('A Secret with `ca.crt`, for a private authority'),
    clientCertificate: toggle.describe('Also shows Redis the `tls.crt` and `tls.key` of that Secret'),
    serverName: text.describe("The name in Redis's certificate, if not the host that is dialed"),
  }),
  sentinel: group({
    name: text.describe('The name under which Sentinel watches the primary'),
    addresses: texts.describe('More Sentinels, as `host:port`'),
    password: text.describe("The Sentinels' password"),
  }),
  cluster: group({
    enabled: toggle.describe('The host in `redis.url` is a node of a Redis Cluster'),
    addresses: texts.describe('More of its nodes, as `host:port`'),
  }),
  bundled: group({
    image: text.describe('The image of the bundled Redis'),
    maxMemory: text.regex(/^\d+[kmg]b$/).describe('Past this it refuses writes. Keep it at half the memory limit'),
    resources,
    storage: group({
      size: text.describe('Of the volume that holds the [objects](../guides/object-storage.md). An uninstall keeps it'),
      className: text.describe("Empty, the cluster's default"),
      existingClaim: text.describe('In place of those two: a PersistentVolumeClaim of yours'),
    }),
  }),
});

const proxy = group({
  ...role,
  replicas: count.min(2).describe('How many, or with autoscaling the least. With under 2, an update would leave none'),
  maxReplicas: count.describe('How many get a Service and a route. No more can run'),
  autoscaling: group({
    enabled: toggle.describe('Scales by CPU. Needs metrics-server'),
    targetCpuPercent: count.describe('Of the CPU request'),
  }),
});

const shard = group({
  ...role,
  replicas: count.describe('How many, idle ones included, or with autoscaling the least'),
  maxReplicas: count.describe('The most, with autoscaling'),
  allowRestart: toggle.describe('Accepts that a change of `k` or `geometry` stops all shards at once'),
  autoscaling: group({
    enabled: toggle.describe('Keeps idle shards ready. Needs KEDA, and `monitoring.serviceMonitor`'),
    prometheusUrl: emptyOr('https?://\\S+').describe('Where KEDA reaches the Prometheus that scrapes this fleet'),
    minIdle: count.describe('Idle shards to keep, or a quarter of the active ones if that is more'),
  }),
});

const operatorLabels = textMap.describe('Labels by which your Prometheus selects it');

const monitoring = group({
  serviceMonitor: group({
    enabled: toggle.describe('Has the Prometheus Operator scrape every role'),
    labels: operatorLabels,
    interval: text.regex(/^\d+[sm]$/).describe('Between scrapes. The alerts need 30s or less'),
  }),
  prometheusRule: group({
    enabled: toggle.describe('Installs the [alerts](../guides/runbook.md)'),
    labels: operatorLabels,
    without: texts.describe('Names of alerts to leave out'),
  }),
  dashboards: group({
    enabled: toggle.describe('Installs the three dashboards as ConfigMaps. One release in a cluster is enough'),
    labels: textMap.describe("Labels by which Grafana's sidecar finds them"),
    annotations: textMap.describe("Such as the one that names Grafana's folder"),
  }),
});

/** The one declaration of the chart's values. Their defaults are in values.yaml. */
export const VALUES = group({
  fullnameOverride: text.describe('The start of every name. Empty, the release name, with `-kiwano` if it lacks that'),
  image: group({
    repository: text.min(1).describe('Where you pushed the image. The packaged chart of a release names its own'),
    tag: text.describe("Empty, the chart's `appVersion`. It may end in `@sha256:…`"),
    pullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']).describe('As in a container'),
    pullSecrets: texts.describe('Names of Secrets'),
  }),
  auth,
  secrets,
  fleetTls: group({
    existingSecret: text.describe('Turns on TLS between roles: a Secret with `tls.crt`, `tls.key` and `ca.crt`'),
  }),
  settings: z
    .record(text, z.union([text, z.number(), toggle, z.array(z.union([text, z.number()]))]))
    .describe('Any other [setting](settings.md), in camel case: `splitAt: 2000`, `hopHz: [30, 5, 1]`'),
  rules,
  backend,
  redis,
  publicUrl: emptyOr('https?://[a-z0-9.-]+(:[0-9]+)?/?').describe(
    'Where clients reach the world, without a path. Empty, only pods in the cluster can join',
  ),
  ingress: group({
    enabled: toggle.describe('Routes `publicUrl` with an Ingress'),
    className: text.describe("Empty, the cluster's default"),
    annotations: textMap.describe("For your controller. They beat the chart's own"),
    tlsSecret: text.describe("The Secret with the host's certificate"),
    idleTimeoutSeconds: count.describe('For WebSockets, as annotations for ingress-nginx and haproxy-ingress'),
    proxiesPerHost: z
      .int()
      .min(0)
      .describe(
        'Past this many, proxies get [further hosts](../guides/platforms.md#aws), each with its own Ingress. 0 is no limit',
      ),
  }),
  httpRoute: group({
    enabled: toggle.describe('Routes `publicUrl` with the Gateway API'),
    parentRefs: objects.describe('Your Gateway, as in an HTTPRoute'),
    annotations: textMap.describe('For each route'),
    timeouts: toggle.describe(
      "Lifts the Gateway's time limit on requests. Turn it off if the Gateway refuses `timeouts`",
    ),
    appProtocol: text.describe("Of the proxies' Services. Empty, they name none"),
    policies: policies.describe(
      '`apiVersion` and `spec`, by kind. Each route gets one of each, with `spec.targetRefs` added',
    ),
  }),
  service: group({
    annotations: textMap.describe('For the Services of the allocators and of each proxy'),
    ipFamilyPolicy: z
      .enum(['', 'SingleStack', 'PreferDualStack', 'RequireDualStack'])
      .describe("Of those Services. Empty, they have the cluster's first IP family"),
    policies: policies.describe(
      '`apiVersion` and `spec`, by kind. Each of those Services gets one of each, with `spec.targetRef` added',
    ),
  }),
  allocator: group({
    ...role,
    preStopSeconds: count.describe('How long a stopping pod still answers, while the load balancer takes it out'),
  }),
  dispatcher: group(role),
  proxy,
  shard,
  arbiter: group({ enabled: toggle.describe('Runs the [arbiters](../guides/arbiters.md)'), ...role }),
  simulator: group({
    enabled: toggle.describe('Runs a [simulation](../guides/simulator.md). Its size and pace are in `settings`'),
    behavior: text.min(1).describe('`battle`, `boids`, or the path of a module in your image'),
    ...role,
  }),
  pod,
  disruptionBudgets: group({
    enabled: toggle.describe(
      'Lets a node drain evict one pod of a role at a time. The bundled Redis counts as a proxy',
    ),
  }),
  networkPolicy: group({
    enabled: toggle.describe('Lets only the fleet reach shards, dispatchers and the bundled Redis'),
    clients: objects.describe('Who may reach allocators and proxies, as NetworkPolicy peers. Empty, anyone'),
    scrapers: objects.describe('Who may reach `/metrics`. Empty, nobody'),
  }),
  monitoring,
  helmTest: group({
    url: text.describe("Where `helm test` joins, if pods cannot reach `publicUrl`: a proxy's `ws://` URL"),
  }),
  global: object.optional().describe('Unused. Helm sets it when this chart is a dependency'),
  enabled: toggle.optional().describe('Unused, and free for the condition of such a dependency'),
});
