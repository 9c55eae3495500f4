package inventory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Move asks for the pins of one component to go to another tag.
type Move struct {
	Pins []manifests.Pin
	Tag  string
	// Digests gives each image's digest at Tag. An image with a digest pin must
	// have one.
	Digests map[string]string
	// PinDigests adds the digest to full references that have none.
	PinDigests bool
	// Renames gives the new full name of each image that changes its home.
	Renames map[string]string
	// Include and Exclude overrule the search for companion lines.
	Include, Exclude []manifests.Lines
	// Within, when set, keeps edits to the files that it accepts.
	Within func(file string) bool
	// ChartVersions is nil where no chart's own version is to rise.
	ChartVersions *ChartVersions
	// Published is a release's Tag as its project spells it, where that is known. URLs follow it.
	Published string
	// Finish, if set, also renews what is derived from the version, or says what is left.
	Finish *Finishing
}

// maxFinishing is how many moves are finished at a time, which mostly waits on downloads.
const maxFinishing = 4

// Trace works out what each move changes, in one pass over the tree. Each Change
// stands alone, and those of different components can also be made together.
func (inv *Inventory) Trace(ctx context.Context, moves []Move) ([]manifests.Change, error) {
	changes, jobs := make([]manifests.Change, len(moves)), make([]*finish.Job, len(moves))
	var (
		updates []companion.Update
		moveOf  []int // by update
	)
	for i, move := range moves {
		var byTag map[string][]*claim.Claim
		if changes[i], byTag = inv.movePins(move); len(byTag) > 0 {
			jobs[i] = inv.newJob(move)
		}
		for _, tag := range slices.Sorted(maps.Keys(byTag)) {
			moveOf, jobs[i].Pins = append(moveOf, i), append(jobs[i].Pins, byTag[tag]...)
			updates = append(updates, companion.Update{
				Pins: byTag[tag], To: move.Tag, Digests: move.Digests, Renames: move.Renames,
				Includes: lineFilter(move.Include), Excludes: lineFilter(move.Exclude), Within: move.Within,
			})
		}
	}
	if len(updates) == 0 {
		return changes, nil
	}
	results, err := companion.Search(ctx, inv.tree, inv.scanned, updates)
	if err != nil {
		return nil, err
	}
	for i, result := range results {
		job := jobs[moveOf[i]]
		job.Notes = append(job.Notes, result.Notes...)
		job.Unrelated = append(job.Unrelated, result.Unrelated)
		job.Others = append(job.Others, slices.DeleteFunc(result.Findings, func(f companion.Finding) bool { return !job.Within(f.File.Path) })...)
	}
	promoteByHistory(ctx, jobs, moves, changes)
	if len(moves) > 1 {
		demoteContested(moves, changes, jobs)
	}
	inv.decideChartVersions(ctx, jobs, moves, changes)
	var finishing errgroup.Group
	finishing.SetLimit(maxFinishing)
	for i, job := range jobs {
		if job != nil {
			finishing.Go(func() error {
				inv.complete(ctx, &changes[i], job, moves[i])
				return nil
			})
		}
	}
	return changes, cmp.Or(finishing.Wait(), ctx.Err())
}

func (inv *Inventory) newJob(move Move) *finish.Job {
	job := &finish.Job{Index: inv.index, To: move.Tag, Within: move.Within, Excludes: lineFilter(move.Exclude)}
	if move.Within == nil {
		job.Within = func(string) bool { return true }
	}
	if move.Finish != nil {
		job.Upstream = move.Finish.Upstream
	}
	return job
}

// complete adds to the edits of the pins those of the companions, and what is derived from both.
func (inv *Inventory) complete(ctx context.Context, change *manifests.Change, job *finish.Job, move Move) {
	change.Edits = slices.Grow(change.Edits, len(job.Others))
	for _, finding := range job.Others {
		if finding.Sure && finding.New != finding.Old {
			change.Edits = append(change.Edits, editOf(finding))
		}
	}
	job.Others = slices.DeleteFunc(job.Others, func(f companion.Finding) bool { return f.Sure })
	job.Edits = inOrder(change.Edits)
	inv.restate(job)
	unsure, err := inv.derive(ctx, job, move)
	if err != nil {
		*change = manifests.Change{Err: fmt.Errorf("nothing is changed, since a download failed: %w", err)}
		return
	}
	left := job.KeepToOwnFiles()
	change.Pins = slices.DeleteFunc(change.Pins, func(pin manifests.Pin) bool { return slices.Contains(left, pin.File) })
	if move.Finish != nil {
		job.NameGenerated()
		job.NameRefreshes()
	}
	change.Edits, change.Files = inOrder(job.Edits), job.Files
	change.Unfinished, change.Notes = job.Tasks, job.Notes
	change.Mentions = mentionsOf(job, append(job.Others, unsure...), change)
}

