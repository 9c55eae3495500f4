// Package known has what bumper knows of well-known components and operators, as data.
package known

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests/internal/naming"
)

// Component is a project that a name alone stands for.
type Component struct {
	Names     []string
	Git       string
	TagPrefix string `yaml:"tagPrefix"`
	Image     string
	Downloads []string
	// IsApart is set for a program that people upgrade apart from its project.
	IsApart bool `yaml:"isApart"`
	// TwoNumbers is set for a project whose releases have two numbers, as in 25.1.
	TwoNumbers bool `yaml:"twoNumbers"`
	Source     string
}

// IsLine reports whether a version of a release names a line, in which something else picks the patch.
func IsLine(repository, tagPrefix, version string) bool {
	c, dots := At(repository, tagPrefix), strings.Count(version, ".")
	return dots == 0 || dots == 1 && (c == nil || !c.TwoNumbers)
}

// Operator says which image a custom resource runs at its spec.version.
type Operator struct{ Group, Kind, Image, Source string }

//go:embed known.yaml
var file []byte

type table struct {
	Components []Component
	Operators  []Operator
	Generators []struct{ Header, Command, Source string }

	byName, byUpstream map[string]*Component
}

var load = sync.OnceValue(func() (t table) {
	if err := yaml.Unmarshal(file, &t); err != nil {
		panic(err)
	}
	t.byName, t.byUpstream = map[string]*Component{}, map[string]*Component{}
	for i := range slices.Backward(t.Components) {
		c := &t.Components[i]
		t.byUpstream[strings.ToLower(c.Git)+" "+c.TagPrefix], t.byUpstream[c.Image+" "] = c, c
		for _, name := range c.Names {
			t.byName[naming.Squash(name)] = c
		}
	}
	delete(t.byUpstream, " ")
	return t
})

// Named returns the component of a name in any spelling, or nil.
func Named(name string) *Component { return load().byName[naming.Squash(name)] }

// At returns the component with this git repository or image, or nil.
func At(upstream, tagPrefix string) *Component {
	return load().byUpstream[strings.ToLower(upstream)+" "+tagPrefix]
}

// Download returns the component that a URL without its scheme downloads, and where its version starts.
func Download(url string) (*Component, int) {
	all := load().Components
	for i := range all {
		for _, start := range all[i].Downloads {
			if strings.HasPrefix(url, start) {
				return &all[i], len(start)
			}
		}
	}
	return nil, 0
}

// DefaultImage returns the image that a custom resource's version stands for, or "".
func DefaultImage(apiVersion, kind string) string {
	for _, o := range load().Operators {
		if o.Kind == kind && strings.HasPrefix(apiVersion, o.Group+"/") {
			return o.Image
		}
	}
	return ""
}

// Generator returns the command that writes a whole install, going by the file's header, or "".
func Generator(header string) string {
	if !strings.Contains(header, "generated") {
		return ""
	}
	for _, g := range load().Generators {
		if strings.Contains(header, g.Header) {
			return g.Command
		}
	}
	return ""
}
