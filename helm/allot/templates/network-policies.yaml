{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $own := dict }}
{{- range list "scheduler" "nodes" "accounting" "controller" "test" }}
{{- $_ := set $own . (dict "podSelector" (dict "matchLabels" (include "allot.selector" (list $ .) | fromYaml))) }}
{{- end }}
{{- $jobs := dict "namespaceSelector" (dict "matchLabels" (dict "kubernetes.io/metadata.name" (include "allot.jobsNamespace" .))) }}
{{- $clients := empty $policy.clients | ternary list (concat $policy.clients (list $own.scheduler $own.controller $own.test $jobs)) }}
{{- $agents := concat $policy.agents (list $own.scheduler $own.nodes $jobs) }}
{{- if and (ne .Values.nodes.service.type "ClusterIP") (empty $policy.agents) }}{{ $agents = list }}{{ end }}
{{- $rules := dict
  "scheduler" (dict "6820" $clients "7820" $clients "6830" $policy.metrics)
  "nodes" (dict "6821" $agents "6831" $policy.metrics)
  "accounting" (dict "6822" (list $own.scheduler) "6832" $policy.metrics)
  "controller" (empty .Values.workloads | ternary dict (dict "6834" list)) }}
{{- if not .Values.database.url }}
{{- $_ := set $rules "postgres" (dict "5432" (list $own.scheduler $own.nodes $own.accounting)) }}
{{- end }}
{{- range $part, $ports := $rules }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "allot.metadata" (list $ $part) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "allot.selector" (list $ $part) | nindent 6 }}
  policyTypes: [Ingress]
  {{- with $ports }}
  ingress:
    {{- range $port, $peers := . }}
    - ports: [{port: {{ $port }}}]
      {{- with $peers }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if .Values.jobs.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "allot.metadata" (list . "jobs") | nindent 2 }}
  namespace: {{ include "allot.jobsNamespace" . }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/managed-by: allot}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {}}]
{{- end }}
{{- end }}
