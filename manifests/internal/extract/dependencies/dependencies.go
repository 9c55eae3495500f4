// Package dependencies reads zeitgeist's dependencies.yaml. An entry with an upstream is a pin. One
// without follows the pin that its refPaths point at.
package dependencies

import (
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads each entry of the list.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.IsYAML() && file.HasAny("dependencies:") }
	return extract.Extractor{Name: "dependencies", Basis: claim.ByList, Wants: wants, InText: find}
}

func find(f *extract.File) {
	for _, document := range f.Document.Manifest.Documents {
		for _, entry := range zeitgeist.Entries(f.Source, document) {
			f.Found().Entries = append(f.Found().Entries, entry)
			for _, ref := range entry.Version.Parent.Get("refPaths").Items() {
				f.Reads(ref.Get("match"))
			}
			f.Reads(entry.Version)
			if c, ok := upstreamOf(entry); ok {
				c.SetTag(f.Value(entry.Version))
				f.Add(c, entry.Version.Offset)
			}
		}
	}
}

func upstreamOf(entry zeitgeist.Entry) (claim.Claim, bool) {
	field := func(key string) string { return entry.Upstream.Get(key).Text() }
	c := claim.Claim{Constraint: field("constraints")}
	switch strings.ToLower(field("flavour")) {
	case "github":
		c.Kind, c.Upstream = manifests.Release, "github.com/"+strings.TrimPrefix(field("url"), "https://github.com/")
		if field("branch") != "" {
			c.Doubt(claim.Tree, reason.FollowsBranch)
		}
	case "helm":
		c.Kind = manifests.Chart
		c.SetChart(field("repo"), field("chart"))
	case "container":
		c.Kind = manifests.Image
		if c.Upstream, _ = imagename.Full(field("registry")); c.Upstream == "" {
			c.Upstream, c.Unresolved = entry.Name, reason.InvalidUpstream
		}
	default:
		return claim.Claim{}, false
	}
	return c, true
}
