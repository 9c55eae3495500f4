// Package suggest finds the name that a person probably meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that is most like the typed one, or "" when
// there are none. A name that contains the typed one counts as one edit away.
func Nearest(typed string, known []string) string {
	typed = strings.ToLower(typed)
	nearest, least := "", 0
	for _, name := range known {
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(typed, lower)
		if strings.Contains(lower, typed) {
			distance = min(distance, 1)
		}
		if nearest == "" || distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}

// Near is Nearest, but returns "" unless the typed name could be a typo or a part of the known one.
func Near(typed string, known []string) string {
	name := Nearest(typed, known)
	typed, lower := strings.ToLower(typed), strings.ToLower(name)
	if typed == "" || !strings.Contains(lower, typed) && levenshtein.ComputeDistance(typed, lower) > max(2, len(typed)/3) {
		return ""
	}
	return name
}
