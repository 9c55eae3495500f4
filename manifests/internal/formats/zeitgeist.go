package formats

import (
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// findZeitgeist reads dependencies.yaml. An entry with an upstream is a pin; one
// without follows the pin that its refPaths point at.
func findZeitgeist(f *fileScan) {
	for _, document := range f.document.Manifest.Documents {
		for _, entry := range zeitgeist.Entries(f.file, document) {
			f.entries = append(f.entries, entry)
			for _, ref := range entry.Version.Parent.Get("refPaths").Items() {
				f.claim(ref.Get("match"))
			}
			f.claim(entry.Version)
			if pin, ok := upstreamPin(entry); ok {
				pin.setTag(f.value(entry.Version))
				f.add(pin, entry.Version.Offset)
			}
		}
	}
}

func upstreamPin(entry zeitgeist.Entry) (Pin, bool) {
	field := func(key string) string { return entry.Upstream.Get(key).Text() }
	pin := Pin{Constraint: field("constraints")}
	switch strings.ToLower(field("flavour")) {
	case "github":
		pin.Kind, pin.Upstream = manifests.Release, "github.com/"+strings.TrimPrefix(field("url"), "https://github.com/")
		if field("branch") != "" {
			pin.skip(reason.FollowsBranch)
		}
	case "helm":
		pin.Kind = manifests.Chart
		pin.setChartName(field("repo"), field("chart"))
	case "container":
		pin.Kind = manifests.Image
		if pin.Upstream, _ = imageref.Full(field("registry")); pin.Upstream == "" {
			pin.Upstream, pin.Unresolved = entry.Name, reason.InvalidUpstream
		}
	default:
		return Pin{}, false
	}
	return pin, true
}
