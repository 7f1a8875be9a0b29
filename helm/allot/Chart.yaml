apiVersion: v2
name: allot
description: A cluster resource manager that runs batch jobs on Kubernetes and on bare metal
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.29.0-0"
