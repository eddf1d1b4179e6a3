{{/* Short enough for a CronJob's name to follow it. */}}
{{- define "weir.name" -}}
{{ contains "weir" .Release.Name | ternary .Release.Name (printf "%s-weir" .Release.Name) | trunc 40 | trimSuffix "-" }}
{{- end }}

{{- define "weir.selector" -}}
app.kubernetes.io/name: weir
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "weir.labels" -}}
{{ include "weir.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Only the stream processors' own consumers read a key that starts with main.consumer. */}}
{{- define "weir.config" -}}
{{- $config := deepCopy .Values.config -}}
{{- $tokens := list (dict "token" "${WEIR_ADMIN_TOKEN}" "role" "admin") (dict "token" "${WEIR_OBSERVE_TOKEN}" "role" "observe") -}}
{{- $http := dict "host" "0.0.0.0" "tokens" (concat $tokens ($config.http.tokens | default list)) -}}
{{- $kafka := dict "properties" (dict "main.consumer.group.instance.id" "${WEIR_POD}") -}}
{{ mustMergeOverwrite $config (dict "http" $http "kafka" $kafka) | toYaml }}
{{- end }}

{{/* A pod that is stopped waits for its calls. Helm reads a duration only by adding it to a date. */}}
{{- define "weir.grace" -}}
{{- if .Values.terminationGracePeriodSeconds -}}
{{ int64 .Values.terminationGracePeriodSeconds }}
{{- else -}}
{{- $longest := 120 -}}
{{- $epoch := toDate "2006 -0700" "1970 +0000" -}}
{{- range concat (values .Values.config.models) (values (.Values.config.tools | default dict)) -}}
{{- with (. | default dict).timeout -}}
{{- if not (regexMatch "^([0-9.]+(ms|s|m|h))+$" (toString .)) -}}
{{- fail (printf "Cannot read the timeout %v. Set terminationGracePeriodSeconds to outlast it." .) -}}
{{- end -}}
{{- $longest = max $longest (mustDateModify . $epoch | unixEpoch) -}}
{{- end -}}
{{- end -}}
{{ add $longest 60 }}
{{- end -}}
{{- end }}
