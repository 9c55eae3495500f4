// Package proposal writes what a reviewer reads: the title, commit message and
// body of a bump's pull request, and its reviewers and labels.
package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/convention"
	"github.com/bumper/bumper/tracker/internal/owners"
	"github.com/bumper/bumper/tracker/lists"
)

const (
	defaultLimit  = 60_000 // GitHub takes 65,536 characters, markers included
	securityLabel = "security"
)

// Request describes one pull request.
type Request struct {
	Bumps []model.Bump
	// Changes and Evidence have one entry for each bump, or none.
	Changes  []manifests.Change
	Evidence []evidence.Evidence
	Group    string
	Base     string // empty for the default branch
	// Form is that of the title, unless the configuration has a template for it.
	Form convention.Form
	// Generated lists further files of the commit, which a command changed.
	Generated []string
	// Limit is the most bytes that the body may have. 0 suits GitHub and Gitea.
	Limit int
	// AutoMerge says that steps of this size are merged unread, unless there are Doubts.
	AutoMerge bool
}

// Proposal is the text, labels and reviewers of one pull request.
type Proposal struct {
	Title, CommitMessage, Body string
	Labels                     []string
	Reviewers                  []string // logins and org/team names
	Security                   bool
	// Warnings tell the operator why evidence or owners were left out.
	Warnings []error
}

// Tree is the base branch.
type Tree struct {
	// Files is the folder that bumper works on, which the configuration and the
	// edits name their files from.
	Files fs.FS
	// Root is the whole repository, and Folder the way from there to Files. Both
	// may be left out when Files is the whole repository.
	Root   fs.FS
	Folder string
}

// fromRoot names one of Files as the forge does.
func (t Tree) fromRoot(name string) string { return path.Join(t.Folder, name) }

// Writer writes the proposals of one base branch.
type Writer struct {
	settings                   config.PullRequests
	tree                       Tree
	owners                     owners.Finder
	title, commitMessage, body *textTemplate
	labels                     map[string]*textTemplate // by their text
}

// New picks the templates and checks them. A fault in one is a *config.Error.
func New(cfg *config.Config, tree Tree) (*Writer, error) {
	if tree.Root == nil {
		tree.Root = tree.Files
	}
	tree.Folder = path.Clean(tree.Folder)
	w := &Writer{settings: cfg.PullRequests, tree: tree, owners: owners.In(tree.Root)}
	if err := cmp.Or(w.loadTemplates(), w.loadLabels(cfg)); err != nil {
		return nil, err
	}
	for _, sample := range samples() {
		if _, err := w.render(sample, Proposal{Reviewers: []string{"reviewer"}, Labels: []string{"sig/network"}}); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// Write returns the same proposal whenever it gets the same request.
func (w *Writer) Write(req Request) (Proposal, error) {
	if len(req.Bumps) == 0 {
		return Proposal{}, errors.New("a proposal needs at least one bump")
	}
	p, err := w.withLabels(req, w.triage(req))
	if err != nil {
		return Proposal{}, err
	}
	return w.render(req, p)
}

// triage finds the reviewers, and the labels that are not configured.
func (w *Writer) triage(req Request) Proposal {
	files := slices.Clone(req.Generated)
	for _, change := range req.Changes {
		for _, edit := range change.Edits {
			files = append(files, edit.File)
		}
	}
	// The seed has no version in it, so that an update asks the same people.
	found := w.owners.Find(lists.Union(lists.Map(files, w.tree.fromRoot)), cmp.Or(req.Group, req.Bumps[0].Name))
	p := Proposal{Labels: found.Labels, Warnings: found.Problems}
	reviewers := slices.Concat(w.settings.Reviewers, found.Reviewers)
	for _, bump := range req.Bumps {
		reviewers = append(reviewers, bump.Rule.Reviewers...)
	}
	for _, name := range reviewers {
		if login, ok := owners.Login(name); ok {
			p.Reviewers = append(p.Reviewers, login)
		} else {
			p.Warnings = append(p.Warnings, fmt.Errorf("%s: reviewer %q is not asked: give a login or ORG/TEAM", config.FileName, name))
		}
	}
	for _, found := range req.Evidence {
		p.Warnings = append(p.Warnings, found.Causes...)
	}
	isFix := slices.ContainsFunc(req.Bumps, func(bump model.Bump) bool { return len(bump.Fixes) > 0 })
	if p.Security = isFix || slices.ContainsFunc(req.Evidence, evidence.Evidence.Security); p.Security {
		p.Labels = append(p.Labels, securityLabel)
	}
	p.Labels, p.Reviewers = lists.Union(p.Labels), lists.Union(p.Reviewers)
	return p
}

func (w *Writer) render(req Request, p Proposal) (Proposal, error) {
	const maxTitle, maxCommitMessage = 250, 20_000 // GitHub refuses a title past 256
	fields := w.describe(req, p)
	title, err := w.title.execute(fields, plainBudget, maxOutput)
	if err != nil {
		return Proposal{}, w.title.explain(err)
	}
	if p.Title = model.Clip(strings.Join(strings.Fields(title), " "), maxTitle); p.Title == "" {
		return Proposal{}, w.title.fault(1, "it gives an empty title; write {{.Subject}} for the usual one")
	}
	fields.Title = p.Title

	message, err := w.commitMessage.execute(fields, plainBudget, maxOutput)
	if err != nil {
		return Proposal{}, w.commitMessage.explain(err)
	}
	if message = strings.TrimSpace(message); message == "" {
		return Proposal{}, w.commitMessage.fault(1, "it gives an empty message; write {{.Title}} for the title")
	}
	p.CommitMessage = model.Clip(message, maxCommitMessage) + "\n"
	fields.Rollback = rollbackCommand(fields.Bumps, p.CommitMessage)

	if p.Body, err = w.body.fit(fields, cmp.Or(req.Limit, defaultLimit)); err != nil {
		return Proposal{}, err
	}
	return p, nil
}
