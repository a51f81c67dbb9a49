# docs/reference/helm-values.md describes every value, and values-production.yaml is an example.

fullnameOverride: ""

image:
  repository: kiwano
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Who may join. The install fails until anonymous, jwtSecret, existingSecret or jwksUrl is set.
auth:
  anonymous: false
  jwtSecret: ""
  jwtSecretPrevious: ""
  existingSecret: ""
  # If its tokens have an aud, also set settings.jwtAudience.
  jwksUrl: ""

# Those left empty are generated once, and kept by upgrades.
secrets:
  existingSecret: ""
  apiKey: ""
  fleetSecret: ""
  fleetSecretPrevious: ""
  # For Argo CD and the like: change an entry, such as `kiwano-tokens: 2`, to restart the roles that read that Secret.
  revisions: {}

fleetTls:
  existingSecret: ""

# The flags of docs/reference/settings.md in camel case, such as `splitAt: 2000`.
settings: {}

# The game's rules, for the proxies. Name their file, and one of the three places that it comes from.
rules:
  file: ""
  image: ""
  existingConfigMap: ""
  files: {}

# Where the proxies post joins, and the calls that no rule handles.
backend:
  url: ""
  secret: ""
  existingSecret: ""

# Without a URL the chart runs a Redis of its own, for trials.
redis:
  url: ""
  existingSecret: ""
  password: ""
  tls:
    existingSecret: ""
    clientCertificate: false
    serverName: ""
  sentinel:
    name: ""
    addresses: []
    password: ""
  cluster:
    enabled: false
    addresses: []
  bundled:
    image: redis:7-alpine
    maxMemory: 512mb
    resources:
      requests: { cpu: 50m, memory: 64Mi }
      limits: { memory: 1Gi }
    storage:
      size: 2Gi
      className: ""
      existingClaim: ""

# Where clients reach the world. It needs ingress or httpRoute. Without it, only pods in the cluster can join.
publicUrl: ""

ingress:
  enabled: false
  className: ""
  annotations: {}
  tlsSecret: ""
  idleTimeoutSeconds: 3600
  proxiesPerHost: 0

httpRoute:
  enabled: false
  parentRefs: []
  annotations: {}
  timeouts: true
  appProtocol: kubernetes.io/ws
  policies: {}

# The Services of the allocators and of each proxy. The folder platforms has values for common load balancers.
service:
  annotations: {}
  ipFamilyPolicy: ""
  policies: {}

allocator:
  replicas: 2
  preStopSeconds: 5
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 512Mi }

dispatcher:
  replicas: 2
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 256Mi }

proxy:
  replicas: 2
  maxReplicas: 8
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }
  autoscaling:
    enabled: false
    targetCpuPercent: 60

shard:
  replicas: 3
  maxReplicas: 16
  allowRestart: false
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1Gi }
  autoscaling:
    enabled: false
    prometheusUrl: ""
    minIdle: 1

arbiter:
  enabled: false
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 512Mi }

simulator:
  enabled: false
  behavior: battle
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { memory: 1Gi }

# For the pods of all roles. A role's own `pod` is merged over this.
pod:
  annotations: {}
  labels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]
  env: []
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    seccompProfile: { type: RuntimeDefault }

disruptionBudgets:
  enabled: true

networkPolicy:
  enabled: true
  clients: []
  scrapers:
    - namespaceSelector: {}

monitoring:
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 15s
  prometheusRule:
    enabled: false
    labels: {}
    without: []
  dashboards:
    enabled: false
    labels:
      grafana_dashboard: "1"
    annotations: {}

helmTest:
  url: ""
