package version

import (
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "v", "1.", "1..2", "3.5.0-rc.0-0", "RELEASE.2024-03-05T04-48-44Z", "1-2-3-4-5-6-7", "99999999999999999999", "1.2é", "x86_64-8u92"} {
		f.Add(seed, "1.2.3 v1.2.4 1.3-r1 "+seed+"1")
	}
	f.Fuzz(func(t *testing.T, text, list string) {
		tag := Parse(text)
		if tag.String() != text || Compare(tag, tag) != 0 || tag.Versioned() == (tag.Core() == "") {
			t.Fatalf("%q is read as %#v", text, tag)
		}
		checkedSuccessors(t, tag, strings.Fields(list))
		NewestOverlooked(tag, strings.Fields(list))
	})
}

// FuzzCompare holds three tags to the laws of an order, and of steps.
func FuzzCompare(f *testing.F) {
	f.Add("1.2.3", "v1.2.3", "1.2.3-r1")
	f.Add("2.0.0-rc.1", "2024.01.5", "20240101-abcdef1")
	f.Add("latest", "1.1.1w", "8u92-jdk")
	f.Fuzz(func(t *testing.T, x, y, z string) {
		a, b, c := Parse(x), Parse(y), Parse(z)
		switch {
		case Compare(a, b) != -Compare(b, a), (Compare(a, b) == 0) != (x == y):
			t.Fatalf("%q and %q have no order", x, y)
		case Compare(a, b) < 0 && Compare(b, c) < 0 && Compare(a, c) >= 0:
			t.Fatalf("%q < %q < %q, but the first is not below the last", x, y, z)
		case !a.Versioned() && b.Versioned() && Compare(a, b) > 0:
			t.Fatalf("%q has no version, but comes after %q", x, y)
		case Same(a, b) != Same(b, a), Step(a, b) != Step(b, a), Same(a, b) != (Step(a, b) == Digest):
			t.Fatalf("from %q to %q is a %s step, and back a %s step", x, y, Step(a, b), Step(b, a))
		}
	})
}

// FuzzSuccessors wants tags of the list, whatever its order.
func FuzzSuccessors(f *testing.F) {
	f.Add("1.2.0", "1.2.0 v1.2.1 v1.3.0 1.3 2.0.0-rc.1")
	f.Add("3.4.1", "3.3 3.4.1 3.5 3.6 3.7 3.8")
	f.Add("2.1-17", "2.1-11 2.2-17 2.2-11 2.3-17")
	f.Add("1.0-1234567", "1.0-1234568 1.1-abcdef1 1.2-123456")
	f.Add("2023.11.28", "2024.02.05 2024.2.5 3.0.0")
	f.Fuzz(func(t *testing.T, text, list string) {
		current, tags := Parse(text), slices.Compact(slices.Sorted(strings.FieldsSeq(list)))
		successors := Successors(current, tags)
		for _, next := range successors {
			if !slices.Contains(tags, next.String()) || Same(next, current) {
				t.Fatalf("%q cannot follow %q among %q", next, text, tags)
			}
		}
		slices.Reverse(tags)
		if got, want := texts(Successors(current, tags)), texts(successors); got != want {
			t.Fatalf("%q is followed by %q in one order and by %q in another", text, got, want)
		}
	})
}

// FuzzAgainstSemver reads plain semantic versions as the library does.
func FuzzAgainstSemver(f *testing.F) {
	f.Add("1.2.3", "1.10.0")
	f.Add("0.0.0", "2024.1.0")
	f.Fuzz(func(t *testing.T, x, y string) {
		a, errA := semver.StrictNewVersion(x)
		b, errB := semver.StrictNewVersion(y)
		// From six digits on, a number may be a commit's hash.
		if errA != nil || errB != nil || strings.ContainsAny(x+y, "-+") || max(a.Major(), a.Minor(), a.Patch(), b.Major(), b.Minor(), b.Patch()) >= 1e5 {
			return
		}
		if got := Parse(x).Numbers(); !slices.Equal(got, []uint64{a.Major(), a.Minor(), a.Patch()}) {
			t.Fatalf("%s has the numbers %d", x, got)
		}
		if got, want := Compare(Parse(x), Parse(y)), a.Compare(b); got != want {
			t.Fatalf("%s and %s compare as %d, want %d", x, y, got, want)
		}
	})
}
