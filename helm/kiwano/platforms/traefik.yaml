# Traefik, as an ingress controller. Add your publicUrl and, for https, ingress.tlsSecret.
# Run: on one node, without TLS.
#
# Traefik needs no annotations: it has no limit on routes, and no timeout on an open WebSocket.
ingress:
  enabled: true
  className: traefik
