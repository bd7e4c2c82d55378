apiVersion: 1
providers:
  - name: Dateline
    folder: Dateline
    type: file
    options:
      path: /etc/grafana/dashboards
