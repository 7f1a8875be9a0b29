{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.dashboards }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "allot.name" . }}-dashboards
  labels: {{ include "allot.labels" (list . "dashboards") | fromYaml | merge (deepCopy $monitoring.dashboardLabels) | toJson }}
data:
  {{- range $path, $_ := .Files.Glob "dashboards/*.json" }}
  allot-{{ base $path }}: {{ $.Files.Get $path | quote }}
  {{- end }}
{{- end }}
{{- /* A Prometheus takes only what has the labels that it selects by. Unless it can be looked up, it is taken to be kube-prometheus-stack's under that name. */}}
{{- $selected := dict "release" "kube-prometheus-stack" }}
{{- if and (or $monitoring.serviceMonitors $monitoring.alerts) (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1/Prometheus") }}
{{- range (lookup "monitoring.coreos.com/v1" "Prometheus" "" "").items }}
{{- $_ := mergeOverwrite $selected (dig "serviceMonitorSelector" "matchLabels" dict .spec) (dig "ruleSelector" "matchLabels" dict .spec) }}
{{- end }}
{{- end }}
{{- $labels := merge (deepCopy $monitoring.labels) $selected (include "allot.labels" (list . "monitoring") | fromYaml) }}
{{- if $monitoring.serviceMonitors }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "allot.name" . }}
  labels: {{ toJson $labels }}
spec:
  selector:
    matchLabels: {{- include "allot.selector" (list . "metrics") | nindent 6 }}
  endpoints:
    # Without honorLabels the operator would overwrite the label "service".
    - {port: metrics, path: /actuator/prometheus, honorLabels: true}
{{- end }}
{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "allot.name" . }}
  labels: {{ toJson $labels }}
spec: {{- .Files.Get "alerts/rules.yaml" | nindent 2 }}
{{- end }}
