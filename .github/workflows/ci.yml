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
