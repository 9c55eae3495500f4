package finish

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/settle"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// MergeCopies gives each copy of one of the old release's manifests the changes that the new release made.
func (j *Job) MergeCopies(ctx context.Context, merger Merger) error {
	for _, copied := range j.scanned.Copies {
		if j.from() != j.To && j.Within(copied.File.Path) && !j.tree.Frozen(copied.File.Path).IsSet() && j.moves(copied) {
			if err := j.mergeCopy(ctx, merger, copied); err != nil {
				return err
			}
		}
	}
	return nil
}

// moves tells whether a copy is of the version that moves: its header or one of its images does.
func (j *Job) moves(copied claim.Copy) bool {
	isFollower := func(f settle.Follower) bool {
		return f.Version().File == copied.File && slices.ContainsFunc(j.Pins, func(pin *claim.Claim) bool { return pin.Upstream == f.Of })
	}
	isInside := func(pin *claim.Claim) bool { return pin.File.Path == copied.File.Path }
	return version.SameNumber(copied.Tag, j.from()) && (slices.ContainsFunc(j.Pins, isInside) || slices.ContainsFunc(j.scanned.Followers, isFollower))
}

func (j *Job) mergeCopy(ctx context.Context, merger Merger, copied claim.Copy) error {
	file, header, url := copied.File, copied.File.LineAt(copied.Address.Offset), version.RenewedURL(copied.URL, j.from(), j.To)
	leave := func(line int, why string) {
		j.leave(file.Path, line, "Bring in upstream's changes from %s: %s.", url, why)
	}
	if j.Upstream == nil {
		leave(header.Number, "this run downloads nothing")
		return nil
	}
	old, oldErr := j.Upstream.Read(ctx, copied.URL)
	changed, err := j.Upstream.Read(ctx, url)
	if err := cmp.Or(oldErr, err); err != nil {
		leave(header.Number, "it, or the old version, cannot be downloaded")
		return unlessAbsent(err)
	}
	// Lines are compared at the new version, so that the version itself conflicts with nothing.
	m := threeWay{path: file.Path, ours: asLines(j.renewed(file.Text)), base: asLines(j.renewed(string(old))), theirs: asLines(string(changed))}
	if 2*len(linesLacking(m.base, m.ours)) > strings.Count(m.base, "\n") {
		if j.editAt(file.Path, header.Start, header.Start+len(header.Text)) >= 0 {
			leave(header.Number, "this copy differs too much from the old version to be merged")
		}
		return nil // or the header is only a link
	}
	if !keyLine.MatchString(m.theirs) {
		leave(header.Number, "what was sent is no manifest")
		return nil
	}
	var isClean bool
	if m.merged, isClean, err = merger.Merge(ctx, m.ours, m.base, m.theirs); err != nil {
		leave(header.Number, err.Error())
		return ctx.Err()
	}
	hunks := hunksBetween(m.ours, m.merged)
	if !isClean {
		for _, line := range conflictLines(hunks, header.Number) {
			leave(line, "they conflict with a local change here")
		}
		return nil
	}
	before := slices.Clone(j.Edits)
	withoutMerge := j.edited(file)
	j.take(file, hunks, m.theirs, url)
	j.renewIn(file, header, reason.CopiedFrom)
	refusal, err := refusalOfPins(ctx, merger, file.Path, withoutMerge, j.edited(file))
	if why := cmp.Or(m.fault(j.tree, url), refusal); why != "" {
		j.Edits = before
		leave(header.Number, why)
	}
	return err
}

// asLines drops a byte order mark, and ends each line, the last too, with \n.
func asLines(text string) string { return strings.TrimSuffix(source.Normalize(text), "\n") + "\n" }

// keyLine is in any manifest. A merge would take a reply without one for the removal of everything.
var keyLine = regexp.MustCompile(`(?m)^[\s-]*[\w.-]+:(?:\s|$)`)

