package version

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestFlavour(t *testing.T) {
	for text, want := range map[string]string{
		"v1.2.3":                  "",
		"3.5.9-0":                 "",
		"1.2.3-rc.1-alpine":       "alpine",
		"7.2.4-debian-12-r9":      "debian-12",
		"3.12-slim-bookworm":      "slim-bookworm",
		"1.2.3-gke.4":             "gke",
		"RELEASE.2024-03-05T04Z":  "RELEASE",
		"latest":                  "latest",
		"bookworm-20240101-slim":  "bookworm-slim",
		"1.25.3-alpine3.18-perl":  "alpine3.18-perl",
		"1.32.6.7468-07e0d4a7e":   "commit",
		"0123456789abcdef0123456": "0123456789abcdef0123456",
	} {
		if got := Parse(text).Flavour(); got != want {
			t.Errorf("the flavour of %s is %q, want %q", text, got, want)
		}
	}
}

func TestStep(t *testing.T) {
	for want, pairs := range map[Level][]string{
		Digest: {"latest latest", "1.7.0 v1.7.0"},
		Patch:  {"1.2.3 1.2.4", "1.2.3-r1 1.2.3-r2", "1.2.3.4 1.2.3.5", "2.0.0-rc.1 2.0.0", "20240101.1 20240101.2", "v3_2_2 v3_2_3", "21_35 21.0.5_11"},
		Minor:  {"1.2.3 1.3.0", "3.4.9 3.5.0-0", "2023.12.1 2024.1.0", "20230101 20240101", "996 1012", "3_2_2 3_3_0", "REL_16_3 REL_16_4"},
		Major:  {"1.9.9 2.0.0", "20 22", "2019-latest 2022-latest", "1.2.3 2024.1.0", "latest 1.0"},
	} {
		for _, pair := range pairs {
			from, to, _ := strings.Cut(pair, " ")
			if up, down := Step(Parse(from), Parse(to)), Step(Parse(to), Parse(from)); up != want || down != want {
				t.Errorf("%s: up is %s and down is %s, want %s", pair, up, down, want)
			}
		}
	}
}

func TestLevelText(t *testing.T) {
	for level := Level(0); level <= Major; level++ {
		var read Level
		if text, _ := level.MarshalText(); read.UnmarshalText(text) != nil || read != level {
			t.Errorf("%d is written %q and read as %d", level, text, read)
		}
	}
	if level, err := ParseLevel("Minor"); level != Minor || err != nil {
		t.Errorf("Minor is read as %d, %v", level, err)
	}
	if _, err := ParseLevel("huge"); err == nil {
		t.Error("huge is taken for a level")
	}
}

var anyTag = rapid.StringMatching(`(v|alpine-)?(0?[1-3]|2024|20240101)(\.[0-2]){0,4}(-?(rc|beta|r|ls)\.?[19]0?)?(-[01]|-alpine|-abcdef1)?`)

func TestOrderIsTotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tags []Tag
		for _, text := range rapid.SliceOfN(anyTag, 2, 12).Draw(t, "tags") {
			tags = append(tags, Parse(text))
		}
		slices.SortFunc(tags, Compare)
		for i, low := range tags {
			for _, high := range tags[i:] {
				want := -cmp.Compare(len(slices.Compact([]string{low.text, high.text})), 1)
				if Compare(low, high) != want || Compare(high, low) != -want {
					t.Fatalf("%s and %s are out of order", low, high)
				}
			}
		}
	})
}

func TestSuccessorsIgnoreTheListsOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tags := rapid.SliceOfN(anyTag, 1, 60).Draw(t, "tags")
		current := Parse(tags[0])
		want := texts(checkedSuccessors(t, current, tags))
		if got := texts(Successors(current, rapid.Permutation(tags).Draw(t, "shuffled"))); got != want {
			t.Fatalf("got %q in one order and %q in another", got, want)
		}
	})
}

// checkedSuccessors fails unless the successors are as Successors promises.
func checkedSuccessors(t rapid.TB, current Tag, tags []string) []Tag {
	successors, last := Successors(current, tags), current
	for _, tag := range successors {
		if Compare(tag, last) <= 0 || tag.Flavour() != current.Flavour() || tag.Prerelease() && !current.Prerelease() {
			t.Fatalf("%s cannot follow %s on the way from %s", tag, last, current)
		}
		last = tag
	}
	return successors
}

func BenchmarkSuccessors(b *testing.B) {
	for _, size := range []int{20_000, 200_000} {
		tags := make([]string, size)
		for i := range tags {
			tags[i] = fmt.Sprintf([]string{"%d.%d.%d", "v%d.%d.%d", "%d.%d.%d-alpine3.20", "sha256-%d%d%d.sig"}[i%4], 1+i/10000, i/100%100, i%100)
		}
		slices.Sort(tags)
		b.Run(fmt.Sprint(size, " tags"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Successors(Parse("1.0.0"), tags)
			}
		})
	}
}
