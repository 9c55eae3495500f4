package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/fleet"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Branches is a scan or a check of branches, in one repository or in many.
type Branches struct {
	Version      int          `json:"version"`
	Repositories []Repository `json:"repositories"`
	// All lists every row, however many there are.
	All     bool `json:"-"`
	isCheck bool
}

// Repository has the branches that were read.
type Repository struct {
	Name     string   `json:"name"`
	Skipped  string   `json:"skipped,omitempty"`
	Error    string   `json:"error,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Branches []Branch `json:"branches"`
}

// Branch keeps only what is reported of a plan, since a fleet's plans would not fit in memory.
type Branch struct {
	Name  string     `json:"name"`
	Error string     `json:"error,omitempty"`
	Scan  *scanJSON  `json:"scan,omitempty"`
	Check *checkJSON `json:"check,omitempty"`

	components []model.Component
	problems   []manifests.Problem
}

// ScannedBranch takes a plan from tracker.Scan.
func ScannedBranch(name string, plan *tracker.Plan) Branch {
	return Branch{Name: name, Scan: newScanJSON(plan), components: plan.Components, problems: plan.Problems}
}

// CheckedBranch takes a plan from tracker.Check.
func CheckedBranch(name string, plan *tracker.Plan) Branch {
	return Branch{Name: name, Check: newCheckJSON(plan), components: plan.Components, problems: plan.Problems}
}

// NewBranches tells the repositories that were skipped from those that failed.
func NewBranches(results []fleet.Result[Repository], isCheck bool) Branches {
	return Branches{Version: jsonVersion, isCheck: isCheck, Repositories: each(results, func(result fleet.Result[Repository]) Repository {
		repository := result.Value
		repository.Name, repository.Branches = result.Name, append([]Branch{}, repository.Branches...) // [] and not null
		repository.Skipped, repository.Error = skippedOrFailed(result)
		return repository
	})}
}

// Failed reports whether a repository, a branch or a file could not be read.
func (b Branches) Failed() bool { return len(b.unread()) > 0 }

// Failures says what could not be read, in one line for each cause.
func (b Branches) Failures() []string { return each(b.unread(), remark.String) }

// Components returns those of all branches.
func (b Branches) Components() []model.Component {
	return each(b.shipped(), func(s shipped) model.Component { return s.Component })
}

// shipped is a component on one branch.
type shipped struct {
	repository, branch string
	model.Component
}

func (b Branches) shipped() (all []shipped) {
	for _, repository := range b.Repositories {
		for _, branch := range repository.Branches {
			for _, c := range branch.components {
				all = append(all, shipped{repository.Name, branch.Name, c})
			}
		}
	}
	return all
}

// table keeps the rows of one component together, to show who ships it at which version.
// Those that are vulnerable anywhere come first.
func (b Branches) table() (header []string, rows [][]term.Cell) {
	header = []string{"Component", "Version", "Repository", "Branch", "Pinned in"}
	if b.isCheck {
		header = slices.Insert(header, 4, "Proposed")
	}
	hasAdvisories := slices.ContainsFunc(b.Components(), func(c model.Component) bool { return c.Exposure != nil })
	if hasAdvisories {
		header = slices.Insert(header, 5, "Advisories")
	}
	listed := slices.DeleteFunc(b.shipped(), func(s shipped) bool {
		return !b.All && (s.Representative().Unused || s.Representative().InTable)
	})
	isVulnerable := map[string]int{}
	for _, s := range listed {
		if IsVulnerable(s.Component) {
			isVulnerable[s.Title] = 1
		}
	}
	slices.SortStableFunc(listed, func(a, b shipped) int {
		return cmp.Or(isVulnerable[b.Title]-isVulnerable[a.Title], cmp.Compare(a.Title, b.Title))
	})
	return header, each(listed, func(s shipped) []term.Cell {
		row := []term.Cell{{Text: s.Name}, {Text: cmp.Or(s.Current, pinVersion(s.Representative()))}, {Text: s.repository}, {Text: s.branch}}
		if b.isCheck {
			row = append(row, proposedCell(s.Component))
		}
		if hasAdvisories {
			row = append(row, advisoryCell(s.Component))
		}
		return append(row, term.Cell{Text: pinnedIn(s.Pins), Style: term.Dim, Fit: term.Path})
	})
}

// proposedCell has the bump's tag, or else a word for why there is none.
func proposedCell(c model.Component) term.Cell {
	switch {
	case inPlace(c) != "":
		return term.Cell{Text: "+" + inPlace(c), Style: term.Green}
	case len(c.Bumps) > 0:
		return term.Cell{Text: c.Bumps[0].To, Style: term.Green}
	case c.Status == model.Failed:
		return term.Cell{Text: string(c.Status), Style: term.Red}
	case c.Status == model.Skipped, c.Status == model.Held:
		return term.Cell{Text: string(c.Status), Style: term.Cyan}
	case waiting(c) != "":
		return term.Cell{Text: "waiting", Style: term.Cyan}
	}
	return term.Cell{Text: cmp.Or(stateNote(c), "-"), Style: term.Dim}
}

// sections names each component by its version, since the table says where that is.
func (b Branches) sections() []section {
	components := b.Components()
	for i, c := range components {
		components[i].Name = strings.TrimSpace(c.Name + " " + c.Current)
	}
	slices.SortStableFunc(components, func(a, b model.Component) int { return cmp.Compare(a.Name, b.Name) })
	var sections []section
	if b.isCheck {
		sections = sectionsOf(components, b.All)
	}
	var skipped remarks
	for _, repository := range b.Repositories {
		if repository.Skipped != "" {
			skipped.add(repository.Skipped, repository.Name)
		}
	}
	sections = append(sections, section{"Skipped", skipped.list}, section{"Not read", b.unread()})
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.remarks) == 0 })
}

func (b Branches) unread() []remark {
	var all remarks
	for _, repository := range b.Repositories {
		if repository.Error != "" {
			all.add(repository.Error, repository.Name)
		}
		for _, branch := range repository.Branches {
			if branch.Error != "" {
				all.add(branch.Error, repository.Name+" "+branch.Name)
			}
			for _, problem := range branch.problems {
				all.add(Place(problem.File, problem.Line)+": "+problem.Err.Error(), repository.Name+" "+branch.Name)
			}
		}
	}
	return all.list
}

func (b Branches) summary() string {
	branches, repositories := 0, 0
	for _, repository := range b.Repositories {
		read := len(slices.DeleteFunc(slices.Clone(repository.Branches), func(branch Branch) bool { return branch.Error != "" }))
		branches, repositories = branches+read, repositories+min(read, 1)
	}
	text := "Read " + countOf(branches, "branch", "branches") + " of " + countOf(repositories, "repository", "repositories") + ". "
	if b.isCheck {
		return strings.TrimSpace(text + summary(b.Components()) + " " + advisorySummary(b.Components(), b.All))
	}
	return text + Count(len(b.Components()), "component") + "."
}

func (b Branches) json(w io.Writer) error { return writeJSON(w, b) }

func (b Branches) text(s *term.Screen) {
	if header, rows := b.table(); len(rows) > 0 {
		s.Table(each(header, strings.ToUpper), rows)
		s.Blank()
	}
	writeSections(s, b.sections())
	s.Paragraph(term.Bold, "", b.summary())
}

func (b Branches) markdown(m *document) {
	m.paragraph(b.summary())
	header, rows := b.table()
	m.table(header, each(rows, func(row []term.Cell) []string {
		return each(row, func(cell term.Cell) string { return inert.Text(cell.Text) })
	}))
	m.sections(b.sections())
}
