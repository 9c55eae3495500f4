package main

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/advisory"
)

const advisoriesOff = "off"

// advisorySource returns nil for none. A run that has mirrors goes past them only to a source that it names.
func advisorySource(given string, client *registry.Client) (*advisory.Source, error) {
	where := cmp.Or(given, advisory.DefaultURL)
	switch {
	case strings.EqualFold(where, advisoriesOff):
		return nil, nil
	case !strings.Contains(where, "://"):
		return advisory.AtPath(where), nil
	}
	address, err := url.Parse(where)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http":
		return nil, usageErrorf("--advisories takes a folder, a file, an http or https URL, or %s", advisoriesOff)
	case given == "" && client.LeavesMirrors(address):
		return advisory.Unavailable(where, errors.New("no --mirror stands in for it; name it with --advisories to ask it directly, or pass --advisories off")), nil
	}
	return advisory.AtURL(address, client.Database), nil
}

// readAdvisories gives a plan its source of advisories. The run ends with that source's warnings.
func (a *app) readAdvisories(plan *tracker.Options, flags *planFlags, client *registry.Client) (err error) {
	plan.Advisories, err = advisorySource(flags.advisories, client)
	a.advisories = plan.Advisories
	return err
}

func (a *app) warnOfAdvisories() {
	if a.advisories != nil {
		for _, warning := range a.advisories.Warnings() {
			a.warnf("%s", warning)
		}
	}
	a.advisories = nil
}
