description: Stands in for actions/cache/restore. The folder $CACHES has a folder for each key.
inputs:
  path: {}
  key: {}
  restore-keys: {}
runs: {using: node24, main: index.js}
