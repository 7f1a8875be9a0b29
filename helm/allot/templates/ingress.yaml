{{- /* ingress-nginx would otherwise buffer streams, cut them after a minute, and refuse long scripts. */}}
{{- $nginx := dict
  "nginx.ingress.kubernetes.io/proxy-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-read-timeout" "3600"
  "nginx.ingress.kubernetes.io/proxy-body-size" "32m" }}
{{- range $kind, $own := .Values.ingress }}
{{- if $own.enabled }}
{{- $host := required (printf "ingress.%s.host is required" $kind) $own.host }}
{{- $protocol := dict "nginx.ingress.kubernetes.io/backend-protocol" (eq $kind "grpc" | ternary "GRPCS" "HTTPS") }}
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
                port: {name: {{ eq $kind "grpc" | ternary "grpc" "http" }}}
{{- end }}
{{- end }}
