apiVersion: apps/v1
kind: Deployment
metadata:
  name: resolver
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: resolver}
  template:
    metadata:
      labels: {app.kubernetes.io/component: resolver}
    spec:
      containers:
        - name: dateline
          image: dateline
          args: [serve, resolver]
          ports:
            - {name: metrics, containerPort: 9404}
          resources:
            requests: {cpu: "1", memory: 1Gi}
          volumeMounts:
            - {name: network, mountPath: /var/lib/dateline/network, readOnly: true}
      volumes:
        - name: network
          persistentVolumeClaim: {claimName: network}
---
apiVersion: v1
kind: Service
metadata:
  name: resolver
spec:
  # Headless, so that the name lists every pod for Prometheus.
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: resolver}
  ports:
    - {name: metrics, port: 9404}
