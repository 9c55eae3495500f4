package finish

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
)

// maxPinsTraced bounds the pins whose last bump is looked for. They mostly have the same one.
const maxPinsTraced = 3

// Recall finds, for some jobs at once, the lines that moved with their pins the last time.
type Recall struct {
	jobs []*Job
	// files have lines that may have moved.
	files    []string
	versions []string
}

// Add reports whether history could change anything for a job.
func (r *Recall) Add(j *Job) bool {
	own, hasUnrelated := j.filesWithSums(), false
	for _, f := range j.Others {
		if f.MayFollow && !f.Sure {
			own = append(own, f.File.Path)
		}
	}
	for _, unrelated := range j.Unrelated {
		hasUnrelated = hasUnrelated || len(unrelated.Files()) > 0
	}
	if len(own)+len(j.mayStay()) == 0 && !hasUnrelated {
		return false
	}
	r.jobs, r.files = append(r.jobs, j), append(r.files, own...)
	// The rest is the same for all jobs of one version.
	if version := version.FirstDotted(j.from()); !slices.Contains(r.versions, version) {
		r.versions = append(r.versions, version)
		for _, unrelated := range j.Unrelated {
			r.files = append(r.files, unrelated.Files()...)
		}
	}
	return true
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

// Run reads the commit that last moved each pin. The findings whose lines went from one version
// to the other there become edits, and the sums that changed with them count as the component's.
func (r *Recall) Run(ctx context.Context, read history.Reader) error {
	var pinFiles, commits []string
	for _, j := range r.jobs {
		for _, version := range j.tracedVersions() {
			pinFiles = append(pinFiles, version.File.Path)
		}
		for _, f := range j.mayStay() {
			pinFiles = append(pinFiles, f.File.Path)
		}
	}
	log, err := read.Read(ctx, history.Query{Files: pinFiles})
	if err != nil {
		return err
	}
	var bumps []lastBump
	for _, j := range r.jobs {
		for _, version := range j.tracedVersions() {
			if commit, previous := lastChange(log, version); previous != "" && commit.ID != "" {
				bumps, commits = append(bumps, lastBump{j, commit, previous}), append(commits, commit.ID)
			}
		}
	}
	if len(bumps) == 0 {
		return nil
	}
	for _, j := range r.jobs {
		j.leaveWhatStayed(log, slices.DeleteFunc(slices.Clone(bumps), func(bump lastBump) bool { return bump.job != j }))
	}
	if log, err = read.Read(ctx, history.Query{Files: r.files, Commits: commits}); err != nil {
		return err
	}
	for _, bump := range bumps {
		bump.job.recallBump(log, bump.commit, bump.previous)
	}
	return nil
}

// lastBump is the commit that wrote a job's version, and the number that stood there before.
type lastBump struct {
	job      *Job
	commit   *history.Commit
	previous string
}

func (j *Job) mayStay() (findings []*companion.Finding) {
	for i := range j.Others {
		if f := &j.Others[i]; f.Sure && f.MayStay && f.New != f.Old {
			findings = append(findings, f)
		}
	}
	return findings
}

// leaveWhatStayed takes back the edit of each line that kept the version before when the pins last moved.
// It takes its versions in its own time.
func (j *Job) leaveWhatStayed(log history.Log, pins []lastBump) {
	for _, f := range j.mayStay() {
		own := log.Trail(f.File.Path, f.File.LineAt(f.Offset).Number).Bumps(f.Old)
		cameNoLater := func(pin lastBump) bool { return own[0].Commit.Distance >= pin.commit.Distance }
		if len(own) > 0 && len(pins) > 0 && !slices.ContainsFunc(pins, cameNoLater) {
			f.Sure, f.Reason = false, reason.LeftBehind.With(shortID(pins[0].commit.ID))
		}
	}
}

func shortID(commit string) string { return commit[:min(len(commit), 8)] }

// tracedVersions returns where the version is written, once for each file.
func (j *Job) tracedVersions() (versions []values.Part) {
	for _, pin := range j.Pins {
		version := pin.Version()
		isTraced := slices.ContainsFunc(versions, func(other values.Part) bool { return other.File == version.File })
		if version.File != nil && !isTraced && len(versions) < maxPinsTraced {
			versions = append(versions, version)
		}
	}
	return versions
}

func (j *Job) recallBump(log history.Log, commit *history.Commit, previous string) {
	// A commit that moved another component to this version too does not show whose a line is.
	pins := j.pinsAt()[version.FirstDotted(j.from())]
	isShared := slices.ContainsFunc(commit.Paths, func(file string) bool { return slices.ContainsFunc(pins[file], j.isAnothers) })
	byFile, names := map[string][]*companion.Finding{}, j.names()
	if !isShared {
		j.addUnrelated(log, commit.Paths)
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
		if i := slices.IndexFunc(log.Files[file], func(r history.Revision) bool { return r.Commit.ID == commit.ID }); i >= 0 {
			changed := changesOf(log.Files[file][i].Diff)
			if promote(changed, commit.ID, previous, byFile[file]); !isShared {
				j.movedSums = append(j.movedSums, changed.sumsWith(previous)...)
			}
		}
	}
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

func (j *Job) addUnrelated(log history.Log, files []string) {
	for _, file := range files {
		isCandidate := len(log.Files[file]) > 0 && j.Within(file)
		if !isCandidate || slices.ContainsFunc(j.Others, func(f companion.Finding) bool { return f.File.Path == file }) {
			continue
		}
		for _, unrelated := range j.Unrelated {
			j.Others = append(j.Others, unrelated.In(file)...)
		}
	}
}

// lastChange returns the commit that wrote a version, and the number that stood there before, if any.
func lastChange(log history.Log, version values.Part) (commit *history.Commit, previous string) {
	trail := log.Trail(version.File.Path, version.File.LineAt(version.Offset).Number)
	if bumps := trail.Bumps(version.Text); len(bumps) > 0 {
		return bumps[0].Commit, numberOrHash.FindString(bumps[0].From)
	}
	// A commit that also added or removed such a line leaves open which one this was.
	if trail.Origin != nil {
		if earlier := changesOf(trail.Origin.Diff).earlier(placeOf(version.File, version.Offset)); len(earlier) > 0 {
			return trail.Origin.Commit, earlier[0]
		}
	}
	return nil, ""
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
			f.MovedWithPin(shortID(commit))
		}
	}
}