// movePins edits the pins themselves, and returns them by their old tag.
func (inv *Inventory) movePins(move Move) (manifests.Change, map[string][]*claim.Claim) {
	change := manifests.Change{Edits: slices.Grow([]manifests.Edit(nil), len(move.Pins)), Pins: slices.Grow([]manifests.Pin(nil), len(move.Pins))}
	byTag := map[string][]*claim.Claim{}
	excludes := lineFilter(move.Exclude)
	for _, pin := range move.Pins {
		written := inv.written[keyOf(pin)]
		if len(written) == 0 {
			return manifests.Change{Err: fmt.Errorf("%s:%d: the scan found no pin of %s here", pin.File, pin.Line, pin.Upstream)}, nil
		}
		for _, each := range written {
			if excludes != nil && excludes(pin.File, each.Line().Text) {
				continue
			}
			edits, after, err := inv.pinEdits(each, pin.Tag, move)
			if err != nil {
				return manifests.Change{Err: fmt.Errorf("%s:%d: %w", pin.File, pin.Line, err)}, nil
			}
			change.Edits, change.Pins = append(change.Edits, edits...), append(change.Pins, after)
			// An action's version is stated nowhere else.
			if each.Kind != manifests.Action {
				byTag[pin.Tag] = append(byTag[pin.Tag], each)
			}
		}
	}
	for _, along := range inv.movingAlong(move, excludes) {
		if slices.Contains(byTag[along.Tag], along) {
			continue
		}
		// One that cannot move, as for want of a digest, is left to the search for companions.
		if edits, _, err := inv.pinEdits(along, along.Tag, move); err == nil {
			if change.Edits = append(change.Edits, edits...); along.Kind != manifests.Action {
				byTag[along.Tag] = append(byTag[along.Tag], along)
			}
		}
	}
	return change, byTag
}

// movingAlong returns the examples and generated lines that state what one of a move's pins does.
func (inv *Inventory) movingAlong(move Move, excludes func(file, line string) bool) (found []*claim.Claim) {
	done := map[[2]string]bool{}
	for _, pin := range move.Pins {
		key := [2]string{pin.Upstream, pin.Tag}
		if done[key] {
			continue
		}
		done[key] = true
		for _, along := range inv.along[key] {
			isExcluded := excludes != nil && excludes(along.File.Path, along.Line().Text)
			if !isExcluded && (move.Within == nil || move.Within(along.File.Path)) {
				found = append(found, along)
			}
		}
	}
	return found
}

func lineFilter(selections []manifests.Lines) func(file, line string) bool {
	if len(selections) == 0 {
		return nil
	}
	return func(file, line string) bool {
		return slices.ContainsFunc(selections, func(lines manifests.Lines) bool {
			return (len(lines.Paths) == 0 || source.Matches(lines.Paths, file)) && (lines.Pattern == nil || lines.Pattern.MatchString(line))
		})
	}
}

// demoteContested turns into a mention each companion that another component's
// move would give another version: REDIS_VERSION when two redis images part ways.
func demoteContested(moves []Move, changes []manifests.Change, jobs []*finish.Job) {
	findings := make([][]companion.Finding, len(jobs))
	for i, job := range jobs {
		if job != nil {
			findings[i] = job.Others
		}
	}
	type claim struct {
		move int
		edit manifests.Edit
	}
	claims := map[source.Place][]claim{}
	placeOf := func(edit manifests.Edit) source.Place {
		return source.Place{Path: edit.File, Offset: edit.Offset + firstDigit(edit.Old)}
	}
	for i := range moves {
		edits := slices.Clone(changes[i].Edits)
		for _, finding := range findings[i] {
			if finding.Sure {
				edits = append(edits, editOf(finding))
			}
		}
		for _, edit := range edits {
			claims[placeOf(edit)] = append(claims[placeOf(edit)], claim{i, edit})
		}
	}
	for i := range moves {
		for j, finding := range findings[i] {
			edit := editOf(finding)
			if finding.Sure && slices.ContainsFunc(claims[placeOf(edit)], func(other claim) bool {
				return moves[other.move].Pins[0] != moves[i].Pins[0] && !sameEffect(other.edit, edit)
			}) {
				findings[i][j].Sure, findings[i][j].Reason = false, reason.Contested
			}
		}
	}
}

func firstDigit(text string) int {
	return max(0, slices.IndexFunc([]byte(text), func(c byte) bool { return '0' <= c && c <= '9' }))
}

func editOf(finding companion.Finding) manifests.Edit {
	return finish.NewEdit(finding.File, finding.Offset, finding.Old, asString(finding.New, finding.Plain), finding.Reason)
}

// inOrder sorts edits by place and drops those that repeat another.
func inOrder(edits []manifests.Edit) []manifests.Edit {
	slices.SortStableFunc(edits, func(a, b manifests.Edit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Offset, b.Offset))
	})
	return slices.CompactFunc(edits, sameEffect)
}

// sameEffect tells whether two edits give the same text, as v1 → v2 and 1 → 2 may.
func sameEffect(a, b manifests.Edit) bool {
	narrow := func(edit manifests.Edit) manifests.Edit {
		for edit.Old != "" && edit.New != "" && edit.Old[0] == edit.New[0] {
			edit.Offset, edit.Old, edit.New = edit.Offset+1, edit.Old[1:], edit.New[1:]
		}
		for edit.Old != "" && edit.New != "" && edit.Old[len(edit.Old)-1] == edit.New[len(edit.New)-1] {
			edit.Old, edit.New = edit.Old[:len(edit.Old)-1], edit.New[:len(edit.New)-1]
		}
		edit.Reason = ""
		return edit
	}
	return narrow(a) == narrow(b)
}
