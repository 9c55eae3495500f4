version: "2"

run:
  allow-serial-runners: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/bumper/bumper]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - misspell
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    # The borders between packages, as docs/architecture.md draws them.
    depguard:
      rules:
        libraries:
          files: [$all]
          deny:
            - {pkg: gopkg.in/yaml, desc: the one YAML library is go.yaml.in/yaml/v3}
            - {pkg: sigs.k8s.io/yaml, desc: the one YAML library is go.yaml.in/yaml/v3}
            - {pkg: go.yaml.in/yaml/v4, desc: the one YAML library is go.yaml.in/yaml/v3}
            - {pkg: github.com/go-git, desc: use the system's git through tracker/git}
            - {pkg: github.com/google/go-containerregistry/pkg/v1/google, desc: its keychain probes the metadata server}
        manifests:
          files: ["${config-path}/manifests/**", "!$test"]
          deny:
            - {pkg: net/http, desc: manifests knows nothing of the network}
            - {pkg: os/exec, desc: manifests knows nothing of git}
            - {pkg: github.com/bumper/bumper/registry$, desc: manifests knows nothing of the network}
            - {pkg: github.com/bumper/bumper/tracker, desc: manifests knows nothing of policy}
        extractors:
          files: ["${config-path}/manifests/internal/extract/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bumper/bumper/manifests/internal/extract/, desc: "an extractor knows no other, so their order cannot matter"}
            - {pkg: github.com/bumper/bumper/manifests/internal/settle, desc: "an extractor only claims"}
            - {pkg: github.com/bumper/bumper/manifests/internal/link, desc: "an extractor only claims"}
        decision:
          files: ["${config-path}/manifests/internal/settle/**", "${config-path}/manifests/internal/link/**", "${config-path}/manifests/internal/claim/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bumper/bumper/manifests/internal/extract, desc: "the decision knows claims, and no format"}
            - {pkg: github.com/bumper/bumper/manifests/internal/companion, desc: "the decision comes before the edits"}
            - {pkg: github.com/bumper/bumper/manifests/internal/finish, desc: "the decision comes before the edits"}
            - {pkg: os, desc: "this package is pure"}
            - {pkg: io/fs, desc: "this package is pure"}
        registry:
          files: ["${config-path}/registry/**", "!$test"]
          deny:
            - {pkg: github.com/Masterminds/semver, desc: registry knows nothing of versions}
            - {pkg: github.com/bumper/bumper/manifests, desc: registry knows nothing of files}
            - {pkg: github.com/bumper/bumper/tracker, desc: registry knows nothing of policy}
        model:
          files: ["${config-path}/tracker/model/**", "!$test"]
          deny:
            - {pkg: github.com/bumper/bumper/tracker/internal/, desc: "model is below every step"}
        steps:
          files: ["${config-path}/tracker/relation/**", "${config-path}/tracker/internal/identity/**", "${config-path}/tracker/internal/group/**", "${config-path}/tracker/internal/lookup/**", "${config-path}/tracker/internal/policy/**", "${config-path}/tracker/internal/history/**", "${config-path}/tracker/worktree/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bumper/bumper/tracker/internal/, desc: "a step knows the model and the names, and no other step"}
            - {pkg: github.com/bumper/bumper/tracker/forge, desc: "only pulls knows forges"}
            - {pkg: github.com/bumper/bumper/tracker/git, desc: "only pulls knows git"}
          allow:
            - github.com/bumper/bumper/tracker/internal/identity
            - github.com/bumper/bumper/tracker/internal/placeholder
            - github.com/bumper/bumper/tracker/internal/suggest
        pure:
          files: ["${config-path}/tracker/relation/**", "${config-path}/tracker/internal/policy/**", "${config-path}/tracker/internal/group/**", "${config-path}/tracker/pulls/internal/**", "${config-path}/tracker/pulls/reconcile/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: net/http, desc: "this package is pure"}
            - {pkg: os, desc: "this package is pure"}
            - {pkg: github.com/bumper/bumper/tracker/git, desc: "this package is pure"}
        marker:
          files: ["${config-path}/tracker/pulls/internal/marker/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/bumper/bumper/tracker/pulls/internal/, desc: "the stored formats are below the decision and the dashboard"}
            - {pkg: github.com/bumper/bumper/tracker/pulls/reconcile, desc: "the stored formats are below the decision and the dashboard"}
        version:
          files: ["${config-path}/manifests/version/**", "!$test"]
          deny:
            - {pkg: github.com/bumper/bumper, desc: version only reads and orders tags}
        git:
          files: ["${config-path}/tracker/git/**", "!$test"]
          deny:
            - {pkg: github.com/bumper/bumper/tracker/forge, desc: git knows nothing of forges}
        proposal:
          files: ["${config-path}/tracker/proposal/**", "!$test"]
          deny:
            - {pkg: github.com/bumper/bumper/tracker/forge, desc: proposal knows nothing of forges}
        forge:
          files: ["${config-path}/tracker/forge/**", "!$test"]
          deny:
            - {pkg: github.com/bumper/bumper/manifests, desc: a forge knows nothing of manifests}
        go-github:
          files: [$all, "!${config-path}/tracker/forge/github/**"]
          deny:
            - {pkg: github.com/google/go-github, desc: only tracker/forge/github imports go-github}
        client-go:
          files: [$all, "!${config-path}/tracker/forge/gitlab/**"]
          deny:
            - {pkg: gitlab.com/gitlab-org/api/client-go, desc: only tracker/forge/gitlab imports GitLab's client}
        terminal:
          files: [$all, "!${config-path}/cmd/**", "!$test"]
          deny:
            - {pkg: flag, desc: only cmd knows of flags}
            - {pkg: github.com/spf13, desc: only cmd knows of flags}
            - {pkg: golang.org/x/term, desc: only cmd knows of the terminal}
