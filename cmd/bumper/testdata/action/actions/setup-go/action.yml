description: Stands in for actions/setup-go. The test's own Go is on the PATH.
inputs:
  go-version: {}
  cache: {}
runs:
  using: composite
  steps:
    - {shell: bash, run: go version}
