package finish

import (
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/role"
)

// NameGenerated says which generated files the move leaves behind: those that still state the
// old version, and those whose header names a file that is edited.
func (j *Job) NameGenerated() {
	edited := j.editedFiles()
	for _, name := range edited {
		if _, isGenerated := j.scanned.Generated[name]; isGenerated {
			j.Notes = append(j.Notes, name+" is generated, and only its versions were changed: run its generator to be sure.")
		}
		for _, made := range j.madeFrom()[name] {
			if !slices.Contains(edited, made) {
				j.leave(made, 0, "Generate this file again: it is made from %s.", name)
			}
		}
	}
	for _, other := range j.Others {
		name := other.File.Path
		isSaid := slices.ContainsFunc(j.Tasks, func(t manifests.Task) bool { return t.File == name })
		if other.Reason.IsSet() && !isSaid && !slices.Contains(edited, name) && role.IsGenerated(other.File) {
			j.leave(name, 0, "Generate this file again: it still has %s.", j.from())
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
