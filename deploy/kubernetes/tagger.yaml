apiVersion: apps/v1
kind: Deployment
metadata:
  name: tagger
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: tagger}
  template:
    metadata:
      labels: {app.kubernetes.io/component: tagger}
    spec:
      containers:
        - name: dateline
          image: dateline
          args: [serve, tagger]
          ports:
            - {name: metrics, containerPort: 9402}
          resources:
            requests: {cpu: "1", memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: tagger
spec:
  # Headless, so that the name lists every pod for Prometheus.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: tagger}
  ports:
    - {name: metrics, port: 9402}
