// Package formats finds the pins in each file format, one file a format.
package formats

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// Pin is a pin together with the places where it is written.
type Pin struct {
	Kind                  manifests.Kind
	Upstream, Tag, Digest string
	Constraint            string
	Unresolved, Skip      reason.Reason

	File   *source.File
	Offset int

	// NameText is empty when the name cannot be rewritten.
	NameText, TagText, DigestText values.Text
	// Joined is set for name:tag in one value, which a digest can follow.
	Joined bool
	// IsContainer is set for an image key and for a kustomize override of one.
	IsContainer bool
	// Repository is the known end of a name whose registry is a placeholder.
	Repository string
	// TagPrefix is what a release's git tags have before Tag, and Name what people call it.
	TagPrefix, Name string
	// IsApart keeps a program from moving with the rest of its project.
	IsApart bool
	// IsGuess is set while the upstream is one that only a lookup can confirm.
	IsGuess bool

	// sourceRef is the chart repository that the pin names, mostly in another file.
	sourceRef *helmRepository
	// isDerived is set for a pin that follows from what a program or a name suggests. Such a
	// pin stands where its version is written, and gives way to one that a manifest states.
	isDerived bool
	// byName is the variable's name, when that is all that is known. Kind is then empty if
	// the name is of no known component, and Note may say why a comment is of no help.
	byName, Note string
	// beforeTag is what a URL has in front of the tag.
	beforeTag values.Text
	// slot is where a value stands in its object or values file, so that an overlay finds its base.
	slot     string
	inherits bool
}

func (p *Pin) lacksRegistry() bool {
	host, _ := imageref.SplitHost(p.NameText.String())
	return host == ""
}

// IsActive tells whether the pin is neither skipped nor unresolved.
func (p *Pin) IsActive() bool { return !p.Skip.IsSet() && !p.Unresolved.IsSet() }

// IsOverridden tells whether the pin is skipped only because kustomize replaces its tag.
func (p *Pin) IsOverridden() bool { return p.Skip.Is(reason.Overridden) }

// Line returns the line on which the pin stands.
func (p *Pin) Line() source.Line { return p.File.LineAt(p.Offset) }

