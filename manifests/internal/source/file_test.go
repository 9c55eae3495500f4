package source

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(longest int) (made string) {
		for range random.IntN(longest + 1) {
			made += []string{"e", "v", "Q", "\xff"}[random.IntN(4)]
		}
		return made
	}
	for range 20_000 {
		if text, word := text(30), text(4); index(text, word) != strings.Index(text, word) {
			t.Fatalf("%q is at %d in %q, not at %d", word, strings.Index(text, word), text, index(text, word))
		}
	}
}
