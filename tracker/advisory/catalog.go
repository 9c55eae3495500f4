package advisory

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// project is an entry of catalog.yaml, which describes the fields.
type project struct {
	Modules, Git, Images, Charts []string
	TagPrefix                    string `yaml:"tagPrefix"`
	HasMajorInPath               bool   `yaml:"majorInPath"`
	Source                       string
}

//go:embed catalog.yaml
var catalogFile []byte

var catalog = sync.OnceValue(func() (projects []project) {
	if err := yaml.Unmarshal(catalogFile, &projects); err != nil {
		panic(err)
	}
	return projects
})

// tie is the modules whose records are about a component.
type tie struct {
	// modules are globs in lower case, without a major.
	modules []string
	// isListed is false for a git repository that is only supposed to be a module, which a record then has to confirm.
	isListed       bool
	hasMajorInPath bool
	// byAppVersion is set for a chart that is numbered apart from the release that it installs.
	byAppVersion bool
}

func tieOf(c *model.Component) (t tie) {
	pin := c.Representative()
	// The records of a project are seldom about a client that is upgraded apart from it.
	if pin.Apart || c.Kind == manifests.Action {
		return t
	}
	for _, key := range c.Keys {
		name := strings.ToLower(imagename.WithoutArchitecture(model.WithoutCredentials(key.Upstream)))
		if _, rest, hasScheme := strings.Cut(name, "://"); hasScheme {
			name = rest
		}
		i := slices.IndexFunc(catalog(), func(p project) bool { return p.has(c.Kind, name, pin.TagPrefix) })
		switch {
		case i >= 0:
			p := catalog()[i]
			t.modules, t.isListed = lists.AppendNew(t.modules, p.Modules...), true
			t.hasMajorInPath, t.byAppVersion = p.HasMajorInPath, c.Kind == manifests.Chart && !namesImage(p.Images, name)
		case c.Kind == manifests.Release && pin.TagPrefix == "":
			t.modules = lists.AppendNew(t.modules, name)
		}
	}
	return t
}

func (p project) has(kind manifests.Kind, name, tagPrefix string) bool {
	if kind == manifests.Release {
		return tagPrefix == p.TagPrefix && slices.Contains(p.Git, name)
	}
	return namesImage(p.Images, name) || kind == manifests.Chart && namesImage(p.Charts, name)
}

// namesImage spares most names the slow match: a glob spells out the first word of its last segment.
func namesImage(globs []string, name string) bool {
	word, _, _ := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], "-")
	return slices.ContainsFunc(globs, func(glob string) bool { return strings.Contains(glob, word) && doublestar.MatchUnvalidated(glob, name) })
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
