package finish

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/role"
)

// NameGenerated says which generated files the move leaves behind: those that still state the
// old version, and those whose header names a file that is edited.
func (j *Job) NameGenerated() {
	edited := j.editedFiles()
	for _, name := range edited {
		if _, hasHeader := j.scanned.Generated[name]; hasHeader || j.scanned.RoleOf(name).Role == claim.Generated {
			j.Notes = append(j.Notes, name+" is generated, and only its versions were changed: run its generator to be sure.")
		}
		for _, made := range j.madeFrom()[name] {
			if !slices.Contains(edited, made) {
				j.leaveGenerated(made, "it is made from "+name)
			}
		}
	}
	for _, other := range j.Others {
		name := other.File.Path
		if !other.Reason.IsSet() || slices.Contains(edited, name) {
			continue
		}
		// A chart repository's index goes on listing what was published.
		found := j.scanned.RoleOf(name).Role
		if found == claim.Generated || found == claim.Record && !role.IsChartIndex(other.File) || role.IsGenerated(other.File) {
			j.leaveGenerated(name, "it still has "+j.from())
		}
	}
}

var fileName = regexp.MustCompile(`[\w./-]*\w\.\w+|Makefile|Dockerfile`)

// indexGenerated returns the generated files by the files that their headers name.
func (x *Index) indexGenerated() map[string][]string {
	made := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(x.scanned.Generated)) {
		for _, word := range fileName.FindAllString(x.scanned.Generated[name], -1) {
			for _, source := range []string{path.Clean(word), path.Join(path.Dir(name), word)} {
				if x.tree.Has(source) {
					made[source] = append(made[source], name)
				}
			}
		}
	}
	return made
}
