{{- if .Values.certManager.enabled }}
{{- $name := include "allot.name" . }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "allot.metadata" (list . "self") | nindent 2 }}
spec: {selfSigned: {}}
{{- if not .Values.keys.existingSecret }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "allot.metadata" (list . "keys") | nindent 2 }}
spec:
  secretName: {{ $name }}-keys
  commonName: allot-tokens
  duration: 8760h
  privateKey: {algorithm: RSA, size: 2048, rotationPolicy: Always}
  issuerRef: {name: {{ $name }}-self}
{{- end }}
{{- if not .Values.tls.existingSecret }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "allot.metadata" (list . "ca") | nindent 2 }}
spec:
  secretName: {{ $name }}-ca
  commonName: allot
  isCA: true
  duration: 175200h
  # Nodes and clients would know nothing of a new key.
  privateKey: {algorithm: RSA, size: 2048, rotationPolicy: Never}
  issuerRef: {name: {{ $name }}-self}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "allot.metadata" (list . "ca") | nindent 2 }}
spec: {ca: {secretName: {{ $name }}-ca}}
---
{{- $names := include "allot.tlsNames" . | splitList "," }}
{{- $addresses := list }}
{{- range $names }}
{{- if regexMatch "^[0-9.]+$|:" . }}{{ $addresses = append $addresses . }}{{ $names = without $names . }}{{ end }}
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "allot.metadata" (list . "tls") | nindent 2 }}
spec:
  secretName: {{ $name }}-tls
  commonName: "allot:service"
  dnsNames: {{ toJson $names }}
  ipAddresses: {{ toJson $addresses }}
  usages: [digital signature, key encipherment, server auth, client auth]
  duration: 8760h
  issuerRef: {name: {{ $name }}-ca}
{{- end }}
{{- end }}
