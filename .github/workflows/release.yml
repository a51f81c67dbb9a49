# docs/internals/releasing.md describes this workflow and its variables.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency:
  group: release

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  publish:
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    env:
      TAG: ${{ github.ref_name }}
      REGISTRY: ${{ vars.REGISTRY }}
      REGISTRY_PATH: ${{ vars.REGISTRY_PATH || github.repository_owner }}
      REGISTRY_USER: ${{ vars.REGISTRY_USER || github.actor }}
    steps:
      - name: Name the image and the chart
        run: |
          : "${REGISTRY:?Set the repository variable REGISTRY to the host of a container registry}"
          {
            echo "VERSION=${TAG#v}"
            echo "IMAGE=$REGISTRY/${REGISTRY_PATH,,}/kiwano"
            echo "CHARTS=oci://$REGISTRY/${REGISTRY_PATH,,}/charts"
          } >>"$GITHUB_ENV"
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: azure/setup-helm@v4
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3

      # Whatever can fail without a registry comes before the first upload.
      - name: Pack the chart and the packages
        run: |
          npm install --global "pnpm@$(node -p "require('./package.json').devDependencies.pnpm")"
          pnpm install --frozen-lockfile
          pnpm pack:release "$TAG" "$IMAGE" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$TAG"

      - name: Log in
        env:
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "$REGISTRY" --username "$REGISTRY_USER" --password-stdin <<<"$PASSWORD"
          helm registry login "$REGISTRY" --username "$REGISTRY_USER" --password-stdin <<<"$PASSWORD"
      - name: Publish the image
        run: >-
          docker buildx build --file deploy/Dockerfile --platform linux/amd64,linux/arm64 --tag "$IMAGE:$VERSION"
          --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --push .
      - name: Publish the chart
        run: helm push "release/kiwano-chart-$VERSION.tgz" "$CHARTS"
      - name: Publish the packages and the notes
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          printf '\nImage: %s\n\nChart: %s\n' "$IMAGE:$VERSION" "$CHARTS/kiwano" >>release/notes.md
          flags=(--repo "$GITHUB_REPOSITORY" --verify-tag --title "$VERSION" --notes-file release/notes.md)
          if [[ $VERSION == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$TAG" "${flags[@]}" release/*.tgz
