// Package convention reads a repository's rules for titles and sign-off from its commits and its
// linters. Where the evidence is thin or mixed, it finds no rule.
package convention

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
)

const (
	// minCommits is the fewest commits that make a habit.
	minCommits = 4
	// recent is how many of the latest commits are weighed.
	recent = 20
	// streak is how many commits in a row show that a habit has changed.
	streak = 8
)

// Repository is the evidence of one branch. The zero value has none.
type Repository struct {
	folder string
	linter linter
	// commits are those that people and other programs made, newest first. Some are bumps.
	commits, bumps []commit
}

// commit is a subject, with the pins' files that its commit changed.
type commit struct {
	*history.Commit
	subject
	// files are from the repository's root.
	files []string
	// names are those of the pins in these files.
	names []string
	// folder is the one that the label names, if any.
	folder string
}

// Read takes the whole repository, and the folder of it that the commits' paths and the pins are named from.
func Read(root fs.FS, folder string, commits []*history.Commit, pins []manifests.Pin) *Repository {
	r := &Repository{folder: folder, linter: readLinters(root)}
	names := map[string][]string{}
	for _, pin := range pins {
		names[pin.File] = append(names[pin.File], path.Base(pin.Upstream))
	}
	for _, made := range commits {
		if made.IsBumpers || wordedByGit.MatchString(made.Subject) {
			continue
		}
		c := commit{Commit: made, subject: parseSubject(made.Subject)}
		for _, file := range made.Paths {
			if names[file] != nil {
				c.files, c.names = append(c.files, path.Join(folder, file)), append(c.names, names[file]...)
			}
		}
		c.folder = labelledFolder(c.label, c.files)
		if r.commits = append(r.commits, c); len(c.files) > 0 && made.Added+made.Removed == 0 && saysBump.MatchString(made.Subject) {
			r.bumps = append(r.bumps, c)
		}
	}
	return r
}

// SignOff returns the evidence that commits are signed off, or "".
func (r *Repository) SignOff() string {
	if r.linter.signOffIn != "" {
		return r.linter.signOffIn + " asks for it"
	}
	// Dependabot signs off everywhere, and a check for sign-off exempts the forge's programs.
	byPeople := where(r.commits, func(c commit) bool { return !strings.HasSuffix(c.Author, "[bot]") })
	if signed, shown := habitOf(byPeople, 0.8, func(c commit) bool { return c.SignedOff }); signed {
		return shown.describe("commits")
	}
	return ""
}

// tally is how many of the latest commits agree. The zero value shows no habit.
type tally struct{ agreeing, of int }

func (t tally) isHabit() bool { return t.of > 0 }

func (t tally) describe(what string) string {
	return fmt.Sprintf("%d of the last %d %s have it", t.agreeing, t.of, what)
}

// habitOf returns the trait that a share of the recent commits have, or else all of the very latest.
func habitOf[T comparable](commits []commit, share float64, traitOf func(commit) T) (trait T, shown tally) {
	if len(commits) < minCommits {
		return trait, tally{}
	}
	if trait, shown = commonest(commits[:min(len(commits), recent)], traitOf); float64(shown.agreeing) >= share*float64(shown.of) {
		return trait, shown
	}
	if trait, shown = commonest(commits[:min(len(commits), streak)], traitOf); shown.agreeing == streak {
		return trait, shown
	}
	return *new(T), tally{}
}

// commonest prefers, of two equals, the trait that got there with newer commits.
func commonest[T comparable](commits []commit, traitOf func(commit) T) (best T, shown tally) {
	counts := map[T]int{}
	for _, c := range commits {
		trait := traitOf(c)
		if counts[trait]++; counts[trait] > counts[best] {
			best = trait
		}
	}
	return best, tally{counts[best], len(commits)}
}

func where(commits []commit, keeps func(commit) bool) (kept []commit) {
	for _, c := range commits {
		if keeps(c) {
			kept = append(kept, c)
		}
	}
	return kept
}
