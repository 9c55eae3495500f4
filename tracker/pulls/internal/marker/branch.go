package marker

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests/version"
)

const (
	// BranchPrefix starts the name of each of bumper's branches.
	BranchPrefix = "bumper/"
	maxSlug      = 40
)

// Single dots survive between letters and digits only: git refuses "..", and a
// dot at either end of a name.
var slugWord = regexp.MustCompile(`[a-z0-9]+(\.[0-9]+)*`)

// Target is what a pull request changes: a branch and, for a repository that
// holds several projects, the directory in which bumper runs.
type Target struct{ Base, Dir string }

// ComponentBranch names the branch of one component. The words are for people;
// the hash keeps apart what they leave out.
func ComponentBranch(on Target, t Track, keys []model.Key) string {
	keys = slices.SortedFunc(slices.Values(keys), func(a, b model.Key) int {
		return slices.Compare(keyFields(a), keyFields(b))
	})
	identity := []string{"component"}
	for _, key := range keys {
		identity = append(identity, keyFields(key)...)
	}
	first := keys[0]
	return branchName(on, t, cmp.Or(first.Program, path.Base(first.Upstream))+" "+first.Flavour+" "+first.Line+" "+first.Part, identity...)
}

// EarlyRelease names the dashboard's box for a version that is too young. Partners share a version, but no tag.
func EarlyRelease(on Target, keys []model.Key, tag string) string {
	return ComponentBranch(on, RegularTrack, keys) + "@" + cmp.Or(version.Parse(tag).Core(), slug(tag))
}

// GroupBranch names the branch of a configured group.
func GroupBranch(on Target, t Track, group string) string {
	return branchName(on, t, group, "group", group)
}

// MovesBranch names the one branch for all moves to another registry.
func MovesBranch(on Target) string {
	return branchName(on, MovesTrack, "registry")
}

func branchName(on Target, t Track, words string, identity ...string) string {
	hash := Fingerprint(append([]string{on.Base, on.Dir, string(t)}, identity...)...)[:8]
	return on.Folder() + strings.Join(strings.Fields(slug(words)+" "+string(t)+" "+hash), "-")
}

// Folder is how the names of a target's branches begin.
func (t Target) Folder() string {
	return path.Join(BranchPrefix, slug(t.Base+" "+t.Dir)) + "/"
}

func keyFields(key model.Key) []string {
	return []string{strings.TrimSpace(key.Upstream + " " + key.Program), key.Flavour, key.Line, key.Part}
}

func slug(text string) string {
	words := strings.Join(slugWord.FindAllString(strings.ToLower(text), -1), "-")
	return strings.TrimRight(words[:min(len(words), maxSlug)], ".-")
}
