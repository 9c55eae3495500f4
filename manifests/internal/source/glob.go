package source

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Matches tells whether one of the globs matches path or a folder above it.
func Matches(globs []string, path string) bool {
	for _, glob := range globs {
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		if doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path) {
			return true
		}
	}
	return false
}
