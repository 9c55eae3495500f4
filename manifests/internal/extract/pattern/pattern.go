// Package pattern reads the pins that the configuration describes.
package pattern

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Extractor reads each match of a pattern in the files that it names.
func Extractor() extract.Extractor {
	return extract.Extractor{Name: "pattern", Basis: claim.ByConfiguration, Wants: wants, InText: find, Unparsed: true}
}

func wants(file *extract.Candidate) bool {
	return slices.ContainsFunc(file.Patterns, func(p manifests.Pattern) bool { return source.Matches(p.Paths, file.Path) })
}

func find(f *extract.File) {
	for index, pattern := range f.Patterns() {
		if !source.Matches(pattern.Paths, f.Source.Path) {
			continue
		}
		for _, match := range pattern.Regexp.FindAllStringSubmatchIndex(f.Source.Text, -1) {
			group := func(name string) values.Text {
				if i := 2 * pattern.Regexp.SubexpIndex(name); i > 0 && match[i] < match[i+1] {
					return values.Written(f.Source, match[i], match[i+1])
				}
				return nil
			}
			if tag := group("version"); tag != nil {
				f.Found().Matched = append(f.Found().Matched, index)
				c := claim.Stated(pattern.Kind, pattern.Upstream, pattern.TagPrefix)
				c.IsAskedFor = slices.Contains(pattern.Paths, f.Source.Path)
				f.AddStated(c, tag, group("digest"))
			}
		}
	}
}
