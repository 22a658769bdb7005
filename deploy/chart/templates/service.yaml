{{- if not (regexMatch "^[a-z][-a-z0-9]{0,39}$" .Release.Name) }}
{{- fail "the release's name is part of host names, so it must start with a letter, and have no dot and at most 40 characters" }}
{{- end }}
# What clients call. It selects only pods that answer for all shards, also while their number of
# groups changes.
apiVersion: v1
kind: Service
metadata:
  {{- include "octex.metadata" (dict "root" . "name" .Release.Name) | nindent 2 }}
spec:
  selector:
    {{- if gt (int .Values.server.shardGroups) 1 }}
    {{- include "octex.selector" (dict "root" . "component" "router") | nindent 4 }}
    {{- else }}
    {{- include "octex.selector" (dict "root" . "component" "server" "group" "0-of-1") | nindent 4 }}
    {{- end }}
  ports:
    - {name: http, port: 8080}
