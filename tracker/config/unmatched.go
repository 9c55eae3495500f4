package config

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
)

// Unmatched is the globs in the repository's own entries of components that have matched nothing so far.
// The entries of an extended file are left out: they are for many repositories.
type Unmatched struct {
	Globs  []MatchGlob
	config *Config
}

// MatchGlob is one glob of an entry's match.
type MatchGlob struct {
	Text  string
	Line  int
	entry *Component
}

// NewUnmatched starts with every glob that has more than wildcards.
func (c *Config) NewUnmatched() *Unmatched {
	u := &Unmatched{config: c}
	for i := range c.Components {
		entry := &c.Components[i]
		for _, glob := range entry.Match {
			if isOwn := entry.file == "" || entry.file == FileName; isOwn && strings.Trim(glob, "*/") != "" {
				u.Globs = append(u.Globs, MatchGlob{glob, entry.line, entry})
			}
		}
	}
	return u
}

// Strike removes the globs that match a component, at whatever version.
func (u *Unmatched) Strike(kind manifests.Kind, shortNames, images []string) {
	names := u.config.names(shortNames, images)
	for number, entry := range u.config.entries {
		if !entry.isFor(kind, number <= len(builtin())) || !matches(entry.Match, names) {
			continue
		}
		u.Globs = slices.DeleteFunc(u.Globs, func(glob MatchGlob) bool { return glob.entry == entry && matches([]string{glob.Text}, names) })
		names = append(append(names, entry.Name), entry.Aliases...)
	}
}
