// Package owners finds reviewers and labels for changed files in OWNERS and
// CODEOWNERS files.
package owners

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/tracker/lists"
)

const (
	// Two reviewers are asked, as Prow does; more only to cover every file.
	usualReviewers = 2
	mostReviewers  = 4

	maxFileSize = 3 << 20 // GitHub ignores a larger CODEOWNERS too
)

// Result is who should review a change, and how it is labelled.
type Result struct {
	Reviewers []string // logins and org/team names, in lower case
	Labels    []string
	// Problems are the owner files that were left out, with the cause.
	Problems []error
}

// candidates gives each possible reviewer of one file a distance: 0 for the
// closest owners, and more for each step away from them.
type candidates map[string]int

// Finder reads a repository's CODEOWNERS once, for all its pull requests. It is safe for concurrent use.
type Finder struct {
	repo       fs.FS
	codeOwners func() (codeOwners, []error)
}

// In reads nothing yet.
func In(repo fs.FS) Finder {
	return Finder{repo, sync.OnceValues(func() (codeOwners, []error) {
		r := &reader{repo: repo}
		rules := readCodeOwners(r)
		return rules, r.problems
	})}
}

// Find picks reviewers for files. The same seed picks the same
// people, and different seeds spread the work among equals.
func (f Finder) Find(files []string, seed string) Result {
	r := &reader{repo: f.repo}
	prow := newProwTree(r)
	codeOwners, problems := f.codeOwners()
	r.problems = append(r.problems, problems...)
	var perFile []candidates
	var labels []string
	for _, file := range files {
		people, fileLabels := prow.of(file)
		if len(people) == 0 {
			people = codeOwners.of(file)
		}
		perFile = append(perFile, people)
		labels = append(labels, fileLabels...)
	}
	return Result{Reviewers: choose(perFile, seed), Labels: lists.Union(labels), Problems: r.problems}
}

func choose(perFile []candidates, seed string) []string {
	var chosen []string
	for len(chosen) < mostReviewers {
		open := slices.DeleteFunc(slices.Clone(perFile), func(c candidates) bool { return c.coveredBy(chosen) })
		if len(open) == 0 && len(chosen) < usualReviewers {
			open = perFile
		}
		next, ok := best(open, chosen, seed)
		if !ok {
			break
		}
		chosen = append(chosen, next)
	}
	slices.Sort(chosen)
	return chosen
}

// coveredBy reports whether one of the file's closest owners is among people.
func (c candidates) coveredBy(people []string) bool {
	if len(c) == 0 {
		return true
	}
	closest := slices.Min(slices.Collect(maps.Values(c)))
	return slices.ContainsFunc(people, func(name string) bool {
		distance, ok := c[name]
		return ok && distance == closest
	})
}

// best returns the person who is closest to the most files.
func best(perFile []candidates, taken []string, seed string) (string, bool) {
	const farthest = 8
	scores := map[string]int64{}
	for _, people := range perFile {
		for name, distance := range people {
			if !slices.Contains(taken, name) {
				scores[name] += 1 << (4 * max(farthest-distance, 0))
			}
		}
	}
	if len(scores) == 0 {
		return "", false
	}
	return slices.MaxFunc(slices.Collect(maps.Keys(scores)), func(a, b string) int {
		// Hashing each name alone keeps the choice when others join or leave.
		x, y := sha256.Sum256([]byte(seed+"\x00"+a)), sha256.Sum256([]byte(seed+"\x00"+b))
		return cmp.Or(cmp.Compare(scores[a], scores[b]), slices.Compare(x[:], y[:]))
	}), true
}

var loginPattern = regexp.MustCompile(`^[a-z0-9][\w.-]{0,99}(?:/[\w.-]{1,100})?$`)

// Login returns a user's or a team's name in lower case and without "@", and
// whether it is such a name.
func Login(name string) (string, bool) {
	name = strings.ToLower(strings.TrimPrefix(strings.TrimSpace(name), "@"))
	return name, loginPattern.MatchString(name)
}

// reader reads optional files, and keeps the faults for the end.
type reader struct {
	repo     fs.FS
	problems []error
}

func (r *reader) read(path string) ([]byte, bool) {
	file, err := r.repo.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false
	}
	var content []byte
	if err == nil {
		defer file.Close()
		content, err = io.ReadAll(io.LimitReader(file, maxFileSize+1))
	}
	if len(content) > maxFileSize {
		err = fmt.Errorf("larger than %d MiB", maxFileSize>>20)
	}
	if err != nil {
		r.reject(path, err)
	}
	return content, err == nil
}

func (r *reader) has(path string) bool {
	_, err := fs.Stat(r.repo, path)
	return err == nil
}

func (r *reader) reject(place string, err error) {
	r.problems = append(r.problems, fmt.Errorf("%s: not used to pick reviewers until it is mended: %w", place, err))
}
