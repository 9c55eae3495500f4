package claim

import (
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// SplitReference parts name:tag@digest.
func SplitReference(text values.Text) (name, tag, digest values.Text) {
	text, digest = SplitDigest(text, nil)
	whole := text.String()
	start, end := len(whole)-len(strings.TrimPrefix(strings.TrimPrefix(whole, "docker://"), "docker-image://")), len(whole)
	if colon := strings.LastIndexByte(whole, ':'); colon > strings.LastIndexByte(whole, '/') {
		tag, end = text.Slice(colon+1, end), colon
	}
	return text.Slice(start, end), tag, digest
}

// SplitDigest parts a value tag@digest. A value without a digest takes the fallback.
func SplitDigest(value, fallback values.Text) (tag, digest values.Text) {
	whole := value.String()
	if at := strings.IndexByte(whole, '@'); at >= 0 {
		return value.Slice(0, at), value.Slice(at+1, len(whole))
	}
	return value, fallback
}

// Reference reads name:tag@digest. It reports false for other text.
func Reference(text values.Text) (Claim, bool) {
	c, ok := Image(SplitReference(text))
	c.Joined = true
	return c, ok && !imagename.IsDigest(text.String())
}

// Image puts an image together from its parts. It reports false if name is no image's name.
func Image(name, tag, digest values.Text) (Claim, bool) {
	c := Claim{Kind: manifests.Image, NameText: withArchitecture(withRegistryPlaceholder(withoutMirror(name)))}
	var ok bool
	if variable, isOpen := c.NameText.Hole(); isOpen {
		written := c.NameText.String()
		c.Upstream, c.Unresolved = c.NameText.Display(), reason.UnknownName.With(variable)
		c.Repository = strings.TrimPrefix(written[strings.LastIndex(written, values.HoleMark)+1:], "/")
		ok = !strings.ContainsAny(written, " \t")
	} else {
		c.Upstream, ok = imagename.Full(c.NameText.String())
	}
	c.SetTag(tag)
	c.SetDigest(digest)
	return c, ok
}

// Nameless is the tag of an image whose name a chart supplies. The key stands in for the name.
func Nameless(key string, tag values.Text) Claim {
	c := Claim{Kind: manifests.Image, Upstream: "{" + key + "}", Unresolved: reason.NameFromChart}
	c.SetTag(tag)
	return c
}

// SetTag leaves the claim unresolved if the tag is not known, or not valid.
func (c *Claim) SetTag(tag values.Text) {
	c.TagText = tag
	if variable, isOpen := tag.Hole(); isOpen {
		c.Unresolve(reason.UnknownTag.With(variable))
		return
	}
	c.Tag = tag.String()
	if c.Kind == manifests.Image && c.Tag != "" && !imagename.IsTag(c.Tag) {
		c.Unresolve(reason.InvalidTag.With(c.Tag))
	}
}

// SetDigest also takes the bare hexadecimal of a chart's sha value.
func (c *Claim) SetDigest(digest values.Text) {
	written := digest.String()
	switch {
	case written == "":
	case imagename.IsDigest(written):
		c.Digest, c.DigestText = written, digest
	case imagename.IsDigest("sha256:" + written):
		c.Digest, c.DigestText = "sha256:"+written, append(values.Implied("sha256:"), digest...)
	default:
		c.Unresolve(reason.InvalidDigest.With(digest.Display()))
	}
}

// HasNumberedTag tells whether the tag is valid and has a digit.
func (c *Claim) HasNumberedTag() bool {
	return imagename.IsTag(c.Tag) && strings.ContainsAny(c.Tag, "0123456789")
}

// withoutMirror drops a variable that stands before a whole name, since that can only be a mirror.
func withoutMirror(name values.Text) values.Text {
	written := name.String()
	rest, startsOpen := strings.CutPrefix(written, values.HoleMark)
	if !startsOpen || strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "-") {
		return name
	}
	rest = strings.TrimPrefix(rest, "/")
	if host, _ := imagename.SplitHost(rest); imagename.LooksLikeRegistry(host) && !strings.Contains(host, values.HoleMark) {
		return name.Slice(len(written)-len(rest), len(written))
	}
	return name
}

// withRegistryPlaceholder reads the start of REGISTRY/name as a variable.
func withRegistryPlaceholder(name values.Text) values.Text {
	written := name.String()
	first, _, hasPath := strings.Cut(written, "/")
	isUpperCase := first != strings.ToLower(first) && first == strings.ToUpper(first)
	if hasPath && isUpperCase && !strings.Contains(first, ".") {
		return append(values.Text{{Text: values.HoleMark, Variable: first}}, name.Slice(len(first), len(written))...)
	}
	return name
}

// withArchitecture reads a placeholder for the architecture as amd64, which every set of such images has.
func withArchitecture(name values.Text) (filled values.Text) {
	if stem, found := strings.CutSuffix(name.String(), "-ARCH"); found {
		name = append(name.Slice(0, len(stem)+1), values.Implied("amd64")...)
	}
	for i, part := range name {
		switch isArch := i > 0 && scope.IsArchitecture(part); {
		case !isArch:
			filled = append(filled, part)
		case i+1 < len(name) && imagename.IsAlphanumeric(name[i+1].Text[0]):
			// Right before a name it stands for a prefix such as arm64v8/, which amd64 does without.
		case strings.ContainsAny(name[i-1].Text[len(name[i-1].Text)-1:], "-/_"):
			filled = append(filled, values.Implied("amd64")...)
		}
	}
	return filled
}
