{{/*
A pod's metadata and spec, up to its containers. Takes the workload's `values`, and what the selector
does.
*/}}
{{- define "octex.pod" -}}
metadata:
  labels:
    {{- include "octex.selector" . | nindent 4 }}
  annotations:
    # Hadoop reads its settings once, so a change has to replace the pods.
    checksum/hadoop: {{ toJson .root.Values.hadoop | sha256sum | quote }}
spec:
  {{- $defaults := include "octex.podDefaults" . | fromYaml }}
  {{- mergeOverwrite $defaults .values.pod | toYaml | nindent 2 }}
  volumes:
    - name: tmp
      emptyDir: {}
    - name: hadoop
      configMap:
        name: {{ .root.Release.Name }}-hadoop
    {{- with .values.volumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{/* The fields that a workload's `pod` can override. */}}
{{- define "octex.podDefaults" -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
{{- if ne .component "nightly" }}
topologySpreadConstraints:
  - topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- include "octex.selector" . | nindent 8 }}
{{- end }}
{{- end }}

{{/*
A container that runs `octex` with `args`, the first of which names it. Also takes `root`, the
workload's `values`, its `gpus`, whether it `listens`, and the seconds that it is `readyAfter` at
the earliest.
*/}}
{{- define "octex.container" -}}
- name: {{ first .args }}
  image: {{ .root.Values.image | quote }}
  args:
    {{- range .args }}
    - {{ include "octex.literal" . }}
    {{- end }}
  env:
    - name: HADOOP_CONF_DIR
      value: /etc/hadoop
    {{- if .listens }}
    - name: OCTEX_TOKEN
      valueFrom:
        secretKeyRef:
          name: {{ .root.Values.token.secret | quote }}
          key: {{ .root.Values.token.key | quote }}
    {{- end }}
    {{- range $name, $value := .values.env }}
    - name: {{ $name | quote }}
      value: {{ include "octex.text" $value | include "octex.literal" }}
    {{- end }}
  {{- with .values.envFrom }}
  envFrom:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- $resources := deepCopy (.values.resources | default dict) }}
  {{- with .gpus }}
  {{- $resources = merge $resources (dict "limits" (dict "nvidia.com/gpu" .)) }}
  {{- end }}
  resources:
    {{- toYaml $resources | nindent 4 }}
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities:
      drop: [ALL]
  terminationMessagePolicy: FallbackToLogsOnError
  volumeMounts:
    - {name: tmp, mountPath: /tmp}
    - {name: hadoop, mountPath: /etc/hadoop, readOnly: true}
    {{- with .values.volumeMounts }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- if .listens }}
  ports:
    - {name: http, containerPort: 8080}
  # /live answers while the index loads, so this waits only for the JVM.
  startupProbe:
    httpGet: {path: /live, port: http}
    periodSeconds: 2
    failureThreshold: 60
  livenessProbe:
    httpGet: {path: /live, port: http}
    periodSeconds: 10
    timeoutSeconds: 5
  readinessProbe:
    httpGet: {path: /ready, port: http}
    initialDelaySeconds: {{ .readyAfter | default 0 }}
    periodSeconds: 2
    timeoutSeconds: 2
  {{- end }}
{{- end }}

{{/* Lets a drain of nodes take one pod at a time. Takes what the metadata does. */}}
{{- define "octex.disruptionBudget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "octex.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "octex.selector" . | nindent 6 }}
{{- end }}
