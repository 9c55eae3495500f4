package reconcile

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// Ending is a pull request whose box "never" is ticked, with the components that it ends today.
type Ending struct {
	Pull       Pull
	Components []model.Component
}

// OnlyMoves is true where the tick was on a move to another registry. Versions then go on.
func (e Ending) OnlyMoves() bool { return e.Pull.Body.Marker.Track == marker.MovesTrack }

// Ends reports whether a component of this name is among them.
func (e Ending) Ends(name string) bool {
	return slices.ContainsFunc(e.Components, func(c model.Component) bool { return c.Name == name })
}

func (e Ending) reason() string {
	return `"never" is ticked in ` + forge.Reference(e.Pull.Number, e.Pull.URL)
}

// endsMove reports whether a tick refuses a move, so that the versions at the old home are wanted instead.
func endsMove(p Pull, wanted Candidate) bool {
	mark := p.Body.Marker
	isMember := func(m marker.Member) bool { return marker.ShareUpstream(m.Keys, wanted.Keys) }
	return p.Body.Never && mark.Track == marker.MovesTrack && wanted.Track == marker.MovesTrack && slices.ContainsFunc(mark.Members, isMember)
}

// TakesBackNever reports whether a person has withdrawn a tick, on the dashboard or by
// reopening the pull request that it closed.
func (w Wanted) TakesBackNever(p Pull) bool {
	return p.IsOpen() && p.Body.Marker.Ended || p.Body.Never && w.Asked[marker.UndoNever(p.Number)]
}

// ObeyNever notes the endings, and takes their components out of what is wanted. These then
// count as skipped, so their other pull requests close and their failed lookups fail no run.
func (w *Wanted) ObeyNever(pulls []Pull) {
	w.Scope.Components = slices.Clone(w.Scope.Components)
	for _, p := range pulls {
		if !p.Body.Never {
			continue
		}
		e := Ending{Pull: p, Components: endedBy(p.Body.Marker, w.Scope.Components)}
		w.Endings = append(w.Endings, e)
		w.Steps = slices.DeleteFunc(w.Steps, func(s Candidate) bool {
			return (e.Ends(s.Name) || e.Ends(s.Lead().Name)) && (s.Track == marker.MovesTrack || !e.OnlyMoves())
		})
		for i, c := range w.Scope.Components {
			switch {
			case !e.Ends(c.Name):
			case e.OnlyMoves():
				w.Scope.Components[i].Stranded = nil
			default:
				w.Scope.Components[i] = model.Component{
					Name: c.Name, Title: c.Title, Kind: c.Kind, Keys: c.Keys, Upstreams: c.Upstreams, Current: c.Current, Pins: c.Pins, Rule: c.Rule,
					Status: model.Skipped, Reason: e.reason(),
				}
			}
		}
	}
}

// endedBy returns what the members have become. One that has left its release line or its
// flavour since is known by its files.
func endedBy(mark marker.Marker, components []model.Component) []model.Component {
	ended := map[string]bool{}
	for _, m := range mark.Members {
		for _, fits := range []func(marker.Member, *model.Component) bool{isOnSameLine, isInSameFile} {
			found := false
			for i := range components {
				if c := &components[i]; model.IsLive(c) && fits(m, c) {
					ended[c.Name], found = true, true
				}
			}
			if found {
				break
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(components), func(c model.Component) bool { return !ended[c.Name] })
}

// isOnSameLine takes all old tags of one release line for one component. Another line is
// another component only if both were pinned when the pull request was made.
func isOnSameLine(m marker.Member, c *model.Component) bool {
	wasOnlyLine := m.Keys[0].Line == ""
	isSameFlavour := func(then, now model.Key) bool { return then.Flavour == now.Flavour }
	return sharesImage(m, c, isSameFlavour) && (wasOnlyLine || model.ReleaseLine(c, m.From) == model.ReleaseLine(c, c.Current))
}

func isInSameFile(m marker.Member, c *model.Component) bool {
	anyFlavour := func(_, _ model.Key) bool { return true }
	return sharesImage(m, c, anyFlavour) && slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return slices.Contains(m.Files, pin.File) })
}

func sharesImage(m marker.Member, c *model.Component, alsoFits func(then, now model.Key) bool) bool {
	for _, then := range m.Keys {
		for _, now := range c.Keys {
			isSameImage := marker.UpstreamOf(then).Upstream == marker.UpstreamOf(now).Upstream && then.Program == now.Program
			isSamePart := then.Part == now.Part || then.Part == "" || now.Part == ""
			if isSameImage && isSamePart && alsoFits(then, now) {
				return true
			}
		}
	}
	return false
}

// objectionOfEndings says which tick has ended a member of a pull request, or returns "".
// It takes all that is pinned, since a run for some components must end auto-merge too.
func (w Wanted) objectionOfEndings(mark marker.Marker, pinned []model.Component) string {
	for _, e := range w.Endings {
		if e.OnlyMoves() {
			continue
		}
		for _, c := range endedBy(e.Pull.Body.Marker, pinned) {
			if slices.ContainsFunc(mark.Members, func(m marker.Member) bool { return marker.SameComponent(m.Keys, m.From, c.Keys, c.Current) }) {
				return e.reason()
			}
		}
	}
	return ""
}
