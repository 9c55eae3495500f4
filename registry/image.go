// Package registry lists tags and inspects images. Programs call [New], and then
// [Client.Tags], [Client.Inspect], [Client.Digest] or [Client.Charts].
package registry

import "time"

// Image is what a registry knows of one tag. Fields that it cannot tell are zero.
type Image struct {
	Digest string
	// Platforms are sorted "os/arch[/variant]" names, without attestations.
	Platforms []string
	Created   time.Time // zero when the image gives an epoch
	Uploaded  time.Time
	// Labels holds the configuration's labels and the manifest's annotations.
	Labels     map[string]string
	User       string
	Entrypoint []string
	Cmd        []string
	Ports      []string
	Size       int64 // compressed bytes of the inspected platform
	// Chart is what an index says of a chart. In a registry only its archive tells.
	Chart ChartMetadata
	// Release is set for a project's release.
	Release ReleaseMetadata
}

// ReleaseMetadata is what a list of releases says of one.
type ReleaseMetadata struct {
	// Tag has the v, or lacks it, as its project spells it.
	Tag string
	// Assets has, by name, the digest that the host states, or "".
	Assets map[string]string
	Stage  Stage
}

// Stage is how far a project has taken a tag.
type Stage int

// The stages. A source that knows no releases leaves every tag at the first.
const (
	Unreleased Stage = iota
	Prerelease
	Released
)

// ChartMetadata is a part of Chart.yaml.
type ChartMetadata struct {
	AppVersion string
	// KubeVersion is the range of clusters on which Helm installs the chart.
	KubeVersion string
	Deprecated  bool
	// Changes is the annotation artifacthub.io/changes, a list in YAML.
	Changes string
}
