{{- /* ingress-nginx would otherwise buffer streams, cut them after a minute, and refuse long scripts. */}}
{{- $nginx := dict
  "nginx.ingress.kubernetes.io/proxy-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-read-timeout" "3600"
  "nginx.ingress.kubernetes.io/proxy-body-size" "32m" }}
{{- range $kind, $own := .Values.ingress }}
{{- if $own.enabled }}
{{- $host := required (printf "ingress.%s.host is required" $kind) $own.host }}
{{- $grpc := eq $kind "grpc" }}
{{- /* Each ingress controller has its own way to be told that the scheduler's ports have TLS. */}}
{{- $protocol := dict
  "nginx.ingress.kubernetes.io/backend-protocol" ($grpc | ternary "GRPCS" "HTTPS")
  "nginx.org/ssl-services" (printf "%s-scheduler" (include "allot.name" $))
  "haproxy.org/server-ssl" "true"
  "haproxy-ingress.github.io/backend-protocol" ($grpc | ternary "grpcs" "h1-ssl")
  "alb.ingress.kubernetes.io/backend-protocol" "HTTPS"
  "alb.ingress.kubernetes.io/backend-protocol-version" ($grpc | ternary "GRPC" "HTTP1") }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "allot.metadata" (list $ $kind) | nindent 2 }}
  annotations: {{ mergeOverwrite $protocol $nginx $own.annotations | toJson }}
spec:
  {{- with $own.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with $own.tlsSecret }}
  tls: [{hosts: [{{ quote $host }}], secretName: {{ quote . }}}]
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "allot.name" $ }}-scheduler
                port: {name: {{ $grpc | ternary "grpc" "https" }}}
{{- end }}
{{- end }}
{{- if include "allot.usesTraefik" . }}
---
# Traefik dials a pod by its address, and checks its certificate.
apiVersion: traefik.io/v1alpha1
kind: ServersTransport
metadata: {{- include "allot.metadata" (list . "scheduler") | nindent 2 }}
spec:
  serverName: {{ include "allot.name" . }}-scheduler.{{ .Release.Namespace }}.svc
  rootCAsSecrets: [{{ include "allot.tlsSecret" . }}]
{{- end }}
