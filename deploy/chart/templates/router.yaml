{{- $groups := int .Values.server.shardGroups }}
{{- if gt $groups 1 }}
{{- $router := .Values.router }}
{{- $self := dict "root" . "name" (printf "%s-router" .Release.Name) "component" "router" "values" $router }}
{{- $backends := list }}
{{- range $group := until $groups }}
{{- range $replica := until (int $.Values.server.replicas) }}
{{- $host := printf "%[1]s-%[2]d-of-%[3]d-%[4]d.%[1]s-servers" $.Release.Name $group $groups $replica }}
{{- $backends = append $backends (printf "http://%s:8080" $host) }}
{{- end }}
{{- end }}
{{- $args := list "route" "--host=0.0.0.0" (print "--backends=" (join "," $backends)) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "octex.metadata" $self | nindent 2 }}
spec:
  replicas: {{ int $router.replicas }}
  selector:
    matchLabels:
      {{- include "octex.selector" $self | nindent 6 }}
  template:
    {{- include "octex.pod" $self | nindent 4 }}
      containers:
        {{- include "octex.container" (dict "root" . "values" $router "args" (concat $args $router.args) "listens" true) | nindent 8 }}
---
{{ include "octex.disruptionBudget" $self }}
{{- end }}
