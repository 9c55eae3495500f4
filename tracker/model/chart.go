package model

import (
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
)

// ChartComparison is what two versions of a chart differ in, for the values that the tree
// sets. It holds none of those values but what Diff may show.
type ChartComparison struct {
	// From and To are zero for an archive that could not be read.
	From, To registry.ChartMetadata
	// Refusal says why the new version will not run.
	Refusal string
	// Cautions need action. The bump has them among its own.
	Cautions []string
	Defaults []ChangedDefault
	CRDs     []ChangedCRD
	// Notes are newest first.
	Notes []ChartNote
	// Rendered is set when helm rendered both versions. Diff may then still be empty.
	Rendered bool
	Diff     string
	// Missing tells the reviewer what is left out. Err tells the operator why, if that is a fault.
	Missing []string
	Err     error
}

// ChangedDefault is a default that the tree does not override.
type ChangedDefault struct{ Key, Before, After string }

// ChangedCRD is a CustomResourceDefinition that is added, removed or changed.
type ChangedCRD struct{ Name, Change string }

// ChartNote is an entry of artifacthub.io/changes.
type ChartNote struct{ Version, Kind, Text string }

// AppStep returns the level of the application's step, or 0 if there is none or it is unknown.
func AppStep(from, to registry.ChartMetadata) version.Level {
	a, b := version.Parse(from.AppVersion), version.Parse(to.AppVersion)
	if !a.Versioned() || !b.Versioned() || version.Same(a, b) {
		return 0
	}
	return version.Step(a, b)
}
