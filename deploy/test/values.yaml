# Turns on all that the chart has, with text that a shell, YAML, XML or Kubernetes would act on.
image: example/octex:test
index: /data/index
token:
  secret: octex-token
hadoop:
  octex.storage.streams: 2
  fs.s3a.multipart.size: 67108864
  fs.s3a.user.agent.prefix: "<a & b>"
server:
  shardGroups: 2
  gpus: 0
  volumes: &volumes
    - {name: data, persistentVolumeClaim: {claimName: vectors}}
  volumeMounts: &mounts
    - {name: data, mountPath: /data}
nightly:
  input: /data/rows.jsonl
  gpus: 0
  args: ["--shards=2", "--label=né: \"$(HOME)\" `id` #1"]
  volumes: *volumes
  volumeMounts: *mounts
monitoring:
  podMonitor: true
  rules: true
  labels: {release: prometheus}
