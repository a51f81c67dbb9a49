# An ingress controller on port 80 of each node, for a throwaway cluster such as kind.
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: traefik }
spec: { controller: traefik.io/ingress-controller }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: traefik, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: traefik }
rules:
  - apiGroups: ["", discovery.k8s.io, networking.k8s.io]
    resources: [services, secrets, nodes, endpointslices, ingresses, ingressclasses]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: traefik }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: traefik }
subjects:
  - { kind: ServiceAccount, name: traefik, namespace: kube-system }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: traefik, namespace: kube-system }
spec:
  selector:
    matchLabels: { app: traefik }
  template:
    metadata:
      labels: { app: traefik }
    spec:
      serviceAccountName: traefik
      hostNetwork: true
      containers:
        - name: traefik
          image: traefik:v3.5
          args: ["--entrypoints.web.address=:80", --providers.kubernetesingress]
          readinessProbe:
            tcpSocket: { port: 80 }
