apiVersion: svcc.dev/v1alpha1
kind: Check
metadata:
  name: services
  annotations:
    config.kubernetes.io/function: "exec: {path: svcc}"
spec:
  validator: true
