package finish

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/settle"
	"github.com/bumper/bumper/manifests/internal/source"
)

// MergeCopies gives each copy of one of the old release's manifests the changes that the new release made.
func (j *Job) MergeCopies(ctx context.Context) error {
	for _, copied := range j.scanned.Copies {
		if j.from() != j.To && j.Within(copied.File.Path) && !j.tree.Frozen(copied.File.Path).IsSet() && j.moves(copied) {
			if err := j.mergeCopy(ctx, copied); err != nil {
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
	return IsSameVersion(copied.Tag, j.from()) && (slices.ContainsFunc(j.Pins, isInside) || slices.ContainsFunc(j.scanned.Followers, isFollower))
}

func (j *Job) mergeCopy(ctx context.Context, copied claim.Copy) error {
	file, header, url := copied.File, copied.File.LineAt(copied.Address.Offset), j.renewed(copied.URL)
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
	base, theirs := linesOf(j.renewed(string(old))), linesOf(string(changed))
	local := hunksBetween(base, linesOf(j.renewed(file.Text)))
	if removedBy(local) > len(base)/2 {
		if j.editAt(file.Path, header.Start, header.Start+len(header.Text)) >= 0 {
			leave(header.Number, "this copy differs too much from the old version to be merged")
		}
		return nil // or the header is only a link
	}
	taken, conflicts := merge(local, hunksBetween(base, theirs))
	for _, line := range conflicts {
		leave(line, "they conflict with a local change here")
	}
	if len(conflicts) == 0 {
		j.take(file, taken, theirs, url)
		j.renewIn(file, header, reason.CopiedFrom)
	}
	return nil
}

// take writes upstream's hunks in place of the move's own edits there. It also renews the
// version in each other line that upstream now has at the new one.
func (j *Job) take(file *source.File, hunks []hunk, theirs []string, url string) {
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
		old, text := file.Text[start:end], strings.Join(append(slices.Clip(h.lines), ""), ending)
		if end == len(file.Text) && !strings.HasSuffix(file.Text, ending) {
			if text = strings.TrimSuffix(text, ending); start == end {
				text = ending + text
			}
		}
		j.Edits = append(j.Edits, narrowed(NewEdit(file, start, old, text, why)))
	}
	isTheirs := map[string]bool{}
	for _, line := range theirs {
		isTheirs[line] = true
	}
	for line := range file.LinesWith(firstVersion.FindString(j.from())) {
		if isTheirs[strings.TrimRight(j.renewed(line.Text), " \t")] && !slices.ContainsFunc(hunks, func(h hunk) bool { return h.start < line.Number && line.Number <= h.end }) {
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
