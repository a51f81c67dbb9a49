# Envoy Gateway 1.2 or later. Add your publicUrl, and name your Gateway in httpRoute.parentRefs.
# Only read: written from its documentation, and never run.
ingress:
  enabled: false
httpRoute:
  enabled: true
  policies:
    # By default, Envoy opens at most 1,024 connections to a backend. Keep these above settings.maxConnections.
    BackendTrafficPolicy:
      apiVersion: gateway.envoyproxy.io/v1alpha1
      spec:
        circuitBreaker:
          maxConnections: 100000
          maxParallelRequests: 100000
          maxPendingRequests: 100000
