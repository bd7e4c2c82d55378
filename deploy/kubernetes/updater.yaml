apiVersion: apps/v1
kind: Deployment
metadata:
  name: updater
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: updater}
  template:
    metadata:
      labels: {app.kubernetes.io/component: updater}
    spec:
      containers:
        - name: dateline
          image: dateline
          args: [serve, updater]
          ports:
            - {name: metrics, containerPort: 9403}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
          volumeMounts:
            - {name: network, mountPath: /var/lib/dateline/network}
      volumes:
        - name: network
          persistentVolumeClaim: {claimName: network}
---
apiVersion: v1
kind: Service
metadata:
  name: updater
spec:
  # Headless, so that the name lists every pod for Prometheus.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: updater}
  ports:
    - {name: metrics, port: 9403}
