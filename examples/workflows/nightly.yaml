# Opens pull requests in this repository every night.
name: bumper

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write
  issues: write # labels and the dashboard

concurrency:
  group: bumper

jobs:
  bump:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: your-org/bumper
          path: .bumper-action
          persist-credentials: false
          token: ${{ secrets.BUMPER_SOURCE_TOKEN || github.token }} # a private copy needs the secret
      - uses: ./.bumper-action
