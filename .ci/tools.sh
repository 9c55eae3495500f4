# shellcheck shell=bash
# The tools of .ci/run, at pinned versions. None of them needs root.

conda_packages=(act=0.2.87 actionlint=1.7.12 check-jsonschema=0.35.0 etcd=3.4.16 gitea=1.25.5 glab=1.91.0
  golangci-lint=2.12.2 goreleaser=2.11.2 kubernetes-helm=4.2.0 kubernetes-server=1.34.3 kustomize=5.8.1
  shellcheck=0.11.0 trivy=0.70.0)
github_openapi=@octokit/openapi@24.0.0
# Debian keeps one version for each of its releases: 2.8.2 in Debian 12.
distribution=docker-registry
# shellcheck disable=SC2034 # read by .ci/run
govulncheck=golang.org/x/vuln/cmd/govulncheck@v1.1.4

# install_tools DIR installs what is missing from DIR, and puts it on the PATH.
install_tools() {
  local tools
  tools=$1/$(cksum <"${BASH_SOURCE[0]}" | cut -d ' ' -f 1) # a change to this file starts afresh
  if [[ ! -e $tools/complete ]]; then
    rm -rf "$tools"
    mkdir -p "$tools"
    micromamba create --quiet --yes --prefix "$tools/conda" --channel conda-forge "${conda_packages[@]}"
    npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$tools/npm" "$github_openapi"
    unpack_debian_package "$distribution" "$tools/debian"
    touch "$tools/complete"
  fi
  # Only these are linked, since Gitea brings a git that would hide the system's.
  mkdir -p "$tools/bin"
  ln -sf "$tools"/conda/bin/{act,actionlint,check-jsonschema,etcd,gitea,glab,golangci-lint,goreleaser,helm,kube-apiserver,kustomize,shellcheck,trivy} "$tools/debian/usr/bin/docker-registry" "$tools/bin"
  export PATH=$tools/bin:$PATH
  export BUMPER_TEST_GITHUB_OPENAPI=$tools/npm/node_modules/@octokit/openapi/generated/api.github.com.json
}

# unpack_debian_package NAME DIR uses package lists of its own, and unpacks
# without installing, which would start a service.
unpack_debian_package() (
  mkdir -p "$2/apt/lists/partial"
  cd "$2/apt" || exit
  apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" download "$1"
  dpkg-deb --extract "$1"_*.deb "$2"
  rm -rf "$2/apt"
)
