package naming

import (
	"slices"
	"strings"
)

// ContainsAny tells whether text has one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
