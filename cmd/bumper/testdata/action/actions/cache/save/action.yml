description: Stands in for actions/cache/save. A path may end in a *.
inputs:
  path: {}
  key: {}
runs: {using: node24, main: index.js}
