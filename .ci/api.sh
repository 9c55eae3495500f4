# shellcheck shell=bash
# The exported Go API must stay compatible with that of the first release.

released=0ac8391
apidiff=golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

# check_api DIR compares the module in the current folder, and works in DIR.
check_api() {
  local dir=$1 module changes
  if ! git cat-file -e "$released^{commit}" 2>/dev/null; then
    echo "WARNING: THE API WAS NOT CHECKED. This clone lacks commit $released; run git fetch --unshallow." >&2
    return
  fi
  module=$(go list -m)
  mkdir -p "$dir/released"
  git archive "$released" | tar -x -C "$dir/released"
  GOBIN=$dir go install "$apidiff"
  env --chdir "$dir/released" "$dir/apidiff" -m -w "$dir/released.api" "$module"
  # apidiff exits with 0 whatever it finds.
  changes=$("$dir/apidiff" -m -incompatible "$dir/released.api" "$module")
  if [[ -n $changes ]]; then
    printf 'These changes break programs written against commit %s:\n%s\n' "$released" "$changes" >&2
    return 1
  fi
}
