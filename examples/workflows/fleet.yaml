# Spreads an organisation's repositories over four runners.
name: bumper fleet

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read # BUMPER_TOKEN does the writing

concurrency:
  group: bumper-fleet

jobs:
  bump:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          repository: your-org/bumper
          path: .bumper-action
          persist-credentials: false
          token: ${{ secrets.BUMPER_SOURCE_TOKEN || github.token }} # a private copy needs the secret
      - uses: ./.bumper-action
        with:
          token: ${{ secrets.BUMPER_TOKEN }} # the workflow's own reaches only this repository
          args: --org ${{ github.repository_owner }} --shard ${{ matrix.shard }}/${{ strategy.job-total }}
