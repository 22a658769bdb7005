{{- $server := .Values.server }}
{{- $groups := int $server.shardGroups }}
{{- $name := printf "%s-servers" .Release.Name }}
# Gives each server a name of its own, since replicas swap versions at different moments. Routers
# probe the servers themselves.
apiVersion: v1
kind: Service
metadata:
  {{- include "octex.metadata" (dict "root" . "name" $name "component" "server") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "octex.selector" (dict "root" . "component" "server") | nindent 4 }}
  ports:
    - {name: http, port: 8080}
{{- /*
A new pod has a new address, and the cluster's DNS caches the old one for up to 30 seconds. Routers
must have found it before it counts as ready, which lets an update or an eviction take the next
replica away. minReadySeconds would not hold back an eviction.
*/}}
{{- $readyAfter := gt $groups 1 | ternary 40 0 }}
{{- /*
A server pins host memory for vectors only as far as the heap, at its size then, leaves room. So the
heap must neither grow nor shrink.
*/}}
{{- if $server.gpus }}
{{- $heap := printf "-XX:InitialRAMPercentage=%[1]d -XX:MaxRAMPercentage=%[1]d -XX:MaxHeapFreeRatio=100" (int $server.heapPercent) }}
{{- $env := deepCopy ($server.env | default dict) }}
{{- $_ := set $env "OCTEX_JAVA_OPTS" (print $heap " " (get $env "OCTEX_JAVA_OPTS") | trim) }}
{{- $server = set (deepCopy $server) "env" $env }}
{{- end }}
{{- range $number := until $groups }}
{{- $group := printf "%d-of-%d" $number $groups }}
{{- $self := dict "root" $ "name" (printf "%s-%s" $.Release.Name $group) "component" "server" "group" $group "values" $server }}
{{- $args := list "serve" "--host=0.0.0.0" (print "--index=" $.Values.index) (printf "--shard-group=%d/%d" $number $groups) (include "octex.engine" $server) }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "octex.metadata" $self | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ int $server.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "octex.selector" $self | nindent 6 }}
  template:
    {{- include "octex.pod" $self | nindent 4 }}
      containers:
        {{- include "octex.container" (dict "root" $ "values" $server "args" (concat $args $server.args) "gpus" $server.gpus "listens" true "readyAfter" $readyAfter) | nindent 8 }}
---
{{ include "octex.disruptionBudget" $self }}
{{- end }}
