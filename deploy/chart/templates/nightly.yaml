{{- $nightly := .Values.nightly }}
{{- if $nightly.input }}
{{- $self := dict "root" . "name" (printf "%s-nightly" .Release.Name) "component" "nightly" "values" $nightly }}
{{- $index := print "--index=" .Values.index }}
{{- $build := list "build" (print "--input=" $nightly.input) $index (print "--input-as-of=" $nightly.inputAsOf) (include "octex.engine" $nightly) }}
{{- $prune := list "prune" $index (printf "--keep=%d" (int $nightly.keep)) }}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "octex.metadata" $self | nindent 2 }}
spec:
  schedule: {{ $nightly.schedule | quote }}
  timeZone: {{ $nightly.timeZone | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      activeDeadlineSeconds: {{ int $nightly.deadlineSeconds }}
      # A retry resumes the build. It cures neither bad input (2) nor a build that is held (3).
      backoffLimit: 2
      podFailurePolicy:
        rules:
          - action: FailJob
            onExitCodes: {operator: In, values: [2, 3]}
      template:
        {{- include "octex.pod" $self | nindent 8 }}
          restartPolicy: Never
          # As an init container, the build must succeed before the prune starts.
          initContainers:
            {{- include "octex.container" (dict "root" . "values" $nightly "args" (concat $build $nightly.args) "gpus" $nightly.gpus) | nindent 12 }}
          containers:
            {{- include "octex.container" (dict "root" . "values" $nightly "args" $prune) | nindent 12 }}
{{- end }}
