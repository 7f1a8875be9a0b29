{{- range $part, $ports := include "allot.ports" . | fromYaml }}
{{- $service := (get $.Values $part).service }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "allot.metadata" (list $ $part) | nindent 2 }}
  annotations: {{ toJson $service.annotations }}
spec:
  type: {{ $service.type }}
  selector: {{- include "allot.selector" (list $ $part) | nindent 4 }}
  ports:
    {{- range $port, $number := omit $ports "metrics" }}
    - {name: {{ $port }}, port: {{ $number }}, appProtocol: {{ eq $port "grpc" | ternary "tls" "https" }}}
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
