modules:
  svcc:
    path: oci://localhost/svcc-dev/svcc
    version: 0.0.0-dev
    configs:
      default:
        kubeVersion: "1.33"
        failOn: warning
        defaults:
          labels: {team: shop}
          gke: {internal: true}
        policies:
        - name: no-plain-http
          expression: object.spec.type != 'LoadBalancer' || object.spec.ports.all(p, p.port != 80)
          message: a load balancer must not serve port 80
