package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/inventory"
)

// Pin says that each match of a pattern is a version of one upstream.
type Pin struct {
	Paths     Globs   `yaml:"paths" required:"true" doc:"The files."`
	Pattern   Pattern `yaml:"pattern" required:"true" doc:"A regular expression with a group (?P<version>…), and perhaps (?P<digest>…)."`
	Image     string  `yaml:"image" doc:"The image that it is a tag of. Give one of image, chart, release and git."`
	Chart     string  `yaml:"chart" doc:"The chart, as URL/NAME or oci://HOST/PATH."`
	Release   string  `yaml:"release" doc:"The GitHub repository, as OWNER/NAME."`
	Git       string  `yaml:"git" doc:"The URL of a git repository on any host."`
	TagPrefix string  `yaml:"tagPrefix" doc:"What the git tags have before the version, such as kustomize/."`
}

// remedy says what to change in an entry whose keys do not fit together.
func (p *Pin) remedy() string {
	upstreams := slices.DeleteFunc([]string{p.Image, p.Chart, p.Release, p.Git}, func(name string) bool { return name == "" })
	switch {
	case len(upstreams) != 1:
		return "takes exactly one of image, chart, release and git"
	case p.Pattern.Regexp == nil || p.Pattern.Regexp.SubexpIndex("version") < 0:
		return `needs a group for the version in its pattern, such as VERSION = "(?P<version>[^"]+)"`
	case p.Release != "" && !ownerAndName.MatchString(strings.TrimPrefix(p.Release, "github.com/")):
		return "takes a release as OWNER/NAME; use git for a URL"
	case p.TagPrefix != "" && p.Release+p.Git == "":
		return "takes tagPrefix only with release or git"
	}
	return ""
}

// ScanOptions returns what the configuration says about finding pins.
func (c *Config) ScanOptions() inventory.Options {
	options := inventory.Options{Exclude: c.Exclude, Follow: c.Follow}
	for _, p := range c.Pins {
		kind := manifests.Release
		if p.Image != "" {
			kind = manifests.Image
		} else if p.Chart != "" {
			kind = manifests.Chart
		}
		upstream := cmp.Or(p.Image, p.Chart, p.Release, p.Git)
		options.Patterns = append(options.Patterns, manifests.Pattern{Paths: p.Paths, Regexp: p.Pattern.Regexp, Kind: kind, Upstream: upstream, TagPrefix: p.TagPrefix})
	}
	return options
}

// PinFor returns the entry of pins that would track a version, with its upstream left to fill in.
func PinFor(version manifests.Untracked) string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	return "{paths: " + quote(version.File) + ", pattern: " + quote(version.Pattern) + ", release: OWNER/NAME}"
}
