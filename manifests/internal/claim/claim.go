// Package claim has what extractors say of a file: that a place holds a version of some upstream.
// A claim may be doubtful or wrong. Package settle decides which of them are pins.
package claim

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// Claim says that a place holds a version, and has the places where its parts are written.
type Claim struct {
	// Kind is empty when nothing names the upstream.
	Kind                  manifests.Kind
	Upstream, Tag, Digest string
	Constraint            string
	// Range is the whole of TagText where that is a range. Tag is then its first number.
	Range string
	// TagPrefix is what a release's git tags have before Tag, and Name what people call it.
	TagPrefix, Name string
	// IsApart keeps a program from moving with the rest of its project.
	IsApart bool

	// File and Offset are where the claim stands.
	File   *source.File
	Offset int
	// NameText is empty when the name cannot be rewritten.
	NameText, TagText, DigestText values.Text
	// BeforeTag is what a URL has in front of the tag.
	BeforeTag values.Text

	// By is the extractor that made the claim, while it read the file Origin.
	By     Reader
	Origin *source.File
	// From has the values that the claim is read from. It loses where a surer extractor reads one of them.
	From [2]Value
	// Doubts speak against a proposal, and Permission for it.
	Doubts     []Evidence
	Permission Evidence
	// Role is that of the file in which the version is written.
	Role Role
	// MovesAlong is set for a skipped claim that takes the new version of a pin which has its present one.
	MovesAlong bool
	// Unresolved says why the name or the version is not known.
	Unresolved reason.Reason
	// Skip is the doubt that decided against a proposal. Only package settle sets it.
	Skip reason.Reason

	// IsDerived is set when a program or a name suggests the pin, and no manifest states it.
	// Such a claim stands where its version is written.
	IsDerived bool
	// IsAskedFor is set where the user has pointed bumper at this very line or file.
	IsAskedFor bool
	// IsGuess is set while only a lookup can confirm the upstream.
	IsGuess bool
	// IsBuildVersion is set when the tag is the one that a build gives its image, or the plain VERSION of a whole program.
	IsBuildVersion bool
	// IsHeader is set for the address in a copy's header, which the copy's own pins may stand in for.
	IsHeader bool
	// IsRegistryTag is set where a chart's version is written as a registry has it, with "_" for "+".
	IsRegistryTag bool
	// Joined is set for name:tag in one value, which a digest can follow.
	Joined bool
	// IsContainer is set for an image key and for a kustomize override of one.
	IsContainer bool

	// ByName is the variable's name, when that is all that is known of the version.
	ByName string
	// PrefixWords is how many of that name's first words may be only a prefix, as a role's name is.
	PrefixWords int
	// IsAmongCharts is set where a key above the version says that it is a chart's.
	IsAmongCharts bool
	// Candidates are the addresses in the tree that the name fits. Those that lack the version are dropped.
	Candidates []manifests.Address
	// IsUnconfirmed is set where one of them was not asked, or did not answer.
	IsUnconfirmed bool
	// Note is the setting of a comment that cannot be followed.
	Note string
	// Repository is the known end of a name whose registry is a placeholder.
	Repository string
	// ChartSource is the chart repository that the claim names, which is mostly defined in another file.
	ChartSource *ChartRepository
	// Slot is where a value stands in its object or values file. A claim that Inherits takes
	// its upstream from the base that has the same slot.
	Slot     string
	Inherits bool
	// NeedsKustomization is set for a value that is a patch only if a kustomization lists its file as one.
	NeedsKustomization bool
	// Row is the variable, or else the keys, by which a program tells the version from others of its upstream.
	Row string
	// Serves is the release line that the claim's entry says it is for.
	Serves *Declaration
}

// Declaration is what an entry of a list says of the release line that it serves.
type Declaration struct {
	// Major is the major version of the upstream itself. Without one, the entry is for some clusters.
	Major string
	// Minor is the first minor version of Kubernetes that the entry's range names.
	Minor int
	// IsOpen is set for a range with no upper end, and IsBounded for one that states it.
	IsOpen, IsBounded bool
}

// Unresolve keeps the first reason that it is given.
func (c *Claim) Unresolve(why reason.Reason) { c.Unresolved = cmp.Or(c.Unresolved, why) }

// IsActive tells whether the claim is neither skipped nor unresolved.
func (c *Claim) IsActive() bool { return !c.Skip.IsSet() && !c.Unresolved.IsSet() }

// IsOverridden tells whether the pin is skipped only because kustomize replaces its tag.
func (c *Claim) IsOverridden() bool { return c.Skip.Is(reason.Overridden) }

// LacksRegistry tells whether the image's name is written without a host.
func (c *Claim) LacksRegistry() bool {
	host, _ := imagename.SplitHost(c.NameText.String())
	return host == ""
}

// Home returns the file in which the version is written.
func (c *Claim) Home() *source.File { return cmp.Or(c.Version().File, c.File) }

// Line returns the line on which the claim stands.
func (c *Claim) Line() source.Line { return c.File.LineAt(c.Offset) }

// Version returns the part of the tag that holds its first number, or else its
// first written part.
func (c *Claim) Version() values.Part {
	var version values.Part
	for _, part := range c.TagText {
		if part.File != nil && strings.ContainsAny(part.Text, "0123456789") {
			return part
		}
		if version.File == nil {
			version = part
		}
	}
	return version
}

// Variable identifies the definition that the version comes from, if any.
func (c *Claim) Variable() string {
	version := c.Version()
	switch {
	case version.File == nil, version.Variable == "" && version.DefaultOf == "":
		return ""
	case version.Variable == "":
		return fmt.Sprintf("%s, by default %s (%s)", version.DefaultOf, version.Text, version.File.Path)
	}
	return fmt.Sprintf("%s (%s)", version.Variable, version.File.Position(version.Offset))
}

// TakesDigest tells whether a digest can be written after the tag. After a
// default or a variable it would stay when someone overrides the tag.
func (c *Claim) TakesDigest() bool {
	if !c.Joined || len(c.TagText) != 1 || c.Unresolved.IsSet() {
		return false
	}
	tag := c.TagText[0]
	return tag.File != nil && tag.Variable == "" && strings.HasSuffix(tag.File.Text[:tag.Offset], ":")
}
