package reconcile

import (
	"slices"
	"strconv"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/proposal"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// NeedsFinishing is true of an action that writes its offer, or that may have to end its auto-merge.
// Others are judged by the edits of their versions alone, so that a quiet night downloads nothing.
func (a Action) NeedsFinishing() bool {
	return a.Offer != nil && (a.Verb == Create || a.Verb == Update || a.Verb == Complete || a.Outcome == Unchanged && a.doubtsAutoMerge())
}

func (a Action) doubtsAutoMerge() bool {
	return a.Pull.Body.Marker.Given.AutoMerge && len(proposal.Doubts(a.Offer.Bumps(), a.Offer.Changes(), nil)) > 0
}

// Finish gives the offer its finished changes, one for each step.
func (o *Offer) Finish(changes []manifests.Change) {
	traced := o.fingerprintWhole()
	for i, change := range changes {
		o.Steps[i].Change = change
	}
	if whole := o.fingerprintWhole(); whole != traced {
		o.Finished = whole
	}
}

func (o *Offer) fingerprintWhole() string {
	parts := []string{o.fingerprintEdits("")}
	for _, s := range o.Steps {
		for _, file := range s.Change.Files {
			parts = append(parts, file.Path)
		}
		parts = append(parts, strconv.Itoa(len(s.Change.Unfinished)))
	}
	return marker.Fingerprint(parts...)
}

// AfterFinishing returns the action that the finished offer calls for.
func (a Action) AfterFinishing() Action {
	switch differs := a.Offer.Finished != a.Pull.Body.Marker.Finished; {
	case a.Verb == Create:
		a.Rebuild = a.Rebuild || differs
	case differs:
		a.Verb, a.Outcome, a.Rebuild, a.Reword = Update, Updated, true, true
	case a.doubtsAutoMerge():
		a.Verb, a.Outcome, a.Reword = Update, Updated, true
	}
	return a
}

// Strike drops the tasks that the post-edit command has done.
func (o *Offer) Strike(isDone func(manifests.Task) bool) {
	for i := range o.Steps {
		change := &o.Steps[i].Change
		change.Unfinished = slices.DeleteFunc(change.Unfinished, isDone)
	}
}
