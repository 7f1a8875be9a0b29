# An Argo CD Application for the chart. Argo CD renders a chart without looking at the cluster, so the
# chart makes up new secrets each time. The last two entries keep those of the first sync.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: allot, namespace: argocd}
spec:
  project: default
  source:
    repoURL: https://git.example.org/allot.git
    path: helm/allot
    helm:
      valuesObject:
        image: {prefix: registry.example.org/}
  destination: {server: https://kubernetes.default.svc, namespace: allot}
  ignoreDifferences:
    - {kind: Secret, jsonPointers: [/data]}
    - {kind: ConfigMap, name: allot-authority, jsonPointers: [/data]}
  syncPolicy:
    syncOptions: [CreateNamespace=true, RespectIgnoreDifferences=true]
