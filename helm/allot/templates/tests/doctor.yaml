{{- $user := .Values.test.user | default (.Values.jobs.enabled | ternary .Values.jobs.firstUser.name "") -}}
apiVersion: v1
kind: Pod
metadata:
  {{- include "allot.metadata" (list . "test") | nindent 2 }}
  annotations: {helm.sh/hook: test}
spec:
  {{- include "allot.pod" (list . 10001) | nindent 2 }}
  automountServiceAccountToken: false
  restartPolicy: Never
  containers:
    - name: doctor
      {{- include "allot.container" (list . "scheduler") | nindent 6 }}
      command:
        - /bin/sh
        - -ec
        - |
          ALLOT_TOKEN=$(allot-scheduler create-token /etc/allot/keys "$0" 1)
          export ALLOT_TOKEN ALLOT_WARM_SECONDS=0
          allot doctor
          {{- if $user }}
          cd /tmp
          status=0
          job=$(sbatch --parsable --wait --job-name=helm-test --time=5 --deadline=now+1hour --export=NONE "$@" \
            --wrap 'echo "Job $SLURM_JOB_ID ran on $SLURMD_NODENAME."') || status=$?
          [ $status = 0 ] || { [ -z "$job" ] || allot why "$job"; exit $status; }
          allot logs "$job"
          {{- end }}
      args: {{ prepend .Values.test.options ($user | default "helm-test") | toJson }}
      env:
        - {name: ALLOT_URL, value: {{ include "allot.url" . | quote }}}
        - {name: ALLOT_CA_FILE, value: /etc/allot/trust/ca.crt}
        - {name: ALLOT_RETRY_SECONDS, value: "60"}
      resources: {{ toJson .Values.controller.resources }}
      volumeMounts:
        - {name: keys, mountPath: /etc/allot/keys, readOnly: true}
        - {name: trust, mountPath: /etc/allot/trust, readOnly: true}
        - {name: tmp, mountPath: /tmp}
  volumes:
    - name: keys
      secret: {secretName: {{ include "allot.keysSecret" . }}}
    - {{ include "allot.trustVolume" . }}
    - {name: tmp, emptyDir: {}}
