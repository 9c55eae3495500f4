package policy

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// maxDownloadsChecked bounds the requests for a tag that may not be chosen. Finishing asks for all.
const maxDownloadsChecked = 8

// gateDownloads refuses a version that lacks a file which the tree fetches, if the current version has it.
func (p *Planner) gateDownloads(c *model.Component, tag string, known Facts, v *verdict) {
	downloads := p.Downloads(c.Pins)
	for _, old := range downloads[:min(len(downloads), maxDownloadsChecked)] {
		changed := old.At(c.Current, tag)
		has, err := IsPublished(changed, known)
		had := false
		if err == nil && !has {
			had, err = IsPublished(old, known)
		}
		switch {
		case err != nil:
			v.caution(fmt.Sprintf("Check that %s has the download %s. bumper could not: %v.", tag, changed, err))
		case had:
			v.refuse(c, v.upstreams[0], model.PassedOver{Reason: fmt.Sprintf("it lacks the download %s", changed)})
		case has && p.CompareBundles != nil && isBundle(old.URL):
			v.ofBundles = lists.AppendNew(v.ofBundles, p.CompareBundles(old.URL, changed.URL)...)
		}
	}
}

func isBundle(url string) bool {
	return strings.HasSuffix(url, ".yaml") || strings.HasSuffix(url, ".yml")
}

// IsPublished reads a release's list of assets where there is one, which costs no request.
func IsPublished(download inventory.Download, known Facts) (bool, error) {
	if download.Repository == "" {
		return known.Exists(download.URL)
	}
	release, err := known.Inspect(model.Repository{Kind: manifests.Release, Name: download.Repository, TagPrefix: download.TagPrefix}, download.Tag)
	if errors.Is(err, registry.ErrNotFound) {
		return false, nil
	}
	return download.IsAmong(release.Release.Assets), err
}
