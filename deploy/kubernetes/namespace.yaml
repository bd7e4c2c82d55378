apiVersion: v1
kind: Namespace
metadata:
  name: dateline
  labels:
    pod-security.kubernetes.io/enforce: restricted
