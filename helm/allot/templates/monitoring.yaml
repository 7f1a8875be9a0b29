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
{{- $labels := include "allot.labels" (list . "monitoring") | fromYaml | merge (deepCopy $monitoring.labels) }}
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
