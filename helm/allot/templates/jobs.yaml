{{- if .Values.jobs.enabled }}
{{- $namespace := include "allot.jobsNamespace" . }}
{{- if eq $namespace .Release.Namespace }}
{{- fail "jobs.namespace must differ from the release's, or the node service could read the signing key" }}
{{- end }}
{{- if .Values.jobs.createNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ $namespace }}
  labels:
    {{- include "allot.labels" (list . "jobs") | nindent 4 }}
    pod-security.kubernetes.io/enforce: {{ .Values.jobs.podSecurity }}
  # It may hold volumes and running jobs.
  annotations: {helm.sh/resource-policy: keep}
{{- end }}
---
# Gives each pod of a job a name that its peers can resolve.
apiVersion: v1
kind: Service
metadata:
  name: allot-jobs
  namespace: {{ $namespace }}
  labels: {{- include "allot.labels" (list . "jobs") | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/managed-by: allot}
{{- with .Values.jobs.partition }}
{{- if .name }}
---
apiVersion: allot.dev/v1
kind: Partition
metadata:
  name: {{ .name | quote }}
  labels: {allot.dev/keep-setting: "true"}
spec:
  nodes: ALL
  isDefault: {{ .isDefault }}
  defaultMemoryPerCpuMib: {{ int64 .defaultMemoryPerCpuMib }}
  containers: {image: {{ .image | quote }}, podTemplate: {{ .podTemplate | quote }}{{ with .scriptOn }}, scriptOn: {{ . }}{{ end }}}
{{- end }}
{{- end }}
{{- with .Values.jobs.firstUser }}
{{- if .name }}
---
apiVersion: allot.dev/v1
kind: User
metadata:
  name: {{ .name | quote }}
  labels: {allot.dev/keep-setting: "true"}
spec: {uid: {{ int64 .uid }}}
{{- end }}
{{- end }}
{{- end }}