// Version returns the part of the tag that holds its first number, or else its
// first written part.
func (p *Pin) Version() values.Part {
	var version values.Part
	for _, part := range p.TagText {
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
func (p *Pin) Variable() string {
	version := p.Version()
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
func (p *Pin) TakesDigest() bool {
	if !p.Joined || len(p.TagText) != 1 || p.Unresolved.IsSet() {
		return false
	}
	tag := p.TagText[0]
	return tag.File != nil && tag.Variable == "" && strings.HasSuffix(tag.File.Text[:tag.Offset], ":")
}

// splitReference parts name:tag@digest.
func splitReference(text values.Text) (name, tag, digest values.Text) {
	text, digest = splitDigest(text, nil)
	whole := text.String()
	start, end := len(whole)-len(strings.TrimPrefix(strings.TrimPrefix(whole, "docker://"), "docker-image://")), len(whole)
	if colon := strings.LastIndexByte(whole, ':'); colon > strings.LastIndexByte(whole, '/') {
		tag, end = text.Slice(colon+1, end), colon
	}
	return text.Slice(start, end), tag, digest
}

// splitDigest parts a value tag@digest; one without a digest takes the fallback.
func splitDigest(value, fallback values.Text) (tag, digest values.Text) {
	whole := value.String()
	if at := strings.IndexByte(whole, '@'); at >= 0 {
		return value.Slice(0, at), value.Slice(at+1, len(whole))
	}
	return value, fallback
}

// referencePin reads name:tag@digest. It reports false for other text.
func referencePin(text values.Text) (Pin, bool) {
	pin, ok := imagePin(splitReference(text))
	pin.Joined = true
	return pin, ok && !imageref.IsDigest(text.String())
}

func imagePin(name, tag, digest values.Text) (Pin, bool) {
	pin := Pin{Kind: manifests.Image, NameText: withPlaceholders(name)}
	var ok bool
	if variable, isOpen := pin.NameText.Hole(); isOpen {
		written := pin.NameText.String()
		pin.Upstream, pin.Unresolved = pin.NameText.Display(), reason.UnknownName.With(variable)
		pin.Repository = strings.TrimPrefix(written[strings.LastIndex(written, values.HoleMark)+1:], "/")
		ok = !strings.ContainsAny(written, " \t")
	} else {
		pin.Upstream, ok = imageref.Full(pin.NameText.String())
	}
	pin.setTag(tag)
	pin.setDigest(digest)
	return pin, ok
}

func (p *Pin) setTag(tag values.Text) {
	if variable, isOpen := tag.Hole(); isOpen {
		p.unresolved(reason.UnknownTag.With(variable))
		p.TagText = tag
		return
	}
	p.Tag, p.TagText = tag.String(), tag
	if p.Kind == manifests.Image && p.Tag != "" && !imagename.IsTag(p.Tag) {
		p.unresolved(reason.InvalidTag.With(p.Tag))
	}
}

// setDigest also takes the bare hexadecimal of a chart's sha value.
func (p *Pin) setDigest(digest values.Text) {
	written := digest.String()
	switch {
	case written == "":
	case imageref.IsDigest(written):
		p.Digest, p.DigestText = written, digest
	case imageref.IsDigest("sha256:" + written):
		p.Digest, p.DigestText = "sha256:"+written, append(values.Implied("sha256:"), digest...)
	default:
		p.unresolved(reason.InvalidDigest.With(digest.Display()))
	}
}

// unresolved and skip keep the first reason that they are given.
func (p *Pin) unresolved(why reason.Reason) { p.Unresolved = cmp.Or(p.Unresolved, why) }

func (p *Pin) skip(why reason.Reason) { p.Skip = cmp.Or(p.Skip, why) }

// withPlaceholders reads an architecture placeholder as amd64, which every set
// of per-architecture images has, and REGISTRY/ as a variable.
func withPlaceholders(name values.Text) values.Text {
	written := name.String()
	// What stands before a whole name can only be a mirror.
	if rest, isOpen := strings.CutPrefix(written, values.HoleMark); isOpen {
		if host, _ := imageref.SplitHost(strings.TrimPrefix(rest, "/")); imageref.LooksLikeRegistry(host) && !strings.ContainsAny(rest[:1], ".-") && !strings.Contains(host, values.HoleMark) {
			name = name.Slice(len(written)-len(strings.TrimPrefix(rest, "/")), len(written))
			written = name.String()
		}
	}
	if stem, found := strings.CutSuffix(written, "-ARCH"); found {
		name = append(name.Slice(0, len(stem)+1), values.Implied("amd64")...)
	}
	if first, _, found := strings.Cut(written, "/"); found && first != strings.ToLower(first) && first == strings.ToUpper(first) && !strings.Contains(first, ".") {
		name = append(values.Text{{Text: values.HoleMark, Variable: first}}, name.Slice(len(first), len(written)+1)...)
	}
	var filled values.Text
	for i, part := range name {
		switch isArch := i > 0 && scope.IsArchitecture(part); {
		case !isArch:
			filled = append(filled, part)
		case strings.ContainsAny(name[i-1].Text[len(name[i-1].Text)-1:], "-/_"):
			filled = append(filled, values.Implied("amd64")...)
		}
	}
	return filled
}

// VariableName returns the name that a pin was guessed from.
func (p *Pin) VariableName() string { return p.byName }

// IsDerived tells whether the pin follows from a program or a name, and no manifest states it.
func (p *Pin) IsDerived() bool { return p.isDerived }

func isUsableTag(tag string) bool {
	return imagename.IsTag(tag) && strings.ContainsAny(tag, "0123456789")
}
