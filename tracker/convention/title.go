package convention

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

const (
	// usually is the share of bumps that must have a style, and mostly the share that must have one of its details.
	usually, mostly = 0.75, 0.6
	// nearlyAlways is the share of all commits that shows a style to be required.
	nearlyAlways = 0.9
	// long is after how many bumps elsewhere a habit may have ended.
	long = 5 * recent
)

// change is what the form of a title depends on.
type change struct {
	// Files have the pins.
	Files []string
	Names []string
	Level version.Level
}

// Form is how a title is written. The zero value is bumper's own.
type Form struct {
	// Prefix is such as "chore(deps): ".
	Prefix string
	// Evidence says where it was read. It is empty with the Prefix.
	Evidence string

	isLower, namesBaseFirst bool
	maxLength               int
}

var oldVersion = regexp.MustCompile(` from \S+( to \S+)`)

// Title puts a summary in the form. The base is empty for the default branch.
func (f Form) Title(summary, base string) string {
	if f.isLower {
		summary = strings.ToLower(summary[:1]) + summary[1:] // it begins with one of bumper's verbs
	}
	title := f.Prefix + summary
	switch {
	case base == "":
	case f.Prefix == "" || f.namesBaseFirst:
		title = "[" + base + "] " + title
	default: // a linter reads the start
		title += " (" + base + ")"
	}
	if f.maxLength > 0 && utf8.RuneCountInString(title) > f.maxLength {
		return oldVersion.ReplaceAllString(title, "$1")
	}
	return title
}

// FormOf returns the form for the bumps of one pull request.
func (r *Repository) FormOf(bumps ...model.Bump) Form {
	var all change
	for _, bump := range bumps {
		for _, pin := range bump.Pins {
			all.Files = append(all.Files, path.Join(r.folder, pin.File))
		}
		name, _, _ := strings.Cut(cmp.Or(bump.Title, bump.Name), " ")
		all.Names, all.Level = append(all.Names, name), max(all.Level, bump.Level)
	}
	all.Files = lists.Union(all.Files)
	return r.form(all)
}

func (r *Repository) form(bump change) Form {
	chosen, evidence := r.styleFor(bump)
	if chosen == plain {
		return Form{maxLength: r.linter.maxLength}
	}
	alike := where(r.bumps, func(c commit) bool { return c.style == chosen })
	near := nearest(alike, bump.Files)
	form := Form{Evidence: evidence, maxLength: r.linter.maxLength}
	isUpper, _ := habitOf(near, mostly, func(c commit) bool { return !c.isLower })
	form.isLower = !isUpper || r.linter.wantsLowerCase
	form.namesBaseFirst, _ = habitOf(near, mostly, func(c commit) bool { return c.namesBase })
	how, shown := habitOf(near, mostly, commit.labelling)
	if !shown.isHabit() {
		how, _ = habitOf(alike, mostly, commit.labelling)
	}
	if chosen == conventional {
		form.Prefix = r.linter.prefix(kindFor(near, bump.Level), labelFor(how, alike, bump, ","))
		return form
	}
	switch label := labelFor(how, alike, bump, ", "); {
	case label == "":
		return Form{maxLength: r.linter.maxLength}
	case chosen == bracketed:
		form.Prefix = "[" + label + "] "
	default:
		form.Prefix = label + ": "
	}
	return form
}

func (r *Repository) styleFor(bump change) (chosen style, evidence string) {
	if r.linter.conventionalIn != "" {
		return conventional, r.linter.conventionalIn + " asks for it"
	}
	styleOf := func(c commit) style { return c.style }
	// One part of a repository, such as its charts, may have rules of its own.
	bumps := sharing(r.bumps, bump.Files, topFolder)
	ofBumps, byBumps := habitOf(bumps, usually, styleOf)
	// Most repositories begin with no form, so old bumps that have none say little.
	if !byBumps.isHabit() || isStale(bumps, r.bumps, long) || ofBumps == plain && isStale(bumps, r.bumps, recent) {
		bumps = r.bumps
		ofBumps, byBumps = habitOf(bumps, usually, styleOf)
	}
	ofAll, byAll := habitOf(r.commits, nearlyAlways, styleOf)
	isRequired := ofAll == conventional && (!byBumps.isHabit() || byAll.agreeing >= streak && bumps[0].Distance > r.commits[streak-1].Distance)
	if isRequired && ofBumps != conventional {
		return conventional, byAll.describe("commits")
	}
	return ofBumps, byBumps.describe("bumps")
}

// isStale is true of some bumps if so many others have been made since, perhaps under other rules.
func isStale(some, all []commit, many int) bool {
	return len(all) > many && some[minCommits-1].Distance > all[many].Distance
}

// sharing returns the bumps that have a file in the same place as one of these.
func sharing(bumps []commit, files []string, placeOf func(file string) string) []commit {
	places := map[string]bool{}
	for _, file := range files {
		places[placeOf(file)] = true
	}
	return where(bumps, func(c commit) bool {
		return slices.ContainsFunc(c.files, func(file string) bool { return places[placeOf(file)] })
	})
}

// topFolder is empty for a file at the root.
func topFolder(file string) string { return file[:strings.IndexByte(file, '/')+1] }

// nearest returns the bumps of the same files, or else those of the same part of the tree, or else all.
func nearest(bumps []commit, files []string) []commit {
	for _, placeOf := range []func(string) string{path.Clean, topFolder} {
		if near := sharing(bumps, files, placeOf); len(near) >= minCommits && !isStale(near, bumps, long) {
			return near
		}
	}
	return bumps
}

// kindFor returns "" where the bumps have no usual type. Many repositories call a patch a fix, and a minor step a feature.
func kindFor(bumps []commit, level version.Level) string {
	kindOf := func(c commit) string { return c.kind }
	ofLevel, _ := habitOf(where(bumps, func(c commit) bool { return c.level == max(level, version.Patch) }), usually, kindOf)
	ofAll, _ := habitOf(bumps, mostly, kindOf)
	return cmp.Or(ofLevel, ofAll)
}
