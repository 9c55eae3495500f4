package version_test

import (
	"fmt"

	"github.com/bumper/bumper/tracker/version"
)

func ExampleParse() {
	tag := version.Parse("7.2.4-debian-12-r9")
	fmt.Println(tag.Core(), tag.Flavour(), tag.Prerelease())
	fmt.Println(version.Parse("latest").Versioned())
	// Output:
	// 7.2.4 debian-12 false
	// false
}

// A pin keeps its flavour and its precision, and takes no pre-release.
func ExampleSuccessors() {
	current := version.Parse("1.25.3-alpine")
	tags := []string{"latest", "1.25.4", "1.26-alpine", "1.26.0-alpine", "1.25.4-alpine", "2.0.0-rc.1-alpine"}
	for _, next := range version.Successors(current, tags) {
		fmt.Println(next, version.Step(current, next))
	}
	// Output:
	// 1.25.4-alpine patch
	// 1.26.0-alpine minor
}
