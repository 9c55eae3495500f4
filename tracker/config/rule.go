package config

import (
	"cmp"
	_ "embed"
	"fmt"
	"iter"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

//go:embed builtin.yaml
var builtinFile []byte

var builtin = sync.OnceValue(func() []Component {
	var file Config
	if err := yaml.Unmarshal(builtinFile, &file); err != nil {
		panic(err)
	}
	return file.Components
})

// Prepare reads the built-in rules, which otherwise happens when they are first needed.
func Prepare() { builtin() }

var ruleKeys = keysOf(reflect.TypeFor[Rule]())

// UnmarshalYAML also notes which keys the entry spells out.
func (c *Component) UnmarshalYAML(node *yaml.Node) error {
	var values map[string]yaml.Node
	if err := node.Decode(&values); err != nil {
		return err
	}
	c.line, c.given = node.Line, make(map[string]bool, len(values))
	for name, value := range values {
		c.given[name] = !isNull(&value)
	}
	type plain Component
	return node.Decode((*plain)(c))
}

// entries yields the built-in rules and then the user's, each with a number from 1.
func (c *Config) entries(yield func(int, *Component) bool) {
	number := 0
	for _, list := range [...][]Component{builtin(), c.Components} {
		for i := range list {
			if number++; !yield(number, &list[i]) {
				return
			}
		}
	}
}

// Rule returns the rule of a component: the top-level policy, overridden key by
// key by the built-in rules and then the entries that match one of its names
// or images, at its current version.
func (c *Config) Rule(kind manifests.Kind, shortNames, images []string, current version.Tag) Rule {
	rule := Rule{Policy: c.Policy}
	for number, entry := range c.matching(kind, shortNames, images, current) {
		entry.override(&rule)
		if entry.Lockstep || entry.given["lockstep"] {
			rule.Set = number
		}
	}
	rule.Level = cmp.Or(rule.Level, version.Minor)
	return rule
}

// Origins returns the keys of the same rule that are configured, by the file and line that set each last.
func (c *Config) Origins(kind manifests.Kind, shortNames, images []string, current version.Tag) map[string][]string {
	var matched []*Component
	for _, entry := range c.matching(kind, shortNames, images, current) {
		matched = append(matched, entry)
	}
	origins := map[string][]string{}
	for _, key := range ruleKeys {
		var place string
		if _, isPolicy := reflect.TypeFor[Policy]().FieldByName(key.Name); isPolicy {
			place = c.origins[key.name]
		}
		for _, entry := range matched {
			if entry.given[key.name] {
				place = fmt.Sprintf("%s:%d", entry.file, entry.line)
			}
		}
		if place != "" && !strings.HasPrefix(place, ":") { // a built-in rule has no file
			origins[place] = append(origins[place], key.name)
		}
	}
	return origins
}

func (c *Config) matching(kind manifests.Kind, shortNames, images []string, current version.Tag) iter.Seq2[int, *Component] {
	return func(yield func(int, *Component) bool) {
		names := c.names(shortNames, images)
		for number, entry := range c.entries {
			if !entry.isFor(kind, number <= len(builtin())) || !matches(entry.Match, names) || !entry.Versions.Allows(current) {
				continue
			}
			if !yield(number, entry) {
				return
			}
			// Later entries may use the names that this one gives.
			names = append(append(names, entry.Name), entry.Aliases...)
		}
	}
}

// isFor keeps a built-in rule that names no kind to images and releases: a chart or an action of
// the same name mostly has its own numbering.
func (c *Component) isFor(kind manifests.Kind, isBuiltin bool) bool {
	return c.Kind == kind || c.Kind == "" && (!isBuiltin || kind == manifests.Image || kind == manifests.Release)
}

func (c *Component) override(rule *Rule) {
	from, to := reflect.ValueOf(&c.Rule).Elem(), reflect.ValueOf(rule).Elem()
	for _, key := range ruleKeys {
		if value := from.FieldByIndex(key.Index); c.given[key.name] || !value.IsZero() {
			to.FieldByIndex(key.Index).Set(value)
		}
	}
}

// names lists what a glob may call a component by. An image answers to the
// names of its later homes too, and on Docker Hub to its name without the host.
func (c *Config) names(shortNames, images []string) []string {
	names := slices.Clone(shortNames)
	for _, image := range images {
		names = append(append(names, image, path.Base(image)), c.Homes(image)...)
		if short, ok := strings.CutPrefix(image, "docker.io/"); ok {
			names = append(names, short)
		}
	}
	return names
}

func matches(globs, names []string) bool {
	for _, glob := range globs {
		for _, name := range names {
			if name != "" && matchesName(glob, name) {
				return true
			}
		}
	}
	return false
}

// matchesName ignores letter case, as commands and holds do.
func matchesName(glob, name string) bool {
	if differsAtAnEnd(glob, name) {
		return false
	}
	glob, name = strings.ToLower(glob), strings.ToLower(name)
	return strings.Contains(name, firstWord(glob)) && doublestar.MatchUnvalidated(glob, name)
}

// firstWord returns the plain text that a glob starts with, after any leading folders of **.
func firstWord(glob string) string {
	glob = strings.TrimPrefix(glob, "**/")
	for i := range len(glob) {
		if !imagename.IsTagByte(glob[i]) {
			return glob[:i]
		}
	}
	return glob
}

// differsAtAnEnd compares a name with the plain text that a glob starts and ends with. Each component
// meets each entry, and this cheaply ends nearly all of those meetings.
func differsAtAnEnd(glob, name string) bool {
	const lowerCase = 'a' - 'A'
	shorter := min(len(glob), len(name))
	for i := 0; i < shorter && isPlainByte(glob[i]) && name[i] < utf8.RuneSelf; i++ {
		if glob[i]|lowerCase != name[i]|lowerCase {
			return true
		}
	}
	// A slash after ** may match nothing.
	for i := 1; i <= shorter; i++ {
		own, theirs := glob[len(glob)-i], name[len(name)-i]
		if !isPlainByte(own) || own == '/' || theirs >= utf8.RuneSelf {
			break
		}
		if own|lowerCase != theirs|lowerCase {
			return true
		}
	}
	return false
}

func isPlainByte(c byte) bool { return imagename.IsTagByte(c) || c == '/' }

// Homes lists the places that an image has moved to, one after another. It is
// empty for an image that is still released where it is.
func (c *Config) Homes(image string) []string {
	const longestChain = 8 // ends a rule that matches its own result
	var homes []string
	for home := c.nextHome(image); home != "" && home != image && !slices.Contains(homes, home); home = c.nextHome(home) {
		if homes = append(homes, home); len(homes) == longestChain {
			break
		}
	}
	return homes
}

func (c *Config) nextHome(image string) (home string) {
	names := []string{image, path.Base(image), strings.TrimPrefix(image, "docker.io/")}
	for _, entry := range c.entries {
		if entry.MovedTo == "" && !entry.given["movedTo"] {
			continue
		}
		for _, glob := range entry.Match {
			for _, name := range names {
				if matchesName(glob, name) {
					fixed, _ := doublestar.SplitPattern(strings.ToLower(glob))
					home = strings.Replace(entry.MovedTo, "*", strings.TrimPrefix(strings.ToLower(name), fixed+"/"), 1)
				}
			}
		}
	}
	return home
}
