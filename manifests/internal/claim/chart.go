package claim

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
)

var exactVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+_][\w.+-]+)?$`)

// Chart starts the claim of a chart at a version or a range.
func Chart(version values.Text) Claim {
	c := Claim{Kind: manifests.Chart}
	c.SetTag(version)
	if !c.Unresolved.IsSet() && !exactVersion.MatchString(c.Tag) {
		c.Doubt(Tree, reason.ChartRange)
	}
	return c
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
