# The image of the manager, the Jobs and the node agent. Both are required.
image:
  repository: ""
  tag: ""

aws:
  # The manager's IAM role, for IRSA.
  roleARN: ""

# Managers for each shard. More than one adds a disruption budget, and spreads them over nodes and zones.
replicas: 1
# Further managers, each for the workspaces labelled loam.dev/shard: NAME.
shards: []
# Jobs at once, for each shard.
maxConcurrentRuns: 50

# Where plans and embedded state are kept. Read docs/backup.md before changing it on an installation.
store:
  url: secrets # or s3://BUCKET/PREFIX
  region: ""
  endpoint: ""
  roleARN: ""
  budget: ""

# Keeps providers unpacked on each node. Its agent needs a hostPath.
nodeCache:
  enabled: false
  hostPath: /var/lib/loam/node-cache
  maxGiB: 10
  # Has the agent run each provider once, confined, and share its schema with the node's runs.
  schemas: true

# NetworkPolicy peers that may reach the manager.
networkPolicy:
  # Empty means anybody, since a load balancer has no pod to select.
  webhookFrom: []
  metricsFrom:
    - namespaceSelector:
        matchExpressions:
          - {key: kubernetes.io/metadata.name, operator: NotIn, values: [loam-runs]}

# These two need the Prometheus Operator's CRDs. The labels are what your Prometheus selects.
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# Renders the Namespace loam-system, for `helm template`. Helm itself needs it before the chart.
createSystemNamespace: false

# The rest is for the manager's pods. An environment's `runner` has the same for Jobs.
resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 1Gi}
nodeSelector: {}
tolerations: []
affinity: {}
# Empty means the chart's own class, loam-manager, which goes before every run and evicts nothing.
priorityClassName: ""
podAnnotations: {}
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
