package group

import (
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
)

var crdEnding = regexp.MustCompile(`-crds?(-helm|-chart)?$`)

// crdSet has a link for each chart of CRDs, by the name of the project that they are for.
type crdSet map[link]bool

func crdCharts(components []model.Component) crdSet {
	found := crdSet{}
	for i := range components {
		c := &components[i]
		if name := path.Base(c.Upstreams[0]); c.Kind == manifests.Chart && crdEnding.MatchString(name) {
			found[chartLink(c, crdEnding.ReplaceAllString(name, ""))] = true
		}
	}
	return found
}

func chartLink(c *model.Component, project string) link {
	return link{kind: c.Kind, family: path.Dir(c.Upstreams[0]), program: project, tag: version.Parse(c.Current).Core(), part: c.Keys[0].Part}
}

// linksOf ties a chart of CRDs to the charts of its repository that have its version and begin with its project's name.
func (crds crdSet) linksOf(c *model.Component) (links []link) {
	if len(crds) == 0 || c.Kind != manifests.Chart || !hasTrackedVersion(c) || isSetApart(c) {
		return nil
	}
	for words := strings.Split(path.Base(c.Upstreams[0]), "-"); len(words) > 0; words = words[:len(words)-1] {
		if project := chartLink(c, strings.Join(words, "-")); crds[project] {
			links = append(links, project)
		}
	}
	return links
}
