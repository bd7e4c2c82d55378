# The updaters write snapshots here; resolvers and consoles on any node read them.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: network
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
