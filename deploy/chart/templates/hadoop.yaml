{{- define "octex.coreSite" -}}
<configuration>
{{- range $name, $value := . }}
  <property><name>{{ html $name }}</name><value>{{ include "octex.text" $value | html }}</value></property>
{{- end }}
</configuration>
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "octex.metadata" (dict "root" . "name" (printf "%s-hadoop" .Release.Name)) | nindent 2 }}
data:
  core-site.xml: {{ include "octex.coreSite" .Values.hadoop | quote }}
