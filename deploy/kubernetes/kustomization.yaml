# The five services, for a Kafka cluster that you already have. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: dateline

resources:
  - namespace.yaml
  - network-volume.yaml
  - ingest.yaml
  - tagger.yaml
  - updater.yaml
  - resolver.yaml
  - console.yaml

patches:
  - path: every-service.yaml
    target: {kind: Deployment}

labels:
  - pairs: {app.kubernetes.io/name: dateline}
    includeSelectors: true

images:
  - {name: dateline, newName: dateline, newTag: 0.1.0}

configMapGenerator:
  - name: dateline
    literals:
      - DATELINE_BOOTSTRAP_SERVERS=kafka:9092
      - DATELINE_SNAPSHOTS=/var/lib/dateline/network
      - DATELINE_HTTP_HOST=0.0.0.0
      - DATELINE_METRICS_HOST=0.0.0.0
