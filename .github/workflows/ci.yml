name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  # The job above installs redis-server, so it never starts Redis in a container.
  testcontainers:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      KIWANO_TEST_REDIS: container
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm install --global "pnpm@$(node -p "require('./package.json').devDependencies.pnpm")"
      - run: pnpm install --frozen-lockfile
      # A slow pull must not count against a test's time limit.
      - run: docker pull redis:7-alpine
      - run: >-
          pnpm vitest run
          packages/registry/src/registry.test.ts
          packages/features/src/arbiters/replica/retries.test.ts

  cluster:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      KUBECONFIG: /tmp/kind.kubeconfig
      # The node's container. Docker's DNS gives the pods its address.
      KIWANO_TEST_HOST: kind-control-plane
      OLD_TREE: /tmp/first-release
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm install --global "pnpm@$(node -p "require('./package.json').devDependencies.pnpm")"
      - run: pnpm install --frozen-lockfile
      - name: Build the images of this version and of the first release
        run: |
          mkdir "$OLD_TREE" && git archive 7b26add | tar -x -C "$OLD_TREE"
          docker build --file deploy/Dockerfile --tag localhost/kiwano:test .
          docker build --file "$OLD_TREE/deploy/Dockerfile" --tag localhost/kiwano:old "$OLD_TREE"
      - name: Start kind, with Traefik on the node's port 80
        run: |
          kind create cluster --wait 3m
          kind load docker-image localhost/kiwano:test localhost/kiwano:old
          kubectl apply --filename test/cluster/traefik.yaml
          kubectl rollout status daemonset/traefik --namespace kube-system --timeout 3m
          address=$(docker inspect --format '{{.NetworkSettings.Networks.kind.IPAddress}}' "$KIWANO_TEST_HOST")
          echo "$address $KIWANO_TEST_HOST" | sudo tee --append /etc/hosts
      - run: pnpm test:cluster
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: timeline
          path: /tmp/kiwano-cluster-*/timeline.log
