package finish

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Revision is what one commit did to one file.
type Revision struct {
	Commit, File string
	// Read returns nil for a side on which the file is absent.
	Read func() (before, after []byte, err error)
}

// History has recent revisions, newest first.
type History struct{ byFile, byCommit map[string][]Revision }

// NewHistory reads none of them yet.
func NewHistory(revisions []Revision) History {
	h := History{map[string][]Revision{}, map[string][]Revision{}}
	for _, r := range revisions {
		h.byFile[r.File], h.byCommit[r.Commit] = append(h.byFile[r.File], r), append(h.byCommit[r.Commit], r)
	}
	return h
}

// maxPinsTraced bounds the pins whose last bump is looked for. They mostly have the same one.
const maxPinsTraced = 3

// HistoryFiles gathers the files whose history some jobs need.
type HistoryFiles struct {
	files    []string
	versions []string
}

// Add reports whether history could change anything for a job.
func (h *HistoryFiles) Add(j *Job) bool {
	own, hasUnrelated := j.filesWithSums(), false
	for _, f := range j.Others {
		if f.MayFollow && !f.Sure {
			own = append(own, f.File.Path)
		}
	}
	for _, unrelated := range j.Unrelated {
		hasUnrelated = hasUnrelated || len(unrelated.Files()) > 0
	}
	if len(own) == 0 && !hasUnrelated {
		return false
	}
	h.files = append(h.files, own...)
	for _, pin := range j.Pins {
		if file := pin.Version().File; file != nil {
			h.files = append(h.files, file.Path)
		}
	}
	// The rest is the same for all jobs of one version.
	if version := firstVersion.FindString(j.from()); !slices.Contains(h.versions, version) {
		h.versions, h.files = append(h.versions, version), slices.AppendSeq(h.files, maps.Keys(j.pinsAt()[version]))
		for _, unrelated := range j.Unrelated {
			h.files = append(h.files, unrelated.Files()...)
		}
	}
	return true
}

// Sorted lists each once.
func (h *HistoryFiles) Sorted() []string {
	return slices.Compact(slices.Sorted(slices.Values(h.files)))
}

// filesWithSums returns those that state the version for sure, and have a sum that is no pin's digest.
func (j *Job) filesWithSums() (names []string) {
	files := map[string]*source.File{}
	for _, pin := range j.Pins {
		files[pin.File.Path] = pin.File
	}
	for _, f := range j.Others {
		if f.Sure {
			files[f.File.Path] = f.File
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if slices.ContainsFunc(j.linesWithSums(files[name]), func(line source.Line) bool {
			value := hexWord.FindString(line.Text)
			return value != "" && !j.digests()[value]
		}) {
			names = append(names, name)
		}
	}
	return names
}

// Recall reads the commit that last moved a pin. The findings whose lines went from one version
// to the other there become edits, and the sums that changed with them count as the component's.
func (j *Job) Recall(h History) error {
	seen := map[string]bool{}
	for _, pin := range j.Pins {
		version := pin.Version()
		if version.File == nil || seen[version.File.Path] || len(seen) == maxPinsTraced {
			continue
		}
		seen[version.File.Path] = true
		commit, previous, err := h.lastBump(version)
		if err == nil && previous != "" {
			err = j.recallBump(h, commit, previous)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) recallBump(h History, commit, previous string) error {
	// A commit that moved another component to this version too does not show whose a line is.
	isShared := slices.ContainsFunc(h.byCommit[commit], func(r Revision) bool {
		return slices.ContainsFunc(j.pinsAt()[firstVersion.FindString(j.from())][r.File], j.isAnothers)
	})
	byFile, names := map[string][]*companion.Finding{}, j.names()
	if !isShared {
		j.addUnrelated(h.byCommit[commit])
		for _, file := range j.filesWithSums() {
			byFile[file] = nil
		}
	}
	for i := range j.Others {
		f := &j.Others[i]
		isNamed := func(name string) bool { return hasWords(f.File.LineAt(f.Offset).Text, name) }
		if f.MayFollow && !f.Sure && (!isShared || slices.ContainsFunc(names, isNamed)) {
			byFile[f.File.Path] = append(byFile[f.File.Path], f)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		if i := slices.IndexFunc(h.byFile[file], func(r Revision) bool { return r.Commit == commit }); i >= 0 {
			changed, err := changesOf(h.byFile[file][i])
			if err != nil {
				return err
			}
			if promote(changed, commit, previous, byFile[file]); !isShared {
				j.movedSums = append(j.movedSums, changed.sumsWith(previous)...)
			}
		}
	}
	return nil
}

// isAnothers is false of the job's own pins, and of others that take their version from the same bytes.
func (j *Job) isAnothers(pin *claim.Claim) bool {
	return !slices.ContainsFunc(j.Pins, func(own *claim.Claim) bool {
		return own.Upstream == pin.Upstream || own.Version().File != nil && own.Version().Place() == pin.Version().Place()
	})
}

// hasWords tells whether some words in a row make up a name that has no separators.
func hasWords(line, name string) bool {
	words := naming.Words(line[:min(len(line), source.MaxLineLength)])
	for start := range words {
		for end, joined := start, ""; end < len(words) && strings.HasPrefix(name, joined); end++ {
			if joined += words[end]; joined == name {
				return true
			}
		}
	}
	return false
}

func (j *Job) addUnrelated(revisions []Revision) {
	for _, r := range revisions {
		if !j.Within(r.File) || slices.ContainsFunc(j.Others, func(f companion.Finding) bool { return f.File.Path == r.File }) {
			continue
		}
		for _, unrelated := range j.Unrelated {
			j.Others = append(j.Others, unrelated.In(r.File)...)
		}
	}
}

// lastBump returns the commit that wrote a version, and the number that stood there before, if any.
func (h History) lastBump(version values.Part) (commit, previous string, err error) {
	line, revisions := version.File.LineAt(version.Offset), h.byFile[version.File.Path]
	written := strings.TrimSpace(version.File.Text[line.Start : version.Offset+len(version.Text)])
	count := strings.Count(version.File.Text, written)
	// A search by halves reads few revisions of a file that changes every day.
	i := sort.Search(len(revisions), func(i int) bool {
		before, _, failure := read(revisions[i])
		err = cmp.Or(err, failure)
		return err != nil || strings.Count(before.Text, written) < count
	})
	if err != nil || i == len(revisions) {
		return "", "", err
	}
	changed, err := changesOf(revisions[i])
	if earlier := changed.earlier(placeOf(version.File, version.Offset)); len(earlier) > 0 {
		previous = earlier[0]
	}
	return revisions[i].Commit, previous, err
}

func promote(changed changes, commit, previous string, findings []*companion.Finding) {
	alike := map[place]int{}
	for _, f := range findings {
		alike[placeOf(f.File, f.Offset)]++
	}
	for _, f := range findings {
		at := placeOf(f.File, f.Offset)
		others := slices.DeleteFunc(changed.earlier(at), func(number string) bool { return number != previous })
		// Of lines that look the same, all have moved or none is known to.
		if len(others) >= alike[at] {
			f.MovedWithPin(commit[:min(len(commit), 8)])
		}
	}
}
