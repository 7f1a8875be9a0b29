{{- $name := include "allot.name" . }}
{{- if and .Values.database.url (not .Values.database.existingSecret) }}
{{- fail "database.url needs database.existingSecret: the name of a secret with the key \"password\"" }}
{{- end }}
{{- range $part, $ports := include "allot.ports" . | fromYaml }}
{{- $own := get $.Values $part }}
{{- $drives := and (eq $part "nodes") $.Values.jobs.enabled }}
{{- $settings := dict
  "server.address" "0.0.0.0"
  "allot.auth.keys" "/etc/allot/keys"
  "allot.auth.tls" "/etc/allot/tls"
  "spring.datasource.url" ($.Values.database.url | default (printf "jdbc:postgresql://%s-postgres:5432/allot" $name))
  "spring.datasource.username" $.Values.database.username
  "logging.structured.format.console" "ecs" }}
{{- $authority := include "allot.authoritySecret" $ }}
{{- if $authority }}
{{- $_ := set $settings "allot.certificates.authority-key" "/etc/allot/authority/tls.key" }}
{{- end }}
{{- if ne $part "accounting" }}
{{- $_ := set $settings "allot.replica-host" "$(POD_IP)" }}
{{- end }}
{{- if eq $part "scheduler" }}
{{- $_ := set $settings "allot.scheduler.url" ($.Values.url | default (include "allot.url" $)) }}
{{- $_ := set $settings "allot.scheduler.node-service" (printf "%s-nodes:6821" $name) }}
{{- $_ := set $settings "allot.scheduler.accounting-service" (printf "%s-accounting:6822" $name) }}
{{- $_ := set $settings "allot.audit.retention" $.Values.audit.retention }}
{{- if and $.Values.oidc.issuer (not (and $.Values.oidc.audience $.Values.oidc.userClaim)) }}
{{- fail "oidc.issuer needs oidc.audience and oidc.userClaim" }}
{{- end }}
{{- range $key, $value := $.Values.oidc }}
{{- if kindIs "slice" $value }}
{{- range $index, $group := $value }}
{{- $_ := set $settings (printf "allot.oidc.%s[%d]" (kebabcase $key) $index) $group }}
{{- end }}
{{- else if $value }}
{{- $_ := set $settings (printf "allot.oidc.%s" (kebabcase $key)) $value }}
{{- end }}
{{- end }}
{{- end }}
{{- if $drives }}
{{- $_ := set $settings "allot.kubernetes.namespace" (include "allot.jobsNamespace" $) }}
{{- $_ := set $settings "allot.kubernetes.agent-image" (include "allot.image" (list $ "agent")) }}
{{- $_ := set $settings "allot.kubernetes.node-service" (printf "%s-nodes.%s.svc:6821" $name $.Release.Namespace) }}
{{- $_ := set $settings "allot.kubernetes.node-selector" $.Values.jobs.nodeSelector }}
{{- $_ := set $settings "allot.kubernetes.topology-labels" (join "," $.Values.jobs.topologyLabels) }}
{{- end }}
{{- with $.Values.tracing.endpoint }}
{{- $_ := set $settings "allot.traces" . }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "allot.metadata" (list $ $part) | nindent 2 }}
spec:
  replicas: {{ $.Values.stopped | ternary 0 $own.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "allot.selector" (list $ $part) | nindent 6 }}
  template:
    metadata:
      labels: {{- include "allot.labels" (list $ $part) | nindent 8 }}
    spec:
      {{- include "allot.pod" (list $ 10001) | nindent 6 }}
      {{- if $drives }}
      serviceAccountName: {{ $name }}-nodes
      {{- end }}
      automountServiceAccountToken: {{ $drives }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "allot.selector" (list $ $part) | nindent 14 }}
      containers:
        - name: {{ $part }}
          {{- include "allot.container" (list $ $part) | nindent 10 }}
          args:
            {{- range $key, $value := mergeOverwrite $settings $own.settings }}
            - {{ printf "--%s=%v" $key (kindIs "float64" $value | ternary (int64 $value) $value) | quote }}
            {{- end }}
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            - name: SPRING_DATASOURCE_PASSWORD
              valueFrom: {secretKeyRef: {name: {{ include "allot.databaseSecret" $ }}, key: password}}
            {{- range $own.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            {{- range $port, $number := $ports }}
            - {name: {{ $port }}, containerPort: {{ $number }}}
            {{- end }}
          # Ten minutes, because a migration may be waited for.
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: metrics}
            periodSeconds: 2
            timeoutSeconds: {{ $.Values.probePatience }}
            failureThreshold: {{ mul 300 $.Values.probePatience }}
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: metrics}
            timeoutSeconds: {{ mul 10 $.Values.probePatience }}
            failureThreshold: 6
          # The database answers, and this replica leads or can forward to the one that does.
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: metrics}
            periodSeconds: 5
            timeoutSeconds: {{ mul 5 $.Values.probePatience }}
            failureThreshold: 4
          # Calls keep coming until every node has heard that the pod is going.
          lifecycle:
            preStop: {exec: {command: [sleep, "3"]}}
          resources: {{ toJson $own.resources }}
          volumeMounts:
            - {name: keys, mountPath: /etc/allot/keys, readOnly: true}
            - {name: tls, mountPath: /etc/allot/tls, readOnly: true}
            {{- if $authority }}
            - {name: authority, mountPath: /etc/allot/authority, readOnly: true}
            {{- end }}
            - {name: tmp, mountPath: /tmp}
            {{- range $.Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: keys
          secret:
            secretName: {{ include "allot.keysSecret" $ }}
            {{- if ne $part "scheduler" }}
            items: [{key: tls.crt, path: tls.crt}]
            {{- end }}
        - name: tls
          secret: {secretName: {{ include "allot.tlsSecret" $ }}}
        {{- if $authority }}
        - name: authority
          secret: {secretName: {{ $authority }}, items: [{key: tls.key, path: tls.key}]}
        {{- end }}
        - {name: tmp, emptyDir: {}}
        {{- range $.Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "allot.metadata" (list $ $part) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "allot.selector" (list $ $part) | nindent 6 }}
{{- end }}
