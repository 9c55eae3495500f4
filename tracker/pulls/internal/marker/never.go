package marker

import (
	"fmt"
	"slices"
)

const neverMark = "<!-- bumper:never -->"

// WithNeverBox adds the box that ends the members' pull requests. Only a body whose text is
// being fitted to the forge's limit has room for it.
func (b Body) WithNeverBox() Body {
	b.hasNeverBox = true
	return b
}

// neverLabel says how far a tick reaches.
func (m Marker) neverLabel() string {
	subject, where := "this component", ""
	isOther := func(member Member) bool { return !ShareUpstream(member.Keys, m.Members[0].Keys) }
	if slices.ContainsFunc(m.Members, isOther) {
		subject = fmt.Sprintf("any of these %d components", len(m.Members))
	}
	if !m.Default {
		where = " on this base branch"
	}
	if m.Track == MovesTrack {
		return fmt.Sprintf("Close this pull request, and never propose a move of %s%s again ", subject, where)
	}
	return fmt.Sprintf("Close this pull request, and never propose a version of %s%s again ", subject, where)
}

// UndoNever names the dashboard's box that takes back the tick in a pull request.
func UndoNever(number int) string { return fmt.Sprint("undo-never-", number) }
