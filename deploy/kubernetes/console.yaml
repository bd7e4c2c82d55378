apiVersion: apps/v1
kind: Deployment
metadata:
  name: console
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: console}
  template:
    metadata:
      labels: {app.kubernetes.io/component: console}
    spec:
      containers:
        - name: dateline
          image: dateline
          args: [serve, console]
          ports:
            - {name: metrics, containerPort: 9405}
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
          volumeMounts:
            - {name: network, mountPath: /var/lib/dateline/network, readOnly: true}
      volumes:
        - name: network
          persistentVolumeClaim: {claimName: network}
---
apiVersion: v1
kind: Service
metadata:
  name: console
spec:
  # Headless, so that the name lists every pod for Prometheus.
  clusterIP: None
  selector: {app.kubernetes.io/component: console}
  ports:
    - {name: metrics, port: 9405}
    - {name: http, port: 8080}
