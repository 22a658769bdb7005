{{/* Takes `root` and `component`, and for a server also `group`. */}}
{{- define "octex.selector" -}}
app.kubernetes.io/name: octex
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
{{- with .component }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- with .group }}
octex/shard-group: {{ . }}
{{- end }}
{{- end }}

{{/* Takes `name`, and what the selector does. */}}
{{- define "octex.metadata" -}}
name: {{ .name | quote }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "octex.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{/* Kubernetes expands $(NAME) in arguments and variables, and takes $$ for a plain $. */}}
{{- define "octex.literal" -}}
{{ replace "$" "$$" . | quote }}
{{- end }}

{{/* A JSON value as plain text. toString alone writes a million as 1e+06. */}}
{{- define "octex.text" -}}
{{ kindIs "string" . | ternary . (toJson .) }}
{{- end }}

{{- define "octex.engine" -}}
--engine={{ if .gpus }}gpu{{ else }}cpu{{ end }}
{{- end }}
