package counterpart

import (
	_ "embed"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/version"
)

// runtime is an interpreter, a toolchain or a system. runtimes.yaml describes the first fields.
type runtime struct {
	Names, Words []string
	Parts        int
	StatedIn     []versionFile     `yaml:"statedIn"`
	CodeNames    map[string]string `yaml:"codeNames"`
	// LineFolder matches a folder that belongs to one line and does not have its number.
	LineFolder string `yaml:"lineFolder"`
	// HasZeroInPaths is set where the line 3.3 is spelled 3.3.0.
	HasZeroInPaths bool `yaml:"hasZeroInPaths"`
	// HasPackages is set where its image can install packages for any line.
	HasPackages bool `yaml:"hasPackages"`
	// IsTarget is set where a spelling names what the project builds for, which an image does not decide.
	IsTarget bool `yaml:"isTarget"`
	// IsCompiler is set where what a stage builds does not need the runtime.
	IsCompiler bool `yaml:"isCompiler"`
	IsSystem   bool `yaml:"isSystem"`
	Source     string

	isUnlisted bool
	// numbered has the number in its first group, or for a package in its second. named and lineFolder may be nil.
	numbered, named, lineFolder *regexp.Regexp
}

// versionFile is a kind of file that states a runtime's version.
type versionFile struct {
	Files, Pattern string
	// IsLocked is set where other files are made from the statement, so that it is never edited.
	IsLocked bool `yaml:"isLocked"`
	// AllowsNewer is set where a later version than the stated one works too.
	AllowsNewer bool `yaml:"allowsNewer"`
	// TildeIsPessimistic is set where ~8.2 allows 8.3.
	TildeIsPessimistic bool `yaml:"tildeIsPessimistic"`
}

//go:embed runtimes.yaml
var runtimesFile []byte

// runtimes are compiled only for a tree that has their pins.
var runtimes = sync.OnceValue(func() map[string]func() *runtime {
	var file struct{ Runtimes []*runtime }
	if err := yaml.Unmarshal(runtimesFile, &file); err != nil {
		panic(err)
	}
	byName := map[string]func() *runtime{}
	for _, r := range file.Runtimes {
		compiled := sync.OnceValue(r.compile)
		for _, name := range r.Names {
			byName[name] = compiled
		}
	}
	return byName
})

func (r *runtime) compile() *runtime {
	if r.Words == nil {
		r.Words = r.Names
	}
	const separator, number = `(?:[-_/@]v?|(?:_major|_version)+=["']?)?`, `(\d+(?:\.\d+)*)`
	r.numbered = regexp.MustCompile(`(?i)(?:^|[^a-z\d])(?:lib)?(?:` + anyOf(r.Words) + `)(?:` + separator + number + `|(?:-[a-z][a-z\d]*){1,3}-` + number + `)`)
	if len(r.CodeNames) > 0 {
		r.named = regexp.MustCompile(`\b(?:` + anyOf(slices.Sorted(maps.Values(r.CodeNames))) + `)\b`)
	}
	if r.LineFolder != "" {
		r.lineFolder = regexp.MustCompile(r.LineFolder)
	}
	// Version managers have a file for each runtime, and one for all.
	tools := `(?:` + anyOf(r.Names) + `)`
	r.StatedIn = append(r.StatedIn,
		versionFile{Files: ".{" + strings.Join(r.Names, ",") + "}-version", Pattern: `^(?:` + tools + `-)?(v?\d\S*)`},
		versionFile{Files: ".tool-versions", Pattern: `^` + tools + `[ \t]+(\S+)`},
		versionFile{Files: "{,.}mise.toml", Pattern: `^` + tools + `\s*=\s*["']([^"']+)`},
	)
	return r
}

func anyOf(words []string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, " ")), " ", "|")
}

// surroundings is the part of a pin's file that may belong to it, so that a file of many pins is not read for each.
func surroundings(pin *claim.Claim) string {
	const reach = 8 << 10
	return pin.File.Text[max(0, pin.Offset-reach):min(len(pin.File.Text), pin.Offset+reach)]
}

// runtimeOf returns the listed runtime that a pin is of, or nil.
func runtimeOf(pin *claim.Claim) *runtime {
	if pin.Kind != manifests.Image && pin.Kind != manifests.Release {
		return nil
	}
	name := path.Base(pin.Upstream)
	for _, name := range []string{path.Base(path.Dir(pin.Upstream)) + "/" + name, name} {
		if compiled := runtimes()[name]; compiled != nil {
			return compiled()
		}
	}
	return nil
}

// runtimeIn is runtimeOf for an image that a text may spell: one that is not listed is spelled
// by its name. It is nil where the text cannot have a spelling, and where the tag does not begin with a line.
func runtimeIn(text string, pin *claim.Claim) *runtime {
	r, name, number := runtimeOf(pin), path.Base(pin.Upstream), version.FirstNumber(pin.Tag)
	// bookworm-20240101 never leaves its line.
	if !isMovable(pin) || !strings.HasPrefix(version.Bare(pin.Tag), number) || r != nil && partsOf(number) < r.Parts {
		return nil
	}
	parts := min(2, partsOf(number))
	if line := leading(number, parts); r == nil && naming.ContainsAny(text, name+line, name+"-"+line, name+"/"+line) {
		return (&runtime{Names: []string{name}, Parts: parts, isUnlisted: true}).compile()
	}
	return r
}

// leading returns a tag's first numbers as they are written, or "" if it has fewer.
func leading(tag string, parts int) string {
	numbers := strings.Split(version.FirstNumber(tag), ".")
	if len(numbers) < parts {
		return ""
	}
	return strings.Join(numbers[:parts], ".")
}

func partsOf(number string) int { return strings.Count(number, ".") + 1 }
