package finish

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/role"
)

// NameGenerated says which generated files the move leaves behind: those that still state the
// old version, and those whose header names a file that is edited.
func (j *Job) NameGenerated() {
	edited := j.editedFiles()
	for _, name := range edited {
		if _, hasHeader := j.scanned.Generated[name]; hasHeader || j.scanned.RoleOf(name).Role == claim.Generated {
			j.Notes = append(j.Notes, name+" is generated, and only its versions were changed: generate it again"+j.withGenerator(name, j.noticeOf(name))+" to be sure.")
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
		if j.isGenerated(name) || found == claim.Record && !role.IsChartIndex(other.File) || role.IsGenerated(other.File) {
			j.leaveGenerated(name, "it still has "+j.from())
		}
	}
	j.nameStaleBlocks()
}

// generatedPage is the notice at the top of a page of documentation, which no scan reads.
var generatedPage = regexp.MustCompile(`(?i)\A(?:---\r?\n(?:.*\n){0,12}?---)?\s*<!--\s*((?:this (?:file|page|document) (?:is|was|has been) )?(?:code |auto-?|automatically )?generated\b[^>]*)-->`)

// noticeOf returns what a file says of its generator, if anything.
func (x *Index) noticeOf(name string) string {
	if file := x.file(name); file != nil && file.Role == naming.Prose {
		return generatedPage.FindString(strings.TrimPrefix(file.Text, "\ufeff"))
	}
	return x.scanned.Generated[name]
}

func (x *Index) isGenerated(name string) bool {
	return x.scanned.RoleOf(name).Role == claim.Generated || naming.RoleOf(name) == naming.Prose && x.noticeOf(name) != ""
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
