package claim

import (
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// Findings is all that the extractors say of one file.
type Findings struct {
	// Path is the file's. Its text is held only by what is found in it.
	Path   string
	Claims []Claim
	// Readers has the surest extractor that knows what a value means, also where the value is no version.
	Readers map[Value]Reader
	// Context has the paths of the other files that the claims are read from.
	Context []string

	// Bases name a chart or an image, and leave its version to overlays.
	Bases             []Claim
	Kustomizations    []Kustomization
	ChartRepositories []ChartRepository
	// Built has the images that the file builds or pushes, with {NAME} for a part of a name that is not known.
	Built []Claim
	// Addresses are the upstreams that the file names, with or without a version.
	Addresses []manifests.Address
	// Awaited has the references whose whole tag is a variable that has no value here.
	Awaited []Awaited
	// Marks tell the role of this file, or of others.
	Marks []Mark

	Entries []zeitgeist.Entry
	Uses    []Use
	Copies  []Copy
	// Matched has the indexes of the configured patterns that matched.
	Matched  []int
	Failures []source.Failure
}

// Awaited is an upstream that takes its version from a variable.
type Awaited struct {
	manifests.Address
	Variable string
}

// ChartRepository is Flux's HelmRepository, or an alias of Helm's.
type ChartRepository struct {
	Name, Namespace, URL string
	IsAlias              bool
}

// Kustomization is one of kustomize's files.
type Kustomization struct {
	Folder string
	// Includes has the files and folders that it builds on.
	Includes []string
	// Targets has the kind and the name of the object that each file of a patch is for.
	Targets map[string]string
	// Overrides are keyed by the full name that they replace.
	Overrides map[string]Override
}

// Override is an entry of a kustomization's images.
type Override struct {
	// NewName is empty if the name stays.
	NewName  string
	HasTag   bool
	Position string
}

// Copy is a manifest whose header names the file that it was copied from, at a version.
type Copy struct {
	File *source.File
	// Address is as the header writes it, and URL is where its content is.
	Address values.Part
	URL     string
	Tag     string
	// IsDeclared is set where the words before the address say that the file is a copy.
	IsDeclared bool
}
