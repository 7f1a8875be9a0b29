{{- define "allot.name" -}}
{{ .Release.Name | trunc 40 | trimSuffix "-" }}
{{- end }}

{{- define "allot.jobsNamespace" -}}
{{ .Values.jobs.namespace | default (printf "%s-jobs" (include "allot.name" .)) }}
{{- end }}

{{- define "allot.url" -}}
https://{{ include "allot.name" . }}-scheduler.{{ .Release.Namespace }}.svc:6820
{{- end }}

{{- define "allot.keysSecret" -}}
{{ .Values.keys.existingSecret | default (printf "%s-keys" (include "allot.name" .)) }}
{{- end }}

{{- define "allot.tlsSecret" -}}
{{ .Values.tls.existingSecret | default (printf "%s-tls" (include "allot.name" .)) }}
{{- end }}

{{- /* Empty where the services do not have the authority's key. */}}
{{- define "allot.authoritySecret" -}}
{{ empty .Values.tls.existingSecret | ternary (printf "%s-ca" (include "allot.name" .)) .Values.tls.authoritySecret }}
{{- end }}

{{- /* A volume for a client of the scheduler, with ca.crt and no key. */}}
{{- define "allot.trustVolume" -}}
{name: trust, secret: {secretName: {{ include "allot.tlsSecret" . }}, items: [{key: ca.crt, path: ca.crt}]}}
{{- end }}

{{- define "allot.databaseSecret" -}}
{{ .Values.database.existingSecret | default (printf "%s-postgres" (include "allot.name" .)) }}
{{- end }}

{{- /* The names in the services' certificate, separated by commas. */}}
{{- define "allot.tlsNames" -}}
{{- $name := include "allot.name" . }}
{{- $names := list }}
{{- range list "scheduler" "nodes" "accounting" }}
{{- $names = concat $names (list (printf "%s-%s" $name .) (printf "%s-%s.%s.svc" $name . $.Release.Namespace)) }}
{{- end }}
{{- concat $names (list "localhost" "127.0.0.1") .Values.tls.extraNames | join "," }}
{{- end }}

{{- /* The name of what is not in a namespace. It takes a list of the root and a part's name. */}}
{{- define "allot.clusterName" -}}
{{ include "allot.name" (first .) }}-{{ (first .).Release.Namespace }}-{{ last . }}
{{- end }}

{{- define "allot.usesTraefik" -}}
{{ if and (or .Values.ingress.rest.enabled .Values.ingress.grpc.enabled) (.Capabilities.APIVersions.Has "traefik.io/v1alpha1/ServersTransport") }}yes{{ end }}
{{- end }}

{{- /* Each service's ports. */}}
{{- define "allot.ports" -}}
scheduler: {https: 6820, grpc: 7820, metrics: 6830}
nodes: {grpc: 6821, metrics: 6831}
accounting: {grpc: 6822, metrics: 6832}
{{- end }}

{{- /* These take a list of the root and a part's name. */}}
{{- define "allot.selector" -}}
app.kubernetes.io/name: allot
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "allot.labels" -}}
{{ include "allot.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "allot.metadata" -}}
name: {{ include "allot.name" (first .) }}-{{ last . }}
labels: {{- include "allot.labels" . | nindent 2 }}
{{- end }}

{{- define "allot.image" -}}
{{- $image := (first .).Values.image -}}
{{ printf "%sallot-%s:%s" $image.prefix (last .) ($image.tag | default (first .).Chart.AppVersion) }}
{{- end }}

{{- define "allot.container" -}}
image: {{ include "allot.image" . | quote }}
imagePullPolicy: {{ (first .).Values.image.pullPolicy }}
{{ include "allot.restricted" . }}
{{- end }}

{{- define "allot.restricted" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- /* Takes a list of the root and a uid. */}}
{{- define "allot.pod" -}}
{{- $values := (first .).Values -}}
# A variable such as ALLOT_SCHEDULER_PORT would be read as a setting.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- with $values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- with $values.nodeSelector }}
nodeSelector: {{ toJson . }}
{{- end }}
{{- with $values.tolerations }}
tolerations: {{ toJson . }}
{{- end }}
{{- with $values.priorityClassName }}
priorityClassName: {{ . | quote }}
{{- end }}
{{- end }}
