package version

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	// pessimistic is Terraform's and Bundler's ~> and Python's ~=, which let the last number rise.
	pessimistic = regexp.MustCompile(`~[>=]\s*v?(\d+(?:\.\d+)*)`)
	plainTilde  = regexp.MustCompile(`~\s*(\d)`)
	upperBound  = regexp.MustCompile(`[<~^]|\d\.[x*]| - |(?:^|\|)\s*=*\s*v?\d`)
	alternative = regexp.MustCompile(`\|+`)
)

// UpperBounded respells a range of a language's package manager as the configuration's constraint
// reads one. It returns "" for a range that allows every later version.
func UpperBounded(text string, tildeIsPessimistic bool) string {
	choices := alternative.Split(text, -1)
	for _, choice := range choices {
		if !upperBound.MatchString(choice) {
			return ""
		}
	}
	if text = strings.Join(choices, "||"); tildeIsPessimistic {
		text = plainTilde.ReplaceAllString(text, "~>$1")
	}
	return strings.ReplaceAll(pessimistic.ReplaceAllStringFunc(text, func(bound string) string {
		lowest := FirstNumber(bound)
		fixed := strings.Split(lowest, ".")
		fixed = fixed[:max(1, len(fixed)-1)]
		last, _ := strconv.Atoi(fixed[len(fixed)-1])
		fixed[len(fixed)-1] = strconv.Itoa(last + 1)
		return fmt.Sprintf(">=%s, <%s", lowest, strings.Join(fixed, "."))
	}), "==", "=")
}
