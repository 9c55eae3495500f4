package naming

import (
	"path"
	"slices"
	"strings"
)

// Language is the syntax of a file.
type Language int

// The languages that have a reader.
const (
	Settings Language = iota // read line by line, as is any language not below
	YAML
	Docker
	Go
	HCL
	Shell
	Make
	Python
	Starlark
	// Records is any other language with brackets and quotes. Only its keys and strings are read.
	Records
)

var languageEndings = map[string]Language{
	"go": Go, "tf": HCL, "tofu": HCL, "tfvars": HCL, "hcl": HCL, "nomad": HCL,
	"sh": Shell, "bash": Shell, "bats": Shell, "envrc": Shell, "mk": Make, "make": Make, "mak": Make,
	"py": Python, "bzl": Starlark, "bazel": Starlark, "star": Starlark, "sky": Starlark,
	"sls": YAML, "bu": YAML, "cwl": YAML,
}

var (
	recordEndings = []string{"ts", "tsx", "jsx", "mts", "cts", "js", "mjs", "cjs", "cs", "fs", "java", "kt", "kts", "groovy", "gradle", "scala", "rs", "swift", "dart", "php", "rb", "rake",
		"ex", "exs", "jsonnet", "libsonnet", "cue", "nix", "pkl", "k", "bicep", "dhall", "toml", "json5", "jsonc"}
	recordFiles = []string{"jenkinsfile", "vagrantfile", "rakefile"}
)

// LanguageOf goes by a file's name, and then by the interpreter that its first line names.
func LanguageOf(file, text string) Language {
	parts := strings.Split(strings.ToLower(path.Base(file)), ".")
	last := parts[len(parts)-1]
	if len(parts) > 2 && (slices.Contains(templateEndings, last) || last == "in" || last == "tftpl") && languageEndings[parts[len(parts)-2]] == Shell {
		return Shell
	}
	firstLine, _, _ := strings.Cut(strings.TrimPrefix(text[:min(len(text), 80)], "\ufeff"), "\n")
	switch role := RoleOf(file); {
	case role == Manifest, last == "tftpl":
		return YAML
	case role == Dockerfile:
		return Docker
	case len(parts) > 1 && languageEndings[last] != Settings:
		return languageEndings[last]
	case len(parts) > 1 && slices.Contains(recordEndings, last), slices.Contains(recordFiles, parts[0]):
		return Records
	case parts[0] == "makefile" || parts[0] == "gnumakefile":
		return Make
	case slices.Contains([]string{"BUILD", "WORKSPACE", "Tiltfile"}, path.Base(file)):
		return Starlark
	case !strings.HasPrefix(firstLine, "#!"):
	case strings.Contains(firstLine, "python"):
		return Python
	case strings.Contains(firstLine, "bash") || strings.Contains(firstLine, "/sh") || strings.Contains(firstLine, " sh"):
		return Shell
	}
	return Settings
}
