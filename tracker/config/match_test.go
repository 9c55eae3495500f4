package config

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestTheShortcutRulesOutNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(parts ...string) (text string) {
		for range 1 + random.IntN(4) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	for range 100_000 {
		glob, name := some("a", "B", "/", "*", "**/", "/**", "?", "[ab]", "{a,b/}", `\a`, "é"), some("a", "A", "b", "/", "É")
		if differsAtAnEnd(glob, name) && doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(name)) {
			t.Fatalf("%q matches %q", glob, name)
		}
	}
}
