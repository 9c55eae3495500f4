package version_test

import (
	"testing"

	"github.com/bumper/bumper/manifests/version"
)

// FuzzRange holds that a range which is said to reach a tag is still a range, and admits the tag.
func FuzzRange(f *testing.F) {
	for _, text := range []string{"^1.2", "1.4.x", ">= 1.0, < 2.0", "~> 3.1", "=v1.2.3"} {
		for _, tag := range []string{"v2.5.1+build", "20240101120000.0.0", "-1.2.3"} {
			f.Add(text, tag, false)
		}
	}
	f.Fuzz(func(t *testing.T, text, tag string, isTerraform bool) {
		var dialect version.Dialect
		if isTerraform {
			dialect = version.Terraform
		}
		within, ok := version.ParseRange(text, dialect)
		if !ok {
			return
		}
		if within.First() == "" {
			t.Errorf("%q starts with no number", text)
		}
		if written, reaches := within.Reaching(tag); reaches {
			if raised, ok := version.ParseRange(written, dialect); !ok || !raised.Allows(tag) {
				t.Errorf("%q became %q, which does not admit %q", text, written, tag)
			}
		}
	})
}
