package comment

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
)

var (
	// extractedPrefix is an extractVersion that only takes a fixed start off a tag.
	extractedPrefix = regexp.MustCompile(`^\^?((?:[\w/-]|\\[./-])*?)(?:v\??)?\(\?P?<version>.*\)\$?$`)
	// forgeDatasources have the host that their names are on, unless registryUrl gives another.
	forgeDatasources = map[string]string{"github": "github.com", "gitlab": "gitlab.com", "gitea": "gitea.com", "forgejo": "code.forgejo.org", "bitbucket": "bitbucket.org"}
	// ownKeys are those of bumper's own comments.
	ownKeys = []struct {
		key  string
		kind manifests.Kind
	}{{"image", manifests.Image}, {"chart", manifests.Chart}, {"release", manifests.Release}, {"git", manifests.Release}}
)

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
	datasource, registry := strings.ToLower(settings["datasource"]), strings.TrimSuffix(settings["registryurl"], "/")
	forge, _, _ := strings.Cut(datasource, "-")
	prefix := extractedPrefix.FindStringSubmatch(cmp.Or(settings["extractversion"], "(?<version>)"))
	unfollowed := claim.Claim{Upstream: name, ByName: name, IsDerived: true, Note: "datasource=" + datasource}
	switch host := strings.TrimPrefix(registry, "https://"); {
	case name == "":
		return claim.Claim{}
	case datasource == "docker":
		return claim.Stated(manifests.Image, path.Join(host, name), "")
	case datasource == "helm" && registry != "":
		return claim.Stated(manifests.Chart, registry+"/"+name, "")
	case prefix == nil:
		unfollowed.Note = "extractVersion=" + settings["extractversion"]
	case datasource == "golang-version":
		return claim.Stated(manifests.Release, "golang/go", "go")
	case datasource == "git-tags":
		return claim.Stated(manifests.Release, name, strings.ReplaceAll(prefix[1], `\`, ""))
	case forgeDatasources[forge] != "" && naming.ContainsAny(datasource, "-tags", "-release"):
		return claim.Stated(manifests.Release, cmp.Or(host, forgeDatasources[forge])+"/"+name, strings.ReplaceAll(prefix[1], `\`, ""))
	}
	return unfollowed
}
