package tracker

import (
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/convention"
	"github.com/bumper/bumper/tracker/model"
)

// Checkout is the whole repository, and the way from its root to the tree that is planned.
type Checkout struct {
	Root   fs.FS
	Folder string
}

// Conventions reads the repository's rules for titles and sign-off. With an error, they
// are those of its linters alone.
func (p *Plan) Conventions(ctx context.Context, checkout Checkout) (*convention.Repository, error) {
	commits, err := p.options.History.Commits(ctx)
	if err != nil {
		commits = nil
	}
	// A run that keeps to some paths must find what a whole one does.
	var pins []manifests.Pin
	for _, c := range p.pinned {
		pins = append(pins, c.Pins...)
	}
	return convention.Read(checkout.Root, checkout.Folder, commits, pins), err
}

// describeConventions gives a phrase for each rule that a bump's pull request follows.
func (p *Plan) describeConventions(found *convention.Repository, bump model.Bump) (phrases []string) {
	settings := p.Config.PullRequests
	if form := found.FormOf(bump); settings.Title != "" {
		phrases = append(phrases, "the title is that of pullRequests.title in "+config.FileName)
	} else if form.Prefix != "" {
		phrases = append(phrases, fmt.Sprintf("the title begins with %q: %s", strings.TrimSpace(form.Prefix), form.Evidence))
	}
	if evidence := found.SignOff(); settings.SignOff == config.On {
		phrases = append(phrases, "the commit is signed off: "+config.FileName+" asks for it")
	} else if settings.SignOff == config.Unset && evidence != "" {
		phrases = append(phrases, "the commit is signed off: "+evidence)
	}
	return phrases
}