// refusalOfPins says why the rules forbid one of the pins that a file gains, or returns "".
func refusalOfPins(ctx context.Context, merger Merger, name, before, after string) (string, error) {
	pinsOf := func(text string) ([]*claim.Claim, error) {
		return scan.Read(ctx, source.Of(fstest.MapFS{name: {Data: []byte(text)}}, []string{name}), scan.Options{})
	}
	old, oldErr := pinsOf(before)
	merged, err := pinsOf(after)
	for _, pin := range merged {
		if slices.ContainsFunc(old, func(had *claim.Claim) bool { return had.Upstream == pin.Upstream && had.Tag == pin.Tag }) {
			continue
		}
		if why := merger.Refusal(manifests.Pin{Kind: pin.Kind, Upstream: pin.Upstream, Name: pin.Name, Tag: pin.Tag, File: name}); why != "" {
			return fmt.Sprintf("they bring in %s %s (%s)", pin.Upstream, pin.Tag, why), nil
		}
	}
	return "", cmp.Or(oldErr, err)
}

// hunk replaces the lines from start to end, counted from 0.
type hunk struct {
	start, end int
	text       string
}

func hunksBetween(before, after string) (hunks []hunk) {
	line, offset := 0, 0
	for _, edit := range udiff.Lines(before, after) {
		start := line + strings.Count(before[offset:edit.Start], "\n")
		line, offset = start+strings.Count(before[edit.Start:edit.End], "\n"), edit.End
		lines := slices.Collect(strings.Lines(edit.New))
		if len(lines) != line-start {
			hunks = append(hunks, hunk{start, line, edit.New})
			continue
		}
		// Line by line, an edit can give way to another bump of the same line.
		for i, text := range lines {
			hunks = append(hunks, hunk{start + i, start + i + 1, text})
		}
	}
	return hunks
}

// conflictLines returns where git's markers go, or else the given line: git writes none for what it takes as binary.
func conflictLines(hunks []hunk, otherwise int) (lines []int) {
	for _, h := range hunks {
		if strings.Contains("\n"+h.text, "\n<<<<<<< ") {
			lines = append(lines, h.start+1)
		}
	}
	if lines == nil {
		return []int{otherwise}
	}
	return lines
}

// take writes upstream's hunks in place of the move's own edits there. It also renews the
// version in each other line that upstream now has at the new one.
func (j *Job) take(file *source.File, hunks []hunk, theirs, url string) {
	why, ending := reason.Merged.With(path.Base(url)), lineEnding(file)
	startOf := func(index int) int {
		if index >= file.LineCount() {
			return len(file.Text)
		}
		return file.Line(index + 1).Start
	}
	for _, h := range hunks {
		start, end := startOf(h.start), startOf(h.end)
		j.Edits = slices.DeleteFunc(j.Edits, func(e manifests.Edit) bool { return e.File == file.Path && start <= e.Offset && e.Offset < end })
		old, text := file.Text[start:end], strings.ReplaceAll(h.text, "\n", ending)
		if end == len(file.Text) && !strings.HasSuffix(file.Text, ending) {
			if text = strings.TrimSuffix(text, ending); start == end {
				text = ending + text
			}
		}
		j.Edits = append(j.Edits, narrowed(NewEdit(file, start, old, text, why)))
	}
	isTheirs := map[string]bool{}
	for line := range strings.Lines(theirs) {
		isTheirs[strings.TrimRight(line, " \t\n")] = true
	}
	for line := range file.LinesWith(version.FirstDotted(j.from())) {
		isTaken := slices.ContainsFunc(hunks, func(h hunk) bool { return h.start < line.Number && line.Number <= h.end })
		if isTheirs[strings.TrimRight(j.renewed(line.Text), " \t")] && !isTaken && !file.Ignored(line) {
			j.renewIn(file, line, why)
		}
	}
}

// narrowed keeps the edit of one line to the word that differs, which another move may set too.
func narrowed(e manifests.Edit) manifests.Edit {
	e.Derived = true
	if strings.Count(e.Old, "\n") != 1 || strings.Count(e.New, "\n") != 1 {
		return e
	}
	start := strings.LastIndexAny(e.Old[:sharedStart(e.Old, e.New)], " :=\"'") + 1
	e.Offset, e.Old, e.New = e.Offset+start, strings.TrimRight(e.Old[start:], "\r\n"), strings.TrimRight(e.New[start:], "\r\n")
	return e
}
