apiVersion: 1
providers:
  - name: Allot
    folder: Allot
    type: file
    options:
      path: /etc/grafana/allot
