package proposal

import (
	"strings"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/model"
)

// samples are what templates are tried on at start-up: a bump with every list
// filled, one with the least that a bump can have, and a group of both.
func samples() []Request {
	const name, source = "registry.example/app", "https://github.com/example/app"
	built := registry.Image{Digest: "sha256:" + strings.Repeat("0", 64), Platforms: []string{"linux/amd64"}, Created: time.Unix(1e9, 0)}
	rebuilt := built
	rebuilt.User, built.Chart.AppVersion, rebuilt.Chart.AppVersion = "65532", "2.0.0", "2.1.0"
	vulnerabilities := []evidence.Vulnerability{{ID: "CVE-2000-0001", Severity: "high", Packages: []string{"libc"}}}

	bare := model.Bump{Name: "app", From: "1.0.0", To: "1.0.1", Level: version.Patch, Upstreams: []model.BumpedUpstream{{Name: name}}}
	full := bare
	full.Upstreams = []model.BumpedUpstream{{Name: name, From: built, To: rebuilt}}
	full.PassedOver = []model.PassedOver{{Tag: "1.0.2", Reason: "too young", Until: built.Created}}
	full.Fixes = []model.Advisory{{ID: "GO-2000-0001", Name: "CVE-2000-0001", Summary: "A flaw."}}
	full.Chart = &model.ChartComparison{
		Defaults: []model.ChangedDefault{{Key: "replicas", Before: "1", After: "2"}},
		CRDs:     []model.ChangedCRD{{Name: "apps.example.com", Change: "added"}},
		Notes:    []model.ChartNote{{Version: "1.0.1", Kind: "fixed", Text: "A fault."}},
		Rendered: true, Diff: "@@ Deployment app @@\n- spec.replicas: 1\n+ spec.replicas: 2\n",
	}

	bareChange := manifests.Change{Edits: []manifests.Edit{{File: "app.yaml", Line: 1, Reason: "the pin"}}}
	fullChange := bareChange
	fullChange.Mentions = []manifests.Mention{{File: "README.md", Line: 1, Text: "app 1.0.0", Reason: "prose", MayChange: true}}

	fullChange.Unfinished = []manifests.Task{{File: "install.sh", Line: 1, Text: "Renew this checksum."}}
	found := evidence.Evidence{
		Notes: evidence.Notes{
			SourceURL: source, CompareURL: source + "/compare/v1.0.0...v1.0.1", CVEs: []string{"CVE-2000-0001"},
			Releases: []evidence.Release{{Tag: "v1.0.1", URL: source + "/releases/tag/v1.0.1", Body: "Notes."}},
			Alerts:   []evidence.Alert{{Tag: "v1.0.1", Text: "Action required."}},
		},
		Scan:    &evidence.Scan{Scanner: "trivy", Removed: vulnerabilities, Added: vulnerabilities},
		Missing: []string{"Nothing."},
	}
	return []Request{
		{Bumps: []model.Bump{full}, Changes: []manifests.Change{fullChange}, Evidence: []evidence.Evidence{found}, Base: "release-1.0", Generated: []string{"all.yaml"}},
		{Bumps: []model.Bump{bare}, Changes: []manifests.Change{bareChange}},
		{Bumps: []model.Bump{full, bare}, Changes: []manifests.Change{fullChange, bareChange}, Evidence: []evidence.Evidence{found, {}}, Group: "apps"},
	}
}
