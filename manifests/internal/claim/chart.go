package claim

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
)

var exactVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+_][\w.+-]+)?$`)

// Chart starts the claim of a chart at a version or a range.
func Chart(tag values.Text) Claim {
	c := Claim{Kind: manifests.Chart}
	c.SetTag(tag)
	if !c.Unresolved.IsSet() && !exactVersion.MatchString(c.Tag) {
		c.SetRange()
	}
	return c
}

// SetRange reads the claim's tag as a range.
func (c *Claim) SetRange() {
	// The dialects differ only in what a range admits.
	if versions, ok := version.ParseRange(c.Tag, version.Helm); ok {
		c.Range, c.Tag = c.Tag, versions.First()
	} else {
		c.Doubt(Tree, reason.OpenRange)
	}
}

// SetChart joins a repository, with or without a scheme, and a chart's name.
func (c *Claim) SetChart(repository, name string) {
	repository = strings.TrimSuffix(strings.TrimPrefix(repository, "oci://"), "/")
	c.Upstream = strings.TrimSuffix(repository+"/"+name, "/")
	switch {
	case strings.ContainsAny(c.Upstream, "${ "):
		c.Unresolve(reason.RepositoryTemplate)
	case strings.Contains(repository, "://") && !strings.HasPrefix(repository, "http"):
		c.Unresolve(reason.RepositoryScheme)
	}
}

// chartArchive is the address of an archive in a folder or on a host that is named for charts.
var chartArchive = regexp.MustCompile(`^(https://[\w./-]*(?:chart|helm)[\w./-]*)/([a-z][\w-]*?)-(v?\d+\.\d+\.\d+)\.tgz$`)

// ChartArchive reads the URL of a chart's archive. That its folder has an index is a guess.
func ChartArchive(url values.Text) (Claim, bool) {
	text := url.String()
	match := chartArchive.FindStringSubmatchIndex(text)
	if match == nil {
		return Claim{}, false
	}
	c := Chart(url.Slice(match[6], match[7]))
	c.SetChart(text[match[2]:match[3]], text[match[4]:match[5]])
	c.IsGuess = true
	return c, true
}
