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
  "$dir/apidiff" -m -incompatible "$dir/released.api" "$module" >"$dir/changes" 2> >(grep -v '^Ignoring internal' >&2)
  changes=$(
    sed -E "s#$module/[a-z/]+\\.##g" "$dir/changes" | sed -E '/: changed from (.*) to \1$/d'
    moved_types "$dir" "$module"
  )
  if [[ -n $changes ]]; then
    printf 'These changes break programs written against commit %s:\n%s\n' "$released" "$changes" >&2
    return 1
  fi
}

# apidiff takes a type that is now an alias of one in another package for a new type, and looks no
# further. So check_api drops changes of the package alone, and this compares the two packages.
moved_types() {
  local dir=$1 module=$2 front home
  sed -nE 's#^- (\./[a-z/]+)\.([A-Za-z]+): changed from \2 to (.*)\.\2$#\1 \3#p' "$dir/changes" | sort -u |
    while read -r front home; do
      env --chdir "$dir/released" "$dir/apidiff" -w "$dir/front.api" "$front"
      "$dir/apidiff" -allow-internal -incompatible "$dir/front.api" "$home" | sed -E '/^- [A-Za-z]+: removed$/d'
    done
}
