image:
  # What stands before allot-scheduler, allot-nodes and allot-accounting, with its closing slash.
  prefix: ""
  # The chart's appVersion when empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The HTTP API as jobs reach it. Set it when bare-metal nodes join. The Service's name when empty.
url: ""

# For each service, `settings` are further arguments, such as allot.nodes.node-timeout: 120s.
scheduler:
  replicas: 2
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 4Gi}
  settings: {}
  env: []
  service: {type: ClusterIP, annotations: {}}
nodes:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 2Gi}
  settings: {}
  env: []
  # LoadBalancer or NodePort lets agents join from outside.
  service: {type: ClusterIP, annotations: {}}
accounting:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  settings: {}
  env: []
  service: {type: ClusterIP, annotations: {}}
controller:
  resources:
    requests: {cpu: 50m, memory: 192Mi}
    limits: {memory: 512Mi}

# Where Allot's own pods run.
nodeSelector: {}
tolerations: []
priorityClassName: ""

jobs:
  # Whether Kubernetes nodes run jobs.
  enabled: true
  # RELEASE-jobs when empty. Whoever can read secrets there can read jobs' scripts and tokens.
  namespace: ""
  createNamespace: true
  # A template with host paths, or IPC_LOCK for RDMA, needs privileged.
  podSecurity: restricted
  nodeSelector: "!node-role.kubernetes.io/control-plane"
  # From the widest to the narrowest.
  topologyLabels: [topology.kubernetes.io/zone, allot.dev/spine, allot.dev/switch]
  # A partition with every selected node. Leave the name empty to define your own.
  partition:
    name: pods
    isDefault: true
    image: debian:12
    defaultMemoryPerCpuMib: 1024
    podTemplate: ""
  # A user whose jobs can run at once. Leave the name empty for none.
  firstUser: {name: admin, uid: 1000}

database:
  # A JDBC URL, such as jdbc:postgresql://db:5432/allot?sslmode=require. When empty, the chart runs
  # one PostgreSQL pod, which is for trials: it has no replica and no backup.
  url: ""
  username: allot
  # A secret with the key "password". Required with url.
  existingSecret: ""
  bundled:
    image: postgres:18
    storage: 8Gi
    storageClass: ""
    resources:
      requests: {cpu: 250m, memory: 512Mi}
      limits: {memory: 2Gi}

# A secret with an RSA pair as tls.crt and tls.key, which signs tokens. Generated when empty.
keys:
  existingSecret: ""

tls:
  # A secret with ca.crt, tls.crt and tls.key for the services' names. Generated when empty.
  existingSecret: ""
  # With existingSecret: a secret whose tls.key is the authority's. Bare-metal nodes need it to join.
  authoritySecret: ""
  # The names by which agents and portals outside reach the services.
  extraNames: []

# Tokens of the site's OpenID Connect provider. Off while the issuer is empty.
oidc:
  issuer: ""
  # Found by discovery when empty.
  jwksUrl: ""
  # These two are required with an issuer.
  audience: ""
  userClaim: ""
  # What the claim must match. Its one group is the Unix name. The whole claim when empty.
  userPattern: ""
  # "groups" when empty.
  groupsClaim: ""
  staffGroups: []
  operatorGroups: []
  administratorGroups: []

audit:
  retention: 400d

ingress:
  rest: {enabled: false, className: "", host: "", tlsSecret: "", annotations: {}}
  grpc: {enabled: false, className: "", host: "", tlsSecret: "", annotations: {}}

networkPolicy:
  enabled: true
  # NetworkPolicy peers. Where a list is empty, anyone may connect.
  clients: []
  # Applies when the node service's Service is not ClusterIP.
  agents: []
  metrics: []

monitoring:
  # ConfigMaps for Grafana's sidecar.
  dashboards: true
  dashboardLabels: {grafana_dashboard: "1"}
  # These two need the Prometheus Operator.
  serviceMonitors: false
  alerts: false
  labels: {}

tracing:
  # An OTLP collector, such as http://collector:4318/v1/traces.
  endpoint: ""
