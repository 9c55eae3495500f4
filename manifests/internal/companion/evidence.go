package companion

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// imageReference finds name:tag where the scan does not look: in scripts and code.
func imageReference(o *occurrence) *edit {
	ref := o.reference()
	if ref.image == "" || ref.doubt.IsSet() {
		return nil
	}
	e := &edit{why: reason.ImageReference, isTag: true, movesDigest: ref.digest != ""}
	if newName := o.Renames[ref.image]; newName != "" {
		e.with = append(e.with, Finding{File: o.file, Offset: ref.offset, Old: ref.written, New: newName, Sure: true, Reason: e.why})
	}
	if e.movesDigest {
		e.with = append(e.with, Finding{File: o.file, Offset: o.End + 1, Old: ref.digest, New: o.Digests[ref.image], Sure: true, Reason: e.why})
	}
	return e
}

// partlyKnownReference finds the tag of an image whose name has a variable in it, and otherwise names the component.
func partlyKnownReference(o *occurrence) *edit {
	if name := o.partlyKnownName(); name != "" && o.isNamedIn(name) && o.isDistinct() && o.written() == o.from && o.Tail == "" {
		return &edit{why: reason.PartlyKnownImage.With(o.name()), isTag: true}
	}
	return nil
}

// chartLabel finds the label that Helm gives a chart's objects, in a test's expected output. A
// deployed file is not relabelled: its content is still the old chart's.
func chartLabel(o *occurrence) *edit {
	isOfChart := func(pin *claim.Claim) bool {
		return pin.Kind == manifests.Chart && path.Base(pin.Upstream) == o.namePrefix()
	}
	if o.node().Is("chart", "helm.sh/chart") && o.isVersionedName() && slices.ContainsFunc(o.Pins, isOfChart) && o.isExpectedOutput() {
		return &edit{why: reason.ChartLabel}
	}
	return nil
}

func (f *searchedFile) isExpectedOutput() bool {
	return f.roleOf(f.file.Path).Role == claim.Generated && f.tree.IsOnTheSide(f.file.Path)
}

// versionLabel finds the version labels of a pin's workload, and of the other
// objects of the same app.
func versionLabel(o *occurrence) *edit {
	switch {
	case !o.isVersionLabel() || !o.isOwnApp(o.node().Object()):
		return nil
	case o.isMainIn(o.workload(o.node().Object())):
		return &edit{why: reason.WorkloadLabel, isTag: true}
	}
	return &edit{why: reason.AppLabel, isTag: true}
}

// releaseURL finds the version in a URL whose path names the component.
func releaseURL(o *occurrence) *edit {
	if o.isOwnURL() {
		return &edit{why: reason.ReleaseURL}
	}
	return nil
}

var moduleBefore = regexp.MustCompile(`[\w./-]+@$`)

// goModule finds a release as go install takes it. Another major version has another path, and is left to a person.
func goModule(o *occurrence) *edit {
	module := strings.TrimSuffix(moduleBefore.FindString(o.before()), "@")
	isReleaseOfPin := func(pin *claim.Claim) bool {
		return pin.Kind == manifests.Release && strings.HasPrefix(module+"/", pin.Upstream+"/")
	}
	oldMajor, _, _ := strings.Cut(o.core, ".")
	newMajor, _, _ := strings.Cut(version.FirstNumber(o.To), ".")
	if o.Tail == "" && o.isDotted() && oldMajor == newMajor && slices.ContainsFunc(o.Pins, isReleaseOfPin) {
		return &edit{why: reason.GoModule}
	}
	return nil
}

// versionedName finds the objects and archives that have the version in their
// name, and whatever refers to them.
func versionedName(o *occurrence) *edit {
	switch {
	case !o.isOwnName():
		return nil
	case !o.refersToWorkload():
		return &edit{why: reason.VersionedName.With(o.namePrefix())}
	case o.node().Is("name") && o.node().Parent.Is("metadata"):
		return &edit{why: reason.ObjectName, isTag: true}
	}
	return &edit{why: reason.ObjectReference.With(o.namePrefix()), isTag: true}
}

// appVersion finds that of the chart that deploys the component.
func appVersion(o *occurrence) *edit {
	if o.isChartField() && o.isOwnAppVersion() {
		return &edit{why: reason.AppVersion, isTag: true}
	}
	return nil
}

// besideImage finds a custom resource's version field next to its image.
func besideImage(o *occurrence) *edit {
	if o.isBesideImage() {
		return &edit{why: reason.BesideImage, isTag: true}
	}
	return nil
}

