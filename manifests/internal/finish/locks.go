package finish

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// chartFiles are where a chart lists its dependencies, and where Helm then locks them.
var chartFiles = map[string]string{"Chart.yaml": "Chart.lock", "requirements.yaml": "requirements.lock"}

// dependency has the fields that Helm hashes, in its order.
type dependency struct {
	Name         string   `json:"name"`
	Version      string   `json:"version,omitempty"`
	Repository   string   `json:"repository"`
	Condition    string   `json:"condition,omitempty"`
	Tags         []string `json:"tags,omitempty"`
	Enabled      bool     `json:"enabled,omitempty"`
	ImportValues []any    `json:"import-values,omitempty" yaml:"import-values"` // each a name, or a child and a parent
	Alias        string   `json:"alias,omitempty"`
}

type dependencies struct {
	Dependencies []dependency
	Digest       string
}

// LockDigest returns the digest that a lock has, and the one that Helm wants of it.
func LockDigest(chart, lock string) (written, wanted string) {
	var required, locked dependencies
	if yaml.Unmarshal([]byte(chart), &required) != nil || yaml.Unmarshal([]byte(lock), &locked) != nil {
		return locked.Digest, ""
	}
	hashed, err := json.Marshal([2][]dependency{required.Dependencies, locked.Dependencies})
	if err != nil {
		return locked.Digest, ""
	}
	return locked.Digest, fmt.Sprintf("sha256:%x", sha256.Sum256(hashed))
}

// LockOf returns the lock of a chart's file, or "".
func LockOf(file string) string {
	if lock := chartFiles[path.Base(file)]; lock != "" {
		return path.Join(path.Dir(file), lock)
	}
	return ""
}

// moved is a dependency whose version an edit changes.
type moved struct {
	// index is its place in the list, which is the same in the lock.
	index          int
	name, from, to string
	repository     string
	// isDerived is set for a local chart that is raised.
	isDerived bool
}

func listOf(file *source.File) []*outline.Node {
	parsed, _ := outline.Parse(file) // one past a limit has no dependencies
	return parsed.First().Get("dependencies").Items()
}

func (j *Job) movedIn(file *source.File) (all []moved) {
	for i, item := range listOf(file) {
		version := item.Get("version").Scalar()
		if version == nil {
			continue
		}
		if k := j.editAt(file.Path, version.Offset, version.Offset+len(version.Value)); k >= 0 {
			edit := j.Edits[k]
			to := strings.Trim(strings.Replace(version.Value, edit.Old, edit.New, 1), `"`)
			d := moved{i, item.Get("name").Text(), version.Value, to, item.Get("repository").Text(), edit.Derived}
			if slices.ContainsFunc(j.Pins, func(pin *claim.Claim) bool { return pin.Range == d.from }) {
				d.from, d.to = j.archivedVersion(file, d.name), j.To
			}
			all = append(all, d)
		}
	}
	return all
}

// FollowLocks moves the lock of each chart whose dependencies are edited, if its digest is the one
// that they gave before. The lock of any other edited file is left to its own tool.
func (j *Job) FollowLocks() {
	for _, name := range j.editedFiles() {
		if LockOf(name) == "" {
			j.leaveOtherLocks(name)
			continue
		}
		chart, lock := j.file(name), j.file(LockOf(name))
		if chart == nil || lock == nil {
			continue
		}
		moving := j.movedIn(chart)
		if len(moving) == 0 {
			continue
		}
		locked := listOf(lock)
		written, wanted := LockDigest(chart.Text, lock.Text)
		if written != wanted || wanted == "" || len(locked) != len(listOf(chart)) {
			j.leave(lock.Path, 0, "Run helm dependency update in %s: the lock's digest was not that of its dependencies.", path.Dir(name))
			continue
		}
		for _, dependency := range moving {
			if node := locked[dependency.index].Get("version").Scalar(); node != nil {
				edit := NewEdit(lock, node.Offset, node.Value, version.SpelledAs(node.Value, dependency.to), reason.LockedVersion)
				if edit.Derived = dependency.isDerived; edit.Old != edit.New {
					j.Edits = append(j.Edits, edit)
				}
			}
		}
		_, wanted = LockDigest(j.edited(chart), j.edited(lock))
		digest := NewEdit(lock, strings.Index(lock.Text, written), written, wanted, reason.LockDigest)
		digest.Derived = true
		j.Edits = append(j.Edits, digest)
	}
}

// leaveOtherLocks names each lock that is called after a file, as helmfile.lock or vendir.lock.yml, and has the old version.
func (j *Job) leaveOtherLocks(name string) {
	rendered := strings.TrimSuffix(name, ".gotmpl")
	ending := path.Ext(rendered)
	stem := strings.TrimSuffix(rendered, ending)
	for _, lock := range []string{stem + ".lock", stem + ".lock" + ending, stem + "-lock" + ending} {
		if !j.tree.Has(lock) || j.file(lock) == nil {
			continue
		}
		// A lock of commits has the upstream's name, and no version.
		if text := j.file(lock).Text; j.renewed(text) != text || strings.Contains(text, j.Pins[0].Upstream) && !strings.Contains(text, j.To) {
			j.leave(lock, 0, "Renew this lock of %s: it still has %s.", path.Base(name), j.from())
		}
	}
}

// edited returns a file's text after the edits so far.
func (j *Job) edited(file *source.File) string {
	edits := slices.DeleteFunc(slices.Clone(j.Edits), func(e manifests.Edit) bool { return e.File != file.Path })
	slices.SortStableFunc(edits, func(a, b manifests.Edit) int { return b.Offset - a.Offset })
	text := file.Text
	for _, edit := range slices.CompactFunc(edits, func(a, b manifests.Edit) bool { return a.Offset == b.Offset }) {
		text = text[:edit.Offset] + edit.New + text[edit.Offset+len(edit.Old):]
	}
	return text
}
