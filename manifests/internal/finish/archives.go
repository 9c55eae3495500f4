package finish

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// FollowArchives replaces each committed archive of a dependency that moves, if it is the published one.
func (j *Job) FollowArchives(ctx context.Context, files fs.FS) error {
	for _, name := range j.editedFiles() {
		if LockOf(name) == "" || j.file(name) == nil {
			continue
		}
		charts, replaced := path.Join(path.Dir(name), "charts"), map[string]bool{}
		for _, d := range j.movedIn(j.file(name)) {
			if unpacked := path.Join(charts, d.name, "Chart.yaml"); j.tree.Has(unpacked) && j.tree.Frozen(unpacked).IsSet() {
				j.leave(unpacked, 0, "Replace this unpacked copy with %s %s.", d.name, d.to)
			}
			for _, from := range []string{version.Bare(d.from), "v" + version.Bare(d.from)} {
				archive := path.Join(charts, d.name+"-"+from+".tgz")
				if !j.tree.Has(archive) || replaced[archive] {
					continue
				}
				replaced[archive] = true
				if err := j.replaceArchive(ctx, files, j.file(name), archive, d); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// archivedVersion returns the version of a dependency's committed archive, which a range does not tell, or "".
func (j *Job) archivedVersion(chart *source.File, name string) string {
	for _, archive := range j.tree.Entries(path.Join(path.Dir(chart.Path), "charts")) {
		if number, isNamed := strings.CutPrefix(strings.TrimSuffix(archive, ".tgz"), name+"-"); isNamed && claim.IsPlainVersion(number) {
			return number
		}
	}
	return ""
}

func (j *Job) replaceArchive(ctx context.Context, files fs.FS, chart *source.File, archive string, d moved) error {
	leave := func(why string) {
		j.leave(archive, 0, "Run helm dependency build in %s: %s.", path.Dir(chart.Path), why)
	}
	committed, err := fs.ReadFile(files, archive)
	switch {
	case err != nil:
		return err
	case strings.HasPrefix(d.repository, "file://"):
		leave("this archive is of a local chart")
		return nil
	case j.Upstream == nil:
		leave("this run downloads nothing")
		return nil
	}
	// Charts in lockstep move in one job.
	own := slices.IndexFunc(j.Pins, func(pin *claim.Claim) bool { return path.Base(pin.Upstream) == d.name })
	upstream := j.Pins[max(own, 0)].Upstream
	old, oldErr := j.Upstream.Chart(ctx, upstream, d.from)
	changed, err := j.Upstream.Chart(ctx, upstream, d.to)
	if err := cmp.Or(oldErr, err); err != nil {
		leave("the chart cannot be downloaded, or what was sent is no chart")
		return unlessAbsent(err)
	}
	if !bytes.Equal(old, committed) {
		leave("this archive is not the published one")
		return nil
	}
	added := path.Join(path.Dir(archive), d.name+"-"+version.SpelledAs(strings.TrimPrefix(path.Base(archive), d.name+"-"), d.to)+".tgz")
	switch present, err := fs.ReadFile(files, added); {
	case errors.Is(err, fs.ErrNotExist):
		j.Files = append(j.Files, manifests.File{Path: added, New: changed})
	case err != nil:
		return err
	case !bytes.Equal(present, changed) && !NeedsArchive(chart.Text, added):
		leave(path.Base(added) + " is there already, and is not the published one")
		return nil
	}
	if !NeedsArchive(j.edited(chart), archive) {
		j.Files = append(j.Files, manifests.File{Path: archive, Old: committed, Removed: true})
	}
	return nil
}

// NeedsArchive tells whether one of a chart's dependencies, such as another alias, accepts an archive's version.
func NeedsArchive(chart, archive string) bool {
	var required dependencies
	if yaml.Unmarshal([]byte(chart), &required) != nil {
		return false
	}
	return slices.ContainsFunc(required.Dependencies, func(d dependency) bool {
		number, isNamed := strings.CutPrefix(strings.TrimSuffix(path.Base(archive), ".tgz"), d.Name+"-")
		packed, versionErr := semver.NewVersion(number)
		accepted, rangeErr := semver.NewConstraint(d.Version)
		return isNamed && cmp.Or(versionErr, rangeErr) == nil && accepted.Check(packed)
	})
}
