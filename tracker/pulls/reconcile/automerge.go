package reconcile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// Rules is what a plan knows without any lookup.
type Rules interface {
	// Pinned returns all components of the tree, also those that the run was not asked about.
	Pinned() []model.Component
	// Objection says why the rules forbid a component's step to a tag, or returns "".
	Objection(c model.Component, to string) string
}

// MayMergeUnchecked is true of an open pull request that may be set to merge by itself, and
// that this run does not propose just as it is.
func (a Action) MayMergeUnchecked() bool {
	mark := a.Pull.Body.Marker
	mayBeSet := mark.Given.With(mark.Pending).AutoMerge || errors.Is(a.Pull.Unreadable, marker.ErrNoMarker)
	isProposed := a.Offer != nil && (a.Verb == NoAction || a.Verb == Complete)
	return a.Pull.IsOpen() && mayBeSet && !isProposed
}

// ObjectionTo says why a pull request that changes these files must not merge by itself, or returns "".
func (w Wanted) ObjectionTo(p Pull, files []string, rules Rules) string {
	if p.Unreadable != nil && !w.Scope.Config.HasAutoMerge() {
		return "" // if it is on, a person turned it on
	}
	if i := slices.IndexFunc(files, w.Scope.Config.Exclude.Covers); i >= 0 {
		return files[i] + " is excluded"
	}
	if p.Unreadable != nil {
		return w.objectionToBranch(p.Branch, rules)
	}
	if why := w.objectionOfEndings(p.Body.Marker, rules.Pinned()); why != "" {
		return why
	}
	for _, m := range p.Body.Marker.Members {
		if why := w.objectionToMember(m, p.Body.Marker, files, rules); why != "" {
			return why
		}
	}
	return ""
}

func (w Wanted) objectionToMember(m marker.Member, mark marker.Marker, files []string, rules Rules) string {
	var tracked []string
	for _, c := range rules.Pinned() {
		if !model.IsLive(&c) || !marker.SameComponent(m.Keys, m.From, c.Keys, c.Current) {
			continue
		}
		tracked, c.Current = append(tracked, marker.FilesOf(c.Pins)...), m.From
		// The command line's level says nothing of what the owners want, and a major may have been asked for.
		hasConfiguredLevel := w.Scope.Level == 0 && mark.Level == 0 && mark.Track == marker.RegularTrack
		switch why, excluded := rules.Objection(c, m.To), excludedBy(c.Rule, files); {
		case why != "":
			return fmt.Sprintf("the rules forbid %s %s (%s)", m.Name, m.To, why)
		case excluded != "":
			return fmt.Sprintf("%s is excluded for %s", excluded, m.Name)
		case m.Level > c.Rule.AutoMerge.Or(w.Scope.Config.PullRequests.AutoMerge), hasConfiguredLevel && m.Level > c.Rule.Level:
			return fmt.Sprintf("the step of %s is above its level", m.Name)
		}
	}
	for _, file := range m.Files {
		if !slices.Contains(tracked, file) {
			return fmt.Sprintf("%s is not tracked in %s", m.Name, file)
		}
	}
	return ""
}

// excludedBy returns one of the files in which a rule excludes lines, or "".
func excludedBy(rule config.Rule, files []string) string {
	for _, file := range files {
		if slices.ContainsFunc(rule.Exclude, func(lines config.Lines) bool { return len(lines.Paths) == 0 || lines.Paths.Covers(file) }) {
			return file
		}
	}
	return ""
}

// objectionToBranch is for a pull request whose description was replaced. Its version is then
// unknown, so any hold on a component of its branch counts.
func (w Wanted) objectionToBranch(branch string, rules Rules) string {
	branches := []string{branch, branchCounter.ReplaceAllString(branch, "")}
	for _, c := range rules.Pinned() {
		for _, track := range []marker.Track{marker.RegularTrack, marker.MajorTrack} {
			own := marker.ComponentBranch(w.Target, track, c.Keys)
			if c.Rule.Group != "" {
				own = marker.GroupBranch(w.Target, track, c.Rule.Group)
			}
			if !slices.Contains(branches, own) {
				continue
			}
			// Other old tags of its upstream may be on the branch too.
			for _, other := range rules.Pinned() {
				if !marker.ShareUpstream(c.Keys, other.Keys) {
					continue
				}
				if why := rules.Objection(other, ""); why != "" {
					return other.Name + " is " + why
				}
			}
		}
	}
	return ""
}
