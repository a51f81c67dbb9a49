packages:
  - packages/*
  - services/*
  - test

# Lets `pnpm start` and `pnpm test` work on a fresh clone.
verifyDepsBeforeRun: install

onlyBuiltDependencies:
  - "@bufbuild/buf"
  - esbuild

# Optional native add-ons and a banner, none of which we use.
ignoredBuiltDependencies:
  - cpu-features
  - msgpackr-extract
  - protobufjs
  - ssh2

# Only tests import against the direction of the packages, and the import check holds the source to it.
ignoreWorkspaceCycles: true
