apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: example
spec:
  url: https://charts.example.com
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: metrics-store
spec:
  chart:
    spec:
      chart: metrics-store
      version: 1.4.0
      sourceRef: {kind: HelmRepository, name: example}
  values:
    persistence:
      size: 50Gi
