package formats

import (
	"slices"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

func (s *scan) hasPattern(file string) bool {
	return slices.ContainsFunc(s.patterns, func(p manifests.Pattern) bool { return source.Matches(p.Paths, file) })
}

func findPatterns(f *fileScan) {
	for index, pattern := range f.scan.patterns {
		if !source.Matches(pattern.Paths, f.file.Path) {
			continue
		}
		for _, match := range pattern.Regexp.FindAllStringSubmatchIndex(f.file.Text, -1) {
			group := func(name string) values.Text {
				if i := 2 * pattern.Regexp.SubexpIndex(name); i > 0 && match[i] < match[i+1] {
					return values.Written(f.file, match[i], match[i+1])
				}
				return nil
			}
			if tag := group("version"); tag != nil {
				f.matched = append(f.matched, index)
				f.addStated(upstreamNamed(pattern.Kind, pattern.Upstream, pattern.TagPrefix), tag, group("digest"))
			}
		}
	}
}

// upstreamNamed starts the pin of an upstream that a person has named.
func upstreamNamed(kind manifests.Kind, name, tagPrefix string) Pin {
	pin := Pin{Kind: kind}
	switch kind {
	case manifests.Image:
		if pin.Upstream, _ = imageref.Full(name); pin.Upstream == "" {
			pin.Upstream, pin.Unresolved = name, reason.InvalidCommentName
		}
	case manifests.Chart:
		pin.setChartName(name, "")
	default:
		if match := gitURL.FindStringSubmatch(name); match != nil {
			name = match[1] + "/" + match[2]
		} else if host, _ := imageref.SplitHost(name); host == "" {
			name = "github.com/" + name
		}
		pin.setRelease(name, tagPrefix)
	}
	return pin
}

// addStated records the version that a comment or a pattern points at.
func (f *fileScan) addStated(pin Pin, tag, digest values.Text) {
	node := f.document.Manifest.At(tag[0].Offset)
	tag[0].Plain = node != nil && node.Plain && node.Value == tag[0].Text
	if node != nil && node.Anchor != "" {
		tag = tag.From("&" + node.Anchor)
	}
	pin.setTag(tag)
	if digest == nil && node != nil && pin.Kind != "" {
		digest = f.value(node.Parent.Get("digest"))
	}
	pin.setDigest(digest)
	if pin.Kind != "" {
		f.claim(node)
	}
	f.addAt(pin, f.file, tag[0].Offset)
}
