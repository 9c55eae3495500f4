name: bumper
description: Find newer tags for pinned images, charts and releases, and open the pull requests.
branding:
  icon: arrow-up-circle
  color: blue

inputs:
  command:
    description: What to run, one of pr, check, apply and verify.
    default: pr
  token:
    description: The token for pull requests. Those opened with the default one do not start checks by themselves.
    default: ${{ github.token }}
  level:
    description: The largest step to propose, one of patch, minor and major.
  only:
    description: The components to keep to, separated by commas or line ends.
  directory:
    description: The folder to work on.
    default: .
  args:
    description: More flags, quoted as in a shell. Nothing in them is expanded.

outputs:
  outdated:
    description: From check, the number of components that are behind.
    value: ${{ steps.run.outputs.outdated }}
  proposed:
    description: From check, the number of bumps that pr would propose.
    value: ${{ steps.run.outputs.proposed }}
  vulnerable:
    description: From check, the number of components that an advisory affects.
    value: ${{ steps.run.outputs.vulnerable }}
  opened:
    description: From pr, the number of pull requests opened.
    value: ${{ steps.run.outputs.opened }}
  updated:
    description: From pr, the number of pull requests updated.
    value: ${{ steps.run.outputs.updated }}
  closed:
    description: From pr, the number of pull requests closed.
    value: ${{ steps.run.outputs.closed }}
  disagreements:
    description: From verify, the number of lines that disagree with their pin.
    value: ${{ steps.run.outputs.disagreements }}
  failed:
    description: From check and pr, the number of lookups and writes that failed.
    value: ${{ steps.run.outputs.failed }}

# bumper is built from the action's own copy of this repository, so a fork or a
# mirror works at any revision, with no release to download.
runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      shell: bash
      # hashFiles() cannot see outside the workspace.
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find go.mod go.sum cmd manifests registry tracker -type f -exec git hash-object --no-filters -- {} + | sort | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"

    - name: Restore the program
      id: program
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/bumper/bin
        key: bumper-program-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Set up Go
      if: steps.program.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - name: Build the program
      if: steps.program.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -o "$RUNNER_TEMP/bumper/bin/" ./cmd/bumper

    # Now, since actions/cache saves only at the end of a job that succeeded.
    - name: Save the program
      if: steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/bumper/bin
        key: ${{ steps.program.outputs.cache-primary-key }}

    # A key cannot be written twice, so each run saves its own and starts from
    # the newest. A fleet's clones are left out: pull requests can read caches.
    - name: Restore the registry cache
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/bumper/cache/registry-*
        key: bumper-registry-${{ github.job }}-${{ strategy.job-index }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          bumper-registry-${{ github.job }}-${{ strategy.job-index }}-
          bumper-registry-

    - name: Run bumper
      id: run
      shell: bash
      # Inputs arrive as variables, so that the shell never reads them as code.
      env:
        COMMAND: ${{ inputs.command }}
        LEVEL: ${{ inputs.level }}
        ONLY: ${{ inputs.only }}
        DIRECTORY: ${{ inputs.directory }}
        ARGS: ${{ inputs.args }}
        TOKEN: ${{ inputs.token }}
      run: |
        export BUMPER_CACHE_DIR=$RUNNER_TEMP/bumper/cache BUMPER_LEVEL=${LEVEL:-$BUMPER_LEVEL} BUMPER_ONLY=${ONLY:-$BUMPER_ONLY}
        # A Gitea's token must not be taken for one of github.com.
        if [[ -n $GITEA_ACTIONS$FORGEJO_ACTIONS ]]; then
          export GITEA_TOKEN=$TOKEN
          unset GITHUB_TOKEN
        else
          export GITHUB_TOKEN=$TOKEN
        fi
        unset TOKEN

        case $COMMAND in
          pr | check | verify) words=("$COMMAND" --output github) ;;
          apply) words=("$COMMAND") ;;
          *) echo "::error::The input 'command' must be pr, check, apply or verify." && exit 2 ;;
        esac
        # xargs splits at spaces and honours quotes, but expands nothing.
        split=$(xargs printf '%s\n' <<<"$ARGS")
        while IFS= read -r word; do
          [[ -z $word ]] || words+=("$word")
        done <<<"$split"

        "$RUNNER_TEMP/bumper/bin/bumper" -C "$DIRECTORY" "${words[@]}"

    - name: Save the registry cache
      if: always() && inputs.command != 'verify' && steps.cache.outputs.cache-primary-key != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/bumper/cache/registry-*
        key: ${{ steps.cache.outputs.cache-primary-key }}
