apiVersion: apps/v1
kind: Deployment
metadata: {{- include "allot.metadata" (list . "controller") | nindent 2 }}
spec:
  # Nothing runs through it: while it is away, changes to custom resources wait.
  replicas: {{ .Values.stopped | ternary 0 1 }}
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "allot.selector" (list . "controller") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "allot.labels" (list . "controller") | nindent 8 }}
    spec:
      {{- include "allot.pod" (list . 10001) | nindent 6 }}
      serviceAccountName: {{ include "allot.name" . }}-controller
      initContainers:
        # The controller itself never sees the signing key.
        - name: token
          {{- include "allot.container" (list . "scheduler") | nindent 10 }}
          command: [/bin/sh, -c, allot-scheduler create-token /etc/allot/keys allot-controller 3650 > /tmp/token]
          resources: {{ toJson .Values.controller.resources }}
          volumeMounts:
            - {name: keys, mountPath: /etc/allot/keys, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      containers:
        - name: controller
          {{- include "allot.container" (list . "scheduler") | nindent 10 }}
          command: [allot-controller, {{ .Release.Namespace | quote }}, /tmp/token, 0.0.0.0]
          env:
            - {name: ALLOT_URL, value: {{ include "allot.url" . | quote }}}
            - {name: ALLOT_CA_FILE, value: /etc/allot/trust/ca.crt}
            {{- with .Values.workloads }}
            {{- $namespaces := dict }}
            {{- range $namespace, $payer := . }}
            {{- $_ := set $namespaces $namespace (dict "account" $payer.account "user" ($payer.user | default $namespace)) }}
            {{- end }}
            - name: ALLOT_WORKLOADS
              value: {{ dict "namespaces" $namespaces "webhook" (include "allot.clusterName" (list $ "workloads"))
                "gpuResource" (get $.Values.nodes.settings "allot.kubernetes.gpu-resource" | default "nvidia.com/gpu") | toJson | quote }}
            {{- end }}
          ports: [{name: probe, containerPort: 6833}, {name: webhook, containerPort: 6834}]
          # Both fail while it is not watching its resources.
          readinessProbe:
            httpGet: {path: /, port: probe}
            timeoutSeconds: {{ mul 2 .Values.probePatience }}
          livenessProbe:
            httpGet: {path: /, port: probe}
            timeoutSeconds: {{ mul 2 .Values.probePatience }}
            failureThreshold: {{ mul 30 .Values.probePatience }}
          resources: {{ toJson .Values.controller.resources }}
          volumeMounts:
            - {name: trust, mountPath: /etc/allot/trust, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: keys
          secret: {secretName: {{ include "allot.keysSecret" . }}}
        - {{ include "allot.trustVolume" . }}
        - {name: tmp, emptyDir: {}}
