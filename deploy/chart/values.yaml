# The image of deploy/Dockerfile, with its registry and tag. Required.
image: ""

# Where the index is, such as s3a://vectors/index. Required.
index: ""

# An existing secret with the bearer token, which clients, routers and servers share. Required.
token:
  secret: ""
  key: token

# Settings for Hadoop's core-site.xml, such as fs.s3a.endpoint.region. They go into a ConfigMap, so
# give keys through a service account or envFrom instead.
hadoop: {}

# The three workloads have these keys in common:
#
#   args        more flags for the command, such as ["--max-queue=1024"]
#   env         variables by name, such as OCTEX_JAVA_OPTS
#   envFrom, resources, volumeMounts, volumes     as in Kubernetes
#   pod         more fields of the pod's spec, such as serviceAccountName, nodeSelector,
#               tolerations, runtimeClassName or imagePullSecrets

server:
  # Each server loads one group of the shards. The index needs at least as many shards as groups.
  shardGroups: 1
  # Servers for each group.
  replicas: 2
  # GPUs for each server; 0 means the CPU engine.
  gpus: 1
  # With GPUs, the heap has this share of the memory limit from the start. Full vectors that do not
  # fit the GPU may take what is left of 90%, and a version that needs more is refused.
  heapPercent: 40
  args: []
  env: {}
  envFrom: []
  resources:
    # The disk holds the columns of two versions, and the pending rows twice.
    requests: {cpu: "4", memory: 16Gi, ephemeral-storage: 8Gi}
    limits: {memory: 16Gi}
  volumeMounts: []
  volumes: []
  pod: {}

# There are routers only with more than one shard group.
router:
  replicas: 2
  args: []
  env: {}
  envFrom: []
  resources:
    requests: {cpu: "2", memory: 2Gi, ephemeral-storage: 256Mi}
    limits: {memory: 2Gi}
  volumeMounts: []
  volumes: []
  pod: {}

# `octex build` with a Spark inside its pod, and then `octex prune`.
nightly:
  # The vectors, such as s3a://vectors/embeddings. Without it there is no job.
  input: ""
  # The input has every change that was upserted before this time: the build's start or, for an
  # input that lags by up to six hours, start-6h. An older upsert gives way to the input.
  inputAsOf: start
  schedule: "0 2 * * *"
  timeZone: Etc/UTC
  # A job that hangs would block all later ones, so it is ended after this time.
  deadlineSeconds: 43200
  # The versions that prune keeps.
  keep: 7
  # 0 means the CPU engine. A build in one pod uses at most one GPU.
  gpus: 1
  # For the build, such as ["--metric=cosine", "--label=minilm-v2"].
  args: []
  env: {}
  envFrom: []
  resources:
    # The disk holds the scratch space that `octex plan` gives.
    requests: {cpu: "8", memory: 32Gi, ephemeral-storage: 32Gi}
    limits: {memory: 32Gi}
  volumeMounts: []
  volumes: []
  pod: {}

# These need the Prometheus Operator.
monitoring:
  podMonitor: false
  # The rules cover every release that Prometheus scrapes, so turn them on in only one.
  rules: false
  # For both, to match the selectors of your Prometheus.
  labels: {}
