{{- if not .Values.database.url }}
{{- $own := .Values.database.bundled }}
apiVersion: v1
kind: Service
metadata: {{- include "allot.metadata" (list . "postgres") | nindent 2 }}
spec:
  selector: {{- include "allot.selector" (list . "postgres") | nindent 4 }}
  ports: [{name: postgres, port: 5432}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "allot.metadata" (list . "postgres") | nindent 2 }}
spec:
  serviceName: {{ include "allot.name" . }}-postgres
  selector:
    matchLabels: {{- include "allot.selector" (list . "postgres") | nindent 6 }}
  template:
    metadata:
      # No version, so that an upgrade of Allot does not restart it.
      labels: {{- include "allot.selector" (list . "postgres") | nindent 8 }}
    spec:
      {{- include "allot.pod" (list . 999) | nindent 6 }}
      automountServiceAccountToken: false
      containers:
        - name: postgres
          image: {{ $own.image | quote }}
          {{- include "allot.restricted" . | nindent 10 }}
          args: [-c, max_connections=200]
          env:
            - {name: POSTGRES_DB, value: allot}
            - {name: POSTGRES_USER, value: {{ .Values.database.username | quote }}}
            - {name: PGDATA, value: /var/lib/postgresql/allot}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: {{ include "allot.databaseSecret" . }}, key: password}}
          ports: [{name: postgres, containerPort: 5432}]
          readinessProbe:
            exec: {command: [pg_isready, -h, 127.0.0.1]}
            periodSeconds: 5
            timeoutSeconds: {{ mul 5 .Values.probePatience }}
          resources: {{ toJson $own.resources }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql}
            - {name: run, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: run, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $own.storageClass }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources: {requests: {storage: {{ $own.storage | quote }}}}
{{- end }}
