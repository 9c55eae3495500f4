package finish

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// Checksums renews each sum in the tree that is of a file of the old release, and each commit or
// digest that is the old tag's. It leaves a task for each that is the component's and stays. It
// returns the lines of those that stay and may be of interest.
func (j *Job) Checksums(ctx context.Context) (unsure []companion.Finding, err error) {
	if j.from() == j.To || len(j.filesOfSums()) == 0 {
		return nil, nil
	}
	search := j.newSumSearch()
	p := &proof{sumSearch: search, sums: search.candidates(j.filesOfSums()), renewals: map[string]renewal{}, lists: map[string]string{}}
	if j.Upstream != nil && len(p.sums) > 0 {
		if err := cmp.Or(p.renewCommits(ctx), p.renewDigests(ctx), p.renewSums(ctx)); err != nil {
			return nil, err
		}
	}
	// The sums of one row move together. All are placed before any is edited.
	type group struct {
		row  row
		sums []*candidate
	}
	var groups []group
	for _, c := range p.sums {
		_, isMatched := p.renewals[c.value]
		if !isMatched && c.tie < maybeOurs {
			continue
		}
		r, last := j.rowOf(c.sum), len(groups)-1
		switch {
		case r.isOfAnotherVersion, p.isForStayingPin(c.sum):
		case r.exists() && last >= 0 && groups[last].row == r && groups[last].sums[0].file == c.file:
			groups[last].sums = append(groups[last].sums, c)
		case isMatched && !r.exists() && p.keepsOldVersion(c.sum):
			unsure = append(unsure, p.leaveWithOldVersion(c)...)
		default:
			groups = append(groups, group{r, []*candidate{c}})
		}
	}
	for _, g := range groups {
		unsure = append(unsure, p.settle(g.row, g.sums)...)
	}
	return unsure, nil
}

// settle writes the sums of one row, or one sum that is in none, or says why they stay.
func (p *proof) settle(r row, sums []*candidate) (unsure []companion.Finding) {
	file := sums[0].file
	var table []row
	if r.exists() && p.renewed(r.version) != r.version {
		table = tableOf(sums[0].sum, r)
	} else if r.isKeyed && !p.downloads {
		return nil // only an image's suffix moves, which the table does not have
	}
	if slices.ContainsFunc(table, func(other row) bool { return other.version == p.renewed(r.version) }) {
		p.keepRow(file, r)
		return nil
	}
	isMatched := slices.ContainsFunc(sums, func(c *candidate) bool { return p.renewals[c.value] != renewal{} })
	unproved := slices.DeleteFunc(slices.Clone(sums), func(c *candidate) bool { return p.renewals[c.value].value != "" })
	for _, c := range unproved {
		if why := p.whyUnfinished(c, isMatched && table != nil); why != "" {
			p.leaveSum(c, why)
		} else if table == nil {
			unsure = append(unsure, c.mention())
		}
	}
	proved := slices.DeleteFunc(sums, func(c *candidate) bool { return slices.Contains(unproved, c) })
	switch why := p.whyNotEdited(file); {
	case why != "":
		for _, c := range proved {
			p.leaveSum(c, why)
		}
	case table == nil && r.exists() && !p.isMaintained(file.Path) && !p.isEdited(file, r.stated):
		for _, c := range proved {
			unsure = append(unsure, c.mention())
		}
	case table == nil:
		for _, c := range proved {
			p.replace(c.sum, r, p.renewals[c.value])
		}
	case len(unproved) == 0:
		p.addRow(proved, r, table, p.renewals)
	case p.isEdited(file, r.header):
		p.addUnprovedRow(slices.Concat(proved, unproved), r, table)
	}
	return unsure
}

// addUnprovedRow is for a pin that is a row's key. The old row stays, and the new one has zeros for
// the sums that are left to a person, which no download will match.
func (p *proof) addUnprovedRow(sums []*candidate, r row, table []row) {
	renewals := map[string]renewal{}
	for _, c := range sums {
		if renewals[c.value] = p.renewals[c.value]; renewals[c.value].value == "" {
			renewals[c.value] = renewal{value: strings.Repeat("0", len(c.value)), source: "its sum is not known"}
			p.leaveSum(c, "the new row has zeros for it")
		}
	}
	p.addRow(sums, r, table, renewals)
}

func (p *proof) leaveSum(c *candidate, why string) {
	task := manifests.Task{File: c.file.Path, Line: c.line().Number, Text: "Renew this checksum for " + p.To + ": " + why + ".", Stale: c.written}
	// A table keeps its old row, so there only a change of the file can be asked for.
	if r := p.rowOf(c.sum); r.exists() && tableOf(c.sum, r) != nil {
		task.Stale = ""
	}
	if !slices.ContainsFunc(p.Tasks, func(t manifests.Task) bool { return t.File == task.File && t.Line == task.Line }) {
		p.Tasks = append(p.Tasks, task)
	}
}

// whyUnfinished returns "" for a sum that is not known to be the component's, and need not be.
func (p *proof) whyUnfinished(c *candidate, isInOurRow bool) string {
	if matched, isMatched := p.renewals[c.value]; isMatched {
		return matched.source
	}
	isRuledOut := !p.downloads || p.hasSeenEveryDownload
	switch {
	case c.tie != ours && !isInOurRow && isRuledOut:
		return ""
	case p.Upstream == nil:
		return "this run downloads nothing"
	}
	return "it matches no file of " + p.from() + " that could be found"
}

// whyNotEdited returns "" for a file in which a sum may be written.
func (p *proof) whyNotEdited(file *source.File) string {
	switch {
	case !p.Within(file.Path):
		return "its file is outside the paths that this bump changes"
	case p.moving[file.Path] != nil:
		return ""
	case p.tree.Frozen(file.Path).IsSet(), !naming.IsEditable(file.Path) && !isListOfSums(file.Path), role.IsGenerated(file):
		return "it is of " + p.from() + ", in a file that bumper does not edit"
	}
	return ""
}

func (j *Job) isEdited(file *source.File, line source.Line) bool {
	return j.editAt(file.Path, line.Start, line.Start+len(line.Text)) >= 0
}

// keepsOldVersion tells whether the smallest block around a sum that states the version keeps the
// old one. The new sum would then be wrong there.
func (p *proof) keepsOldVersion(s *sum) bool {
	isInComment := s.line().InComment(s.offset)
	var kept []int
	for line := range s.file.LinesWith(cmp.Or(version.FirstDotted(p.from()), p.from())) {
		text := line.Text
		if !isInComment {
			text = trailingComment.ReplaceAllString(" "+text, "")
		}
		if p.renewed(text) != text && !sumText.MatchString(text) && !p.isEdited(s.file, line) {
			kept = append(kept, line.Number)
		}
	}
	for _, around := range blocksAround(s.file, s.line()) {
		if around.hasAny(p.moving[s.file.Path]) {
			return false
		} else if around.hasAny(kept) {
			return true
		}
	}
	return false
}

// leaveWithOldVersion only mentions a sum in prose or a comment, which is still true of the old version.
func (p *proof) leaveWithOldVersion(c *candidate) []companion.Finding {
	if c.file.Role == naming.Prose && !isListOfSums(c.file.Path) || c.line().InComment(c.offset) {
		return []companion.Finding{c.mention()}
	}
	p.leaveSum(c, "it is of "+p.from()+", which its file still states")
	return nil
}
