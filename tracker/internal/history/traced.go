package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
)

// tracedPin is a pin on its way back through history, one commit at a time.
type tracedPin struct {
	manifests.Pin
	name, tag, digest []*tracedPiece
	// isAbsent is set once the way has passed the commit that wrote one of its lines.
	isAbsent bool
}

// tracedPiece has the text of its time, and the steps that are older.
type tracedPiece struct {
	manifests.Piece
	history.Trail
}

func trace(log history.Log, pin manifests.Pin, spelling manifests.Spelling) *tracedPin {
	follow := func(pieces []manifests.Piece) (traced []*tracedPiece) {
		for _, piece := range pieces {
			traced = append(traced, &tracedPiece{piece, log.Trail(piece.File, piece.Line)})
		}
		return traced
	}
	// The end of the name tells the software, and a registry that many share may be set elsewhere.
	name := spelling.Name[max(0, len(spelling.Name)-1):]
	return &tracedPin{Pin: pin, name: follow(name), tag: follow(spelling.Tag), digest: follow(spelling.Digest)}
}

func (t *tracedPin) pieces() []*tracedPiece { return slices.Concat(t.name, t.tag, t.digest) }

// commits returns those that wrote or changed one of the pin's lines.
func (t *tracedPin) commits() (commits []*history.Commit) {
	for _, piece := range t.pieces() {
		for _, step := range piece.Steps {
			commits = append(commits, step.Commit)
		}
		if piece.Origin != nil {
			commits = append(commits, piece.Origin.Commit)
		}
	}
	return commits
}

// pinsBefore undoes a commit, and returns the pins as they then were. It returns none if one of
// them cannot be told.
func pinsBefore(commit *history.Commit, traced []*tracedPin) (pins []manifests.Pin, err error) {
	for _, t := range traced {
		for _, piece := range t.pieces() {
			if origin := piece.Origin; origin != nil && origin.Commit == commit && !t.isAbsent {
				if t.isAbsent = true; origin.IsUnread {
					return nil, fmt.Errorf("this clone lacks %s as it was before %.12s", piece.File, commit.ID)
				}
			}
		}
		if t.isAbsent {
			continue
		}
		if !t.undo(commit) {
			return nil, nil
		}
		pins = append(pins, t.Pin)
	}
	return pins, nil
}

// undo reports false if the lines were about something else before the commit.
func (t *tracedPin) undo(commit *history.Commit) bool {
	name := joined(t.name)
	if !undoAll(t.name, commit) || joined(t.name) != name || !undoAll(t.tag, commit) {
		return false
	}
	if !undoAll(t.digest, commit) { // the commit added it
		t.digest = nil
	}
	t.Tag, t.Digest = joined(t.tag), joined(t.digest)
	return true
}

// undoAll gives each piece the last word that it had before a commit: the sum of sha256:SUM, or the
// repository of HOST/REPOSITORY.
func undoAll(pieces []*tracedPiece, commit *history.Commit) bool {
	for _, piece := range pieces {
		if len(piece.Steps) == 0 || piece.Steps[0].Commit != commit {
			continue
		}
		start := strings.LastIndexAny(piece.Text, ":/") + 1
		old, found := piece.Steps[0].Before(piece.Text[start:])
		if !found {
			return false
		}
		piece.Text, piece.Steps = piece.Text[:start]+old, piece.Steps[1:]
	}
	return true
}

func joined(pieces []*tracedPiece) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Text)
	}
	return text.String()
}
