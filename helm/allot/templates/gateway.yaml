{{- $gateway := .Values.gateway }}
{{- if or $gateway.restHost $gateway.grpcHost }}
{{- if not $gateway.parentRefs }}
{{- fail "gateway.restHost and gateway.grpcHost need gateway.parentRefs, such as [{name: web, namespace: gateways}]" }}
{{- end }}
{{- $name := include "allot.name" . }}
{{- with $gateway.restHost }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{- include "allot.metadata" (list $ "rest") | nindent 2 }}
spec:
  parentRefs: {{ toJson $gateway.parentRefs }}
  hostnames: [{{ quote . }}]
  rules:
    - backendRefs: [{name: {{ $name }}-scheduler, port: 6820}]
      matches: [{path: {type: PathPrefix, value: /}}]
      # Watches and followed output last for as long as their readers like.
      timeouts: {request: 0s}
{{- end }}
{{- with $gateway.grpcHost }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: {{- include "allot.metadata" (list $ "grpc") | nindent 2 }}
spec:
  parentRefs: {{ toJson $gateway.parentRefs }}
  hostnames: [{{ quote . }}]
  rules:
    - backendRefs: [{name: {{ $name }}-scheduler, port: 7820}]
{{- end }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {{- include "allot.metadata" (list . "scheduler") | nindent 2 }}
spec:
  targetRefs: [{group: "", kind: Service, name: {{ $name }}-scheduler}]
  validation:
    hostname: {{ $name }}-scheduler.{{ .Release.Namespace }}.svc
    caCertificateRefs:
      {{- if or $gateway.authorityConfigMap (not (or .Values.tls.existingSecret .Values.certManager.enabled)) }}
      - {group: "", kind: ConfigMap, name: {{ $gateway.authorityConfigMap | default (printf "%s-authority" $name) }}}
      {{- else }}
      - {group: "", kind: Secret, name: {{ include "allot.tlsSecret" . }}}
      {{- end }}
{{- end }}
