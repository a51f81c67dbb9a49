# EKS, with the AWS Load Balancer Controller. Add your publicUrl, with https. The controller finds the certificate in ACM.
# Only read: written from its documentation, and never run.
ingress:
  enabled: true
  className: alb
  # A load balancer takes 100 target groups, and each proxy needs one. Every further host gets its own load balancer.
  proxiesPerHost: 90
  annotations:
    alb.ingress.kubernetes.io/scheme: internet-facing
    alb.ingress.kubernetes.io/target-type: ip
    # A second listener would double the rules, of which a load balancer takes 100.
    alb.ingress.kubernetes.io/listen-ports: '[{"HTTPS": 443}]'
    alb.ingress.kubernetes.io/healthcheck-interval-seconds: "5"
    alb.ingress.kubernetes.io/healthcheck-timeout-seconds: "4"
    # Keeps the clients of a stopping proxy. Keep it above settings.drainTimeoutMs.
    alb.ingress.kubernetes.io/target-group-attributes: deregistration_delay.timeout_seconds=120

allocator:
  preStopSeconds: 30

# The load balancer is no pod. To admit nobody else, list its subnets as ipBlock entries.
networkPolicy:
  clients: []
