{{- $gateway := .Values.gateway }}
{{- if or $gateway.restHost $gateway.grpcHost }}
{{- if not $gateway.parentRefs }}
{{- fail "gateway.restHost and gateway.grpcHost need gateway.parentRefs, such as [{name: web, namespace: gateways}]" }}
{{- end }}
{{- $name := include "allot.name" . }}
{{- /* gRPC has an HTTPRoute too, since Traefik applies no BackendTLSPolicy to a GRPCRoute. */}}
{{- range $kind, $host := dict "rest" $gateway.restHost "grpc" $gateway.grpcHost }}
{{- if $host }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{- include "allot.metadata" (list $ $kind) | nindent 2 }}
spec:
  parentRefs: {{ toJson $gateway.parentRefs }}
  hostnames: [{{ quote $host }}]
  rules:
    - backendRefs: [{name: {{ $name }}-scheduler, port: {{ eq $kind "grpc" | ternary 7820 6820 }}}]
      matches: [{path: {type: PathPrefix, value: /}}]
      # Watches and followed output last for as long as their readers like.
      timeouts: {request: 0s}
{{- end }}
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
