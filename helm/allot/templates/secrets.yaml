{{- /* Each is generated once, found again by every upgrade, and left by an uninstall. */}}
{{- $name := include "allot.name" . }}
{{- $secrets := dict }}
{{- $found := dict }}
{{- range list "keys" "ca" "tls" "postgres" }}
{{- $_ := set $found . (lookup "v1" "Secret" $.Release.Namespace (printf "%s-%s" $name .)).data }}
{{- end }}

{{- if not .Values.keys.existingSecret }}
{{- if not $found.keys }}
{{- $pair := genSelfSignedCert "allot-tokens" nil nil 36500 }}
{{- $_ := set $found "keys" (dict "tls.crt" (b64enc $pair.Cert) "tls.key" (b64enc $pair.Key)) }}
{{- end }}
{{- $_ := set $secrets "keys" $found.keys }}
{{- end }}

{{- if not .Values.database.existingSecret }}
{{- $_ := set $secrets "postgres" ($found.postgres | default (dict "password" (randAlphaNum 32 | b64enc))) }}
{{- end }}

{{- if not .Values.tls.existingSecret }}
{{- if .Values.tls.authoritySecret }}
{{- fail "tls.authoritySecret has no effect without tls.existingSecret" }}
{{- end }}
{{- $names := list }}
{{- range list "scheduler" "nodes" "accounting" }}
{{- $names = concat $names (list (printf "%s-%s" $name .) (printf "%s-%s.%s.svc" $name . $.Release.Namespace)) }}
{{- end }}
{{- $names = concat $names (list "localhost" "127.0.0.1") .Values.tls.extraNames }}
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
{{- else if .Values.tls.extraNames }}
{{- fail "tls.extraNames has no effect with tls.existingSecret: put the names in that certificate" }}
{{- end }}

{{- range $part, $data := $secrets }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "allot.metadata" (list $ $part) | nindent 2 }}
  annotations: {helm.sh/resource-policy: keep}
data: {{ toJson $data }}
{{- end }}
