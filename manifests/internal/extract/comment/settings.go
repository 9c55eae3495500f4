package comment

import (
	"cmp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
)

// ownKeys are those of bumper's own comments.
var ownKeys = []struct {
	key  string
	kind manifests.Kind
}{{"image", manifests.Image}, {"chart", manifests.Chart}, {"release", manifests.Release}, {"git", manifests.Release}}

// upstreamOf reads a comment's settings. The claim has no Kind, and a Note, if they cannot be followed.
func upstreamOf(fields string) claim.Claim {
	settings := map[string]string{}
	for field := range strings.FieldsSeq(fields) {
		key, value, _ := strings.Cut(field, "=")
		settings[strings.ToLower(key)] = strings.Trim(value, `"'`)
		// Some write the datasource as the key.
		if strings.HasSuffix(key, "-releases") || strings.HasSuffix(key, "-tags") {
			settings["datasource"], settings["depname"] = key, value
		}
	}
	if settings["digestversion"] != "" {
		return claim.Claim{} // the line has a checksum
	}
	if settings["datasource"] != "" {
		return fromDatasource(settings)
	}
	for _, own := range ownKeys {
		if name := settings[own.key]; name != "" {
			return claim.Stated(own.kind, name, settings["tagprefix"])
		}
	}
	return claim.Claim{}
}

func fromDatasource(settings map[string]string) claim.Claim {
	name := cmp.Or(settings["image"], settings["packagename"], settings["depname"])
	if name == "" {
		return claim.Claim{}
	}
	source := manifests.Datasource{Name: settings["datasource"], Package: name, RegistryURL: settings["registryurl"], ExtractVersion: settings["extractversion"]}
	found, obstacle := source.Upstream()
	if obstacle != "" {
		return claim.Claim{Upstream: name, ByName: name, IsDerived: true, Note: obstacle}
	}
	return claim.Stated(found.Kind, found.Upstream, found.TagPrefix)
}
