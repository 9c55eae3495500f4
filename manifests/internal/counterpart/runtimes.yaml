# Interpreters, toolchains and systems, and how a build spells their release lines. An image that is not
# listed is spelled by its own name.
#
#   names      the last parts of its images' names, and what version managers call it
#   words      what stands before its number in a path, a package or a tag
#   parts      how many leading numbers name a line
#   statedIn   files that state its version, each with a pattern whose group is a version or a range
runtimes:
  - names: [python, cpython]
    words: [python, cpython, pip, py, cp]
    parts: 2
    statedIn:
      - {files: runtime.txt, pattern: '^python-(\S+)'}
      - {files: pyproject.toml, pattern: '^(?:requires-)?python\s*=\s*["'']([^"'']+)', isLocked: true}
      - {files: Pipfile, pattern: '^python_(?:full_)?version\s*=\s*["'']([^"'']+)', isLocked: true}
  - names: [node, nodejs]
    words: [nodejs, node]
    parts: 1
    statedIn:
      - {files: .nvmrc, pattern: '^(\S+)'}
      - {files: package.json, pattern: '"(?:engines|volta)"\s*:\s*\{[^}]*?"node"\s*:\s*"([^"]+)'}
  - names: [ruby]
    words: [ruby, gems]
    parts: 2
    hasZeroInPaths: true
    statedIn:
      - {files: Gemfile, pattern: '^ruby[ (]+["'']([^"'']+)'}
  - names: [php]
    words: [php]
    parts: 2
    lineFolder: 'no-debug-(?:non-)?zts-\d{8}'
    statedIn:
      - {files: composer.json, pattern: '"require"\s*:\s*\{[^}]*?"php"\s*:\s*"([^"]+)', isLocked: true, tildeIsPessimistic: true}
  - names: [java, eclipse-temurin, openjdk, amazoncorretto, sapmachine, zulu-openjdk]
    words: [java, openjdk, jdk, jre, temurin, amazoncorretto, corretto, sapmachine]
    parts: 1
  - names: [dotnet, dotnet/sdk, dotnet/aspnet, dotnet/runtime, dotnet/runtime-deps]
    words: [dotnet, net]
    parts: 2
    isTarget: true
    statedIn:
      - {files: global.json, pattern: '"sdk"\s*:\s*\{[^}]*?"version"\s*:\s*"([^"]+)'}
      - {files: "{*.csproj,*.fsproj,Directory.Build.props}", pattern: '<TargetFramework>net(\d+\.\d+)', isLocked: true}
  - names: [go, golang]
    words: [golang, go]
    parts: 2
    isCompiler: true
    statedIn:
      - {files: "{go.mod,go.work}", pattern: '^toolchain[ \t]+go(\S+)', allowsNewer: true}
  - names: [rust]
    words: [rust]
    parts: 2
    isCompiler: true
    statedIn:
      - {files: "rust-toolchain{,.toml}", pattern: '^(?:channel\s*=\s*["''])?(\d[\d.]*)'}
  - names: [perl]
    words: [perl, site_perl]
    parts: 2
  - names: [erlang]
    words: [erlang, otp]
    parts: 1
  - names: [bun]
    parts: 2
    statedIn:
      - {files: package.json, pattern: '"packageManager"\s*:\s*"bun@([^"]+)'}
  - names: [uv]
    parts: 2
    statedIn:
      - {files: "{pyproject,uv}.toml", pattern: '^required-version\s*=\s*["'']([^"'']+)'}
  - names: [terraform]
    parts: 2
    statedIn:
      - &required {files: "*.{tf,tofu}", pattern: '\brequired_version\s*=\s*"([^"]+)'}
      - &terragrunt {files: "*.hcl", pattern: '^\s*terraform_version_constraint\s*=\s*"([^"]+)'}
  - names: [opentofu, tofu]
    parts: 2
    statedIn: [*required, *terragrunt]
  - names: [terragrunt]
    parts: 2
    statedIn:
      - {files: "*.hcl", pattern: '^\s*terragrunt_version_constraint\s*=\s*"([^"]+)'}
  - names: [packer]
    parts: 2
    statedIn:
      - {<<: *required, files: "*.pkr.hcl"}
  - names: [postgres, postgresql, postgis]
    words: [postgresql, postgres, pgsql, pg]
    parts: 1
    hasPackages: true
  - names: [cuda]
    words: [cuda, cu]
    parts: 2
    isTarget: true

  - names: [alpine]
    words: [alpine]
    parts: 2
    isSystem: true
  - names: [debian]
    words: [debian, deb]
    parts: 1
    isSystem: true
    codeNames: {"8": jessie, "9": stretch, "10": buster, "11": bullseye, "12": bookworm, "13": trixie}
    source: endoflife-date/endoflife.date, products/debian.md
  - names: [ubuntu]
    words: [ubuntu, xubuntu]
    parts: 2
    isSystem: true
    codeNames: {"20.04": focal, "22.04": jammy, "24.04": noble, "24.10": oracular, "25.04": plucky, "25.10": questing, "26.04": resolute, "18.04": bionic}
    source: endoflife-date/endoflife.date, products/ubuntu.md
  - names: [fedora]
    words: [fedora, fc]
    parts: 1
    isSystem: true
  - names: [rockylinux, almalinux, oraclelinux, centos]
    words: [rockylinux, almalinux, oraclelinux, centos, rhel, ubi, el, epel-release-latest]
    parts: 1
    isSystem: true
