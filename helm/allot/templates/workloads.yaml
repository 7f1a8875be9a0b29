{{- if .Values.workloads }}
{{- if not .Values.jobs.enabled }}
{{- fail "workloads needs jobs.enabled" }}
{{- end }}
{{- $name := include "allot.name" . }}
{{- $webhook := include "allot.clusterName" (list . "workloads") }}
{{- $labels := include "allot.labels" (list . "workloads") }}
apiVersion: v1
kind: Service
metadata: {{- include "allot.metadata" (list . "controller") | nindent 2 }}
spec:
  selector: {{- include "allot.selector" (list . "controller") | nindent 4 }}
  ports: [{name: webhook, port: 6834}]
---
# Suspends a labelled Job as it is made. The controller adds its own certificate here.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ $webhook }}
  labels: {{- $labels | nindent 4 }}
webhooks:
  - name: workloads.allot.dev
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: {{ min 30 (mul 10 .Values.probePatience) }}
    clientConfig:
      service: {name: {{ $name }}-controller, namespace: {{ .Release.Namespace | quote }}, port: 6834}
    objectSelector:
      matchExpressions: [{key: allot.dev/partition, operator: Exists}]
    rules:
      - {operations: [CREATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs]}
      - {operations: [CREATE], apiGroups: [jobset.x-k8s.io], apiVersions: [v1alpha2], resources: [jobsets]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $webhook }}
  labels: {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list]}
  # A role within a namespace would be deleted with it, before its Jobs have lost their finalizers.
  - {apiGroups: [batch, jobset.x-k8s.io], resources: [jobs, jobsets], verbs: [get, list, watch, patch]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [{{ $webhook }}]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $webhook }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $webhook }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}-controller, namespace: {{ .Release.Namespace | quote }}}]
{{- range $namespace, $_ := .Values.workloads }}
{{- range $part := list "controller" "nodes" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $webhook }}-{{ $part }}
  namespace: {{ $namespace | quote }}
  labels: {{- $labels | nindent 4 }}
rules:
  {{- if eq $part "nodes" }}
  - {apiGroups: [batch, jobset.x-k8s.io], resources: [jobs, jobsets], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [update, delete]}
  {{- else }}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $webhook }}-{{ $part }}
  namespace: {{ $namespace | quote }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $webhook }}-{{ $part }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}-{{ $part }}, namespace: {{ $.Release.Namespace | quote }}}]
{{- end }}
{{- end }}
{{- end }}
