package naming

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) string {
		text := make([]byte, random.IntN(most))
		for i := range text {
			text[i] = "e:Z\xff"[random.IntN(4)]
		}
		return string(text)
	}
	for range 20_000 {
		text := some(300)
		for _, word := range []string{some(7), text[max(0, len(text)-9):], text, text + "e"} {
			if got, want := Index(text, word), strings.Index(text, word); got != want {
				t.Fatalf("%q in %q: got %d, want %d", word, text, got, want)
			}
		}
	}
}
