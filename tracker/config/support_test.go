package config

import (
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests/version"
)

func TestATableTakesLinesAsPeopleWriteThem(t *testing.T) {
	table := mustLoad(t, "components:\n- match: a\n  supports:\n  - component: b\n    versions: {1.10: 1.30, v1.11.x: 2, 1.11.4: '>=3'}\n").Components[0].Supports[0].Versions
	for tag, want := range map[string]string{"1.10.2": "1.30", "v1.11.0": "2", "1.11.4-1": ">=3", "1.1.0": "", "1.12.0": ""} {
		if got := table.Row(version.Parse(tag)).String(); got != want {
			t.Errorf("the row of %s is %q, want %q", tag, got, want)
		}
		if got := table.Lacks(version.Parse(tag)); got != (tag == "1.12.0") {
			t.Errorf("Lacks(%s) = %v", tag, got)
		}
	}
}

func TestABadEntryOfSupportsNamesItsRemedy(t *testing.T) {
	for entry, want := range map[string]string{
		"{same: minor}":                            "exactly one of component and field",
		"{component: b}":                           "exactly one of versions and same",
		"{field: spec.version, same: minor}":       "begins with its object's kind",
		"{component: b, versions: {latest: '1'}}":  "is not a release line",
		"{component: b, versions: {1.2: newer}}":   "is not a version range",
		"{component: b, versions: {1.2: }}":        "needs a range for the line 1.2",
		"{component: b, same: minor, warn: maybe}": "unknown key",
	} {
		_, err := Load(treeWith("components:\n- match: a\n  supports:\n  - " + entry + "\n"))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), FileName+":4") {
			t.Errorf("%s: got %v, want %q at line 4", entry, err, want)
		}
	}
}
