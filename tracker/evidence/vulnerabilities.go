package evidence

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/lists"
)

// Scan is the difference between a scanner's reports before and after a bump.
type Scan struct {
	Scanner        string
	Removed, Added []Vulnerability // the gravest first
}

// Vulnerability is one finding of a scanner.
type Vulnerability struct {
	ID       string
	Severity string
	Packages []string
}

// findings holds vulnerabilities by ID.
type findings map[string]Vulnerability

// compare counts a vulnerability as removed only when no image of the bump has
// it any more. It returns nil for what is not an image.
func (s *Scanner) compare(ctx context.Context, bump model.Bump) (*Scan, error) {
	if bump.Kind != manifests.Image {
		return nil, nil
	}
	before, after := findings{}, findings{}
	for _, image := range bump.Upstreams {
		platform := sharedPlatform(image)
		old, err := s.scan(ctx, image.Name, versionPart(bump.From, PinnedDigest(bump, image)), platform)
		if err != nil {
			return nil, err
		}
		current, err := s.scan(ctx, cmp.Or(image.NewName, image.Name), versionPart(bump.To, image.To.Digest), platform)
		if err != nil {
			return nil, err
		}
		before.add(old)
		after.add(current)
	}
	return &Scan{Scanner: s.name, Removed: before.without(after), Added: after.without(before)}, nil
}

// sharedPlatform is one that both images have, or "". Left to itself, a scanner
// fails on an image that lacks its default.
func sharedPlatform(image model.BumpedUpstream) string {
	shared := slices.DeleteFunc(slices.Clone(image.To.Platforms), func(platform string) bool {
		return len(image.From.Platforms) > 0 && !slices.Contains(image.From.Platforms, platform)
	})
	if slices.Contains(shared, "linux/amd64") {
		return "linux/amd64"
	}
	return cmp.Or(shared...)
}

// PinnedDigest returns the digest that the files give an image before a bump,
// or "" when they give only its tag.
func PinnedDigest(bump model.Bump, image model.BumpedUpstream) string {
	for _, pin := range bump.Pins {
		if pin.Upstream == image.Name && pin.Digest != "" && pin.Digest != image.To.Digest {
			return pin.Digest
		}
	}
	return ""
}

func versionPart(tag, digest string) string {
	if digest != "" {
		return "@" + digest
	}
	return ":" + tag
}

func (f findings) add(found []Vulnerability) {
	for _, v := range found {
		known := f[v.ID]
		v.Severity = cmp.Or(strings.ToLower(v.Severity), "unknown")
		if severityRank(known) > severityRank(v) {
			v.Severity = known.Severity
		}
		v.Packages = lists.Union(known.Packages, v.Packages)
		f[v.ID] = v
	}
}

func (f findings) without(other findings) []Vulnerability {
	var only []Vulnerability
	for id, v := range f {
		if _, both := other[id]; !both {
			only = append(only, v)
		}
	}
	slices.SortFunc(only, func(a, b Vulnerability) int {
		return cmp.Or(cmp.Compare(severityRank(b), severityRank(a)), cmp.Compare(a.ID, b.ID))
	})
	return only
}

func severityRank(v Vulnerability) int {
	return slices.Index([]string{"negligible", "low", "medium", "high", "critical"}, v.Severity)
}
