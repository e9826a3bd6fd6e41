apiVersion: svcc.dev/v1alpha1
kind: Build
metadata:
  name: services
  annotations:
    config.kubernetes.io/function: "exec: {path: svcc}"
spec:
  paths: [services]
  params: {env: prod}
