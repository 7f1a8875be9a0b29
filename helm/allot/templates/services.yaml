{{- range $part, $ports := include "allot.ports" . | fromYaml }}
{{- $service := (get $.Values $part).service }}
{{- $annotations := deepCopy $service.annotations }}
{{- if and (eq $part "scheduler") (or $.Values.ingress.rest.enabled $.Values.ingress.grpc.enabled) }}
{{- /* These ingress controllers read from the Service that its ports have TLS. */}}
{{- $_ := merge $annotations (dict
  "traefik.ingress.kubernetes.io/service.serversscheme" "https"
  "projectcontour.io/upstream-protocol.tls" "6820"
  "projectcontour.io/upstream-protocol.h2" "7820"
  "cloud.google.com/app-protocols" `{"https": "HTTPS", "grpc": "HTTP2"}`
  "konghq.com/protocol" "https") }}
{{- if include "allot.usesTraefik" $ }}
{{- $_ := merge $annotations (dict "traefik.ingress.kubernetes.io/service.serverstransport" (printf "%s-%s-scheduler@kubernetescrd" $.Release.Namespace (include "allot.name" $))) }}
{{- end }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "allot.metadata" (list $ $part) | nindent 2 }}
  annotations: {{ toJson $annotations }}
spec:
  type: {{ $service.type }}
  selector: {{- include "allot.selector" (list $ $part) | nindent 4 }}
  ports:
    {{- range $port, $number := omit $ports "metrics" }}
    - {name: {{ $port }}, port: {{ $number }}, appProtocol: {{ eq $part "scheduler" | ternary "https" "tls" }}}
    {{- end }}
---
# Apart, so that a load balancer never publishes metrics.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "allot.name" $ }}-{{ $part }}-metrics
  labels: {{- include "allot.labels" (list $ "metrics") | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "allot.selector" (list $ $part) | nindent 4 }}
  ports:
    - {name: metrics, port: {{ $ports.metrics }}}
{{- end }}
