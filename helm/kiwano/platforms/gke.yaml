# GKE, with a Gateway of the class gke-l7-global-external-managed. Add your publicUrl, and name the Gateway in
# httpRoute.parentRefs.
# Only read: written from its documentation, and never run.
ingress:
  enabled: false
httpRoute:
  enabled: true
  # GKE refuses a route with timeouts, and does not list kubernetes.io/ws among its protocols.
  timeouts: false
  appProtocol: HTTP

service:
  policies:
    GCPBackendPolicy:
      apiVersion: networking.gke.io/v1
      spec:
        default:
          # The default of 30 s would cut quiet WebSockets, and long waits for events.
          timeoutSec: 3600
          # Keeps the clients of a stopping proxy. Keep it above settings.drainTimeoutMs.
          connectionDraining: { drainingTimeoutSec: 120 }

allocator:
  preStopSeconds: 60

# Google's load balancers and health checks come from these networks.
networkPolicy:
  clients:
    - ipBlock: { cidr: 35.191.0.0/16 }
    - ipBlock: { cidr: 130.211.0.0/22 }