// usedAsTag finds a variable that its file puts after the image's name.
func usedAsTag(o *occurrence) *edit {
	variable := o.variable()
	if o.Tail != "" || variable == "" || o.isCompared() || !o.isDotted() {
		return nil
	}
	// The script that builds an image changes before a pin of it can.
	uses := o.tagUses()[variable]
	if len(uses) == 0 || slices.ContainsFunc(uses, func(use tagUse) bool { return use.builds }) {
		return nil
	}
	// Several blocks may each have a "version", so only the nearest use counts.
	use := slices.MinFunc(uses, func(a, b tagUse) int { return o.distanceTo(a.line) - o.distanceTo(b.line) })
	if use.prefix+o.written() != o.from || !o.isImage(use.image) || use.isField && o.distanceTo(use.line) > maxRecordLines {
		return nil
	}
	return &edit{why: reason.UsedAsTag.With(variable), isTag: true}
}

// namedVariable finds a variable, constant, flag or key that is named for the
// component, by itself or by the block that it stands in.
func namedVariable(o *occurrence) *edit {
	if o.Tail != "" || o.isCompared() {
		return nil
	}
	owner, identifiers := o.identifiers()
	if !o.isCalled(naming.Owner(owner)) || !slices.ContainsFunc(identifiers, naming.SaysVersion) || !o.isDotted() && !naming.SaysVersion(owner) {
		return nil
	}
	why := reason.NamedBlock.With(owner)
	if naming.SaysVersion(owner) {
		why = reason.NamedVariable.With(owner, o.name())
	}
	if slices.ContainsFunc(naming.Words(identifiers[0]), func(w string) bool { return w == "tag" || w == "image" }) {
		return &edit{why: why, isTag: true}
	}
	return &edit{why: why}
}

// namedRecord finds the version field of a record whose name field is the
// component's, or that of the folder with its manifests, as in a list of addons.
func namedRecord(o *occurrence) *edit {
	if !o.isDotted() || o.Tail != "" && !o.hasOwnRevision() || o.isCompared() {
		return nil
	}
	name := o.recordName()
	isFolder := func(pin *claim.Claim) bool { return path.Base(path.Dir(pin.File.Path)) == name }
	if name != "" && (o.isCalled(naming.Owner(name)) || slices.ContainsFunc(o.Pins, isFolder)) {
		return &edit{why: reason.NamedRecord.With(name)}
	}
	return nil
}

// listedTag finds the one item of a list whose key is an image of the component's name, as skopeo sync has them.
func listedTag(o *occurrence) *edit {
	item := o.node()
	if !o.isWholeValue() || item.Key != "" || len(item.Parent.Children) > 1 || !o.isDistinct() || !strings.Contains(item.Parent.Key, "/") {
		return nil
	}
	if o.isCalled(naming.Owner(imagename.Short(item.Parent.Key))) {
		return &edit{why: reason.NamedBlock.With(item.Parent.Key)}
	}
	return nil
}

var untaggedImage = regexp.MustCompile(`([\w.-]+(?:/[\w.-]+)+)["',;]*\s*$`)

// tagVariable finds a variable that holds a tag without saying whose: the line
// next to it has the image, or the script is named for the component.
func tagVariable(o *occurrence) *edit {
	variable := o.variable()
	if o.Tail != "" || o.written() != o.from || !slices.Contains(naming.Words(variable), "tag") {
		return nil
	}
	for _, step := range []int{-1, 1, -2, 2} {
		line := o.file.Line(o.line.Number + step)
		if match := untaggedImage.FindStringSubmatch(clipped(line)); match != nil {
			if strings.Contains(naming.Squash(line.Text), naming.Owner(variable)) && o.isImage(match[1]) {
				return &edit{why: reason.TagNearImage, isTag: true}
			}
			break
		}
	}
	if naming.Owner(variable) == "" && o.isDistinct() && o.file.Role == naming.Code && slices.ContainsFunc(naming.Words(path.Base(o.file.Path)), o.isCalled) {
		return &edit{why: reason.TagInScript.With(o.name()), isTag: true}
	}
	return nil
}

// buildTag finds a whole tag that has a date or a hash in it, which nothing else has by chance.
func buildTag(o *occurrence) *edit {
	if o.Tail == "" && o.written() == o.from && imagename.IsBuildTag(o.from) && !o.isCompared() {
		return &edit{why: reason.BuildTag, isTag: true}
	}
	return nil
}
