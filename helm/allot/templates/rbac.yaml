{{- $name := include "allot.name" . }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "allot.metadata" (list . "controller") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-controller
  labels: {{- include "allot.labels" (list . "controller") | nindent 4 }}
rules:
  - apiGroups: [allot.dev]
    resources: [partitions, qoses, reservations, accounts, awards, users]
    verbs: [get, list, watch, patch]
  - apiGroups: [allot.dev]
    resources: [partitions/status, qoses/status, reservations/status, accounts/status, awards/status, users/status]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-controller
  labels: {{- include "allot.labels" (list . "controller") | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-controller}
subjects: [{kind: ServiceAccount, name: {{ $name }}-controller, namespace: {{ .Release.Namespace | quote }}}]
{{- if .Values.jobs.enabled }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "allot.metadata" (list . "nodes") | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-{{ .Release.Namespace }}-nodes
  labels: {{- include "allot.labels" (list . "nodes") | nindent 4 }}
rules:
  # All pods, to know what others hold of each node.
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-{{ .Release.Namespace }}-nodes
  labels: {{- include "allot.labels" (list . "nodes") | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}-{{ .Release.Namespace }}-nodes}
subjects: [{kind: ServiceAccount, name: {{ $name }}-nodes, namespace: {{ .Release.Namespace | quote }}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-nodes
  namespace: {{ include "allot.jobsNamespace" . }}
  labels: {{- include "allot.labels" (list . "nodes") | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods, secrets], verbs: [create, get, list, patch, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [podtemplates], verbs: [get, list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-nodes
  namespace: {{ include "allot.jobsNamespace" . }}
  labels: {{- include "allot.labels" (list . "nodes") | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-nodes}
subjects: [{kind: ServiceAccount, name: {{ $name }}-nodes, namespace: {{ .Release.Namespace | quote }}}]
{{- end }}
