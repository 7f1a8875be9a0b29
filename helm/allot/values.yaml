image:
  # What stands before allot-scheduler, allot-nodes, allot-accounting and allot-agent, with its closing slash.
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
# For the pods of the three services, as for the authority of your database or identity provider.
extraVolumes: []
extraVolumeMounts: []
# Multiplies the time that each probe allows, for very slow nodes.
probePatience: 1
# Stops the services and the controller, as for a restore. Jobs and the database go on.
stopped: false

jobs:
  # Whether Kubernetes nodes run jobs.
  enabled: true
  # RELEASE-jobs when empty. Whoever can read secrets there can read jobs' scripts and tokens.
  namespace: ""
  createNamespace: true
  # A template with host paths, or IPC_LOCK for RDMA, needs privileged.
  podSecurity: restricted
  # A label selector. When empty, all nodes but those that are tainted as the control plane.
  nodeSelector: ""
  # From the widest to the narrowest.
  topologyLabels: [topology.kubernetes.io/zone, allot.dev/spine, allot.dev/switch]
  # A partition with every selected node. Leave the name empty to define your own.
  partition:
    name: pods
    isDefault: true
    image: debian:12
    defaultMemoryPerCpuMib: 1024
    podTemplate: ""
    # first_pod or every_pod. When empty, a new partition gets first_pod, and one that exists is left.
    scriptOn: ""
  # A user whose jobs can run at once. Leave the name empty for none.
  firstUser: {name: admin, uid: 1000}

# The namespaces whose labelled Jobs and JobSets wait in Allot's queue. Each must exist. The user, who
# owns the jobs and must be a member of the account, has the namespace's name unless one is given.
#   team-a: {account: lab, user: team-a}
workloads: {}

# The job of helm test.
test:
  # jobs.firstUser when empty. With neither, no job is run.
  user: ""
  # More options for sbatch, such as --account=lab.
  options: []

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

# Has cert-manager make and renew the signing key and the certificates, except those in existing secrets.
certManager:
  enabled: false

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

# Routes of the Gateway API, 1.4 or later. Each is made if it has a host.
gateway:
  parentRefs: []
  restHost: ""
  grpcHost: ""
  # A ConfigMap with the authority as ca.crt. When empty, the chart makes one from its own authority,
  # and otherwise names the secret, which not every gateway takes.
  authorityConfigMap: ""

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
  # Added to those by which the cluster's Prometheus selects them, which the chart looks up.
  labels: {}

tracing:
  # An OTLP collector, such as http://collector:4318/v1/traces.
  endpoint: ""
