{{- $monitoring := .Values.monitoring }}
{{- $metadata := include "octex.metadata" (dict "root" . "name" .Release.Name) | fromYaml }}
{{- $metadata = merge $metadata (dict "labels" $monitoring.labels) }}
{{- if $monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "octex.selector" (dict "root" .) | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      authorization:
        credentials:
          name: {{ .Values.token.secret | quote }}
          key: {{ .Values.token.key | quote }}
{{- end }}
{{- if $monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
