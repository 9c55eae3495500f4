description: Stands in for actions/checkout. It clones with the token that it is given.
inputs:
  repository: {default: "${{ github.repository }}"}
  ref: {default: main}
  path: {default: .}
  token: {default: "${{ github.token }}"}
  persist-credentials: {}
runs: {using: node24, main: index.js}
