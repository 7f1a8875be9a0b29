{{- /* Each is generated once, found again by every upgrade, and left by an uninstall. */}}
{{- $name := include "allot.name" . }}
{{- $secrets := dict }}
{{- $found := dict }}
{{- range list "keys" "ca" "tls" "postgres" }}
{{- $_ := set $found . (lookup "v1" "Secret" $.Release.Namespace (printf "%s-%s" $name .)).data }}
{{- end }}

{{- if not (or .Values.keys.existingSecret .Values.certManager.enabled) }}
{{- if not $found.keys }}
{{- $pair := genSelfSignedCert "allot-tokens" nil nil 36500 }}
{{- $_ := set $found "keys" (dict "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key)) }}
{{- end }}
{{- $_ := set $secrets "keys" $found.keys }}
{{- end }}

{{- if not .Values.database.existingSecret }}
{{- $_ := set $secrets "postgres" ($found.postgres | default (dict "password" (randAlphaNum 32 | b64enc))) }}
{{- end }}

{{- if and .Values.tls.authoritySecret (not .Values.tls.existingSecret) }}
{{- fail "tls.authoritySecret has no effect without tls.existingSecret" }}
{{- end }}
{{- if and .Values.tls.extraNames .Values.tls.existingSecret }}
{{- fail "tls.extraNames has no effect with tls.existingSecret: put the names in that certificate" }}
{{- end }}
{{- if not (or .Values.tls.existingSecret .Values.certManager.enabled) }}
{{- $names := include "allot.tlsNames" . | splitList "," }}
{{- $listed := join "," $names | b64enc }}
{{- if not $found.ca }}
{{- $new := genCA "allot" 7300 }}
{{- $_ := set $found "ca" (dict "tls.crt" (b64enc $new.Cert) "tls.key" (b64enc $new.Key)) }}
{{- $_ := unset $found "tls" }}
{{- end }}
{{- if ne (get ($found.tls | default dict) "names") $listed }}
{{- $addresses := list }}
{{- range $names }}
{{- if regexMatch "^[0-9.]+$|:" . }}{{ $addresses = append $addresses . }}{{ $names = without $names . }}{{ end }}
{{- end }}
{{- $pair := genSignedCert "allot:service" $addresses $names 1825 (buildCustomCert (get $found.ca "tls.crt") (get $found.ca "tls.key")) }}
{{- $_ := set $found "tls" (dict "names" $listed "ca.crt" (get $found.ca "tls.crt") "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key)) }}
{{- end }}
{{- $_ := set $secrets "ca" $found.ca }}
{{- $_ := set $secrets "tls" $found.tls }}
{{- if and (or .Values.gateway.restHost .Values.gateway.grpcHost) (not .Values.gateway.authorityConfigMap) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "allot.metadata" (list . "authority") | nindent 2 }}
data:
  ca.crt: {{ get $found.tls "ca.crt" | b64dec | quote }}
{{- end }}
{{- end }}

{{- range $part, $data := $secrets }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "allot.metadata" (list $ $part) | nindent 2 }}
  annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: "Prune=false,Delete=false"}
{{- if eq $part "postgres" }}
# A tool that only renders the chart makes up a new password each time, which the database would refuse.
immutable: true
{{- end }}
data: {{ toJson $data }}
{{- end }}
