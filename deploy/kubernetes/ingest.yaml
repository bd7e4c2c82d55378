apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingest
spec:
  replicas: 1
  # Two at once would each follow the same feeds and wikis.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/component: ingest}
  template:
    metadata:
      labels: {app.kubernetes.io/component: ingest}
    spec:
      containers:
        - name: dateline
          image: dateline
          args: [serve, ingest]
          env:
            - {name: DATELINE_STATE, value: /var/lib/dateline/ingest}
          ports:
            - {name: metrics, containerPort: 9401}
            - {name: http, containerPort: 8081}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          volumeMounts:
            - {name: ingest, mountPath: /var/lib/dateline/ingest}
      volumes:
        - name: ingest
          persistentVolumeClaim: {claimName: ingest}
---
apiVersion: v1
kind: Service
metadata:
  name: ingest
spec:
  # Headless, so that the name lists every pod for Prometheus.
  clusterIP: None
  selector: {app.kubernetes.io/component: ingest}
  ports:
    - {name: metrics, port: 9401}
    - {name: http, port: 8081}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ingest
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
