package companion

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// otherPin leaves a pin that another component, or nobody, is to move.
func otherPin(o *occurrence) *veto {
	if len(o.owners) == 0 {
		return nil
	}
	pin := o.owners[0]
	if !o.sharesName(o.owners) || pin.TagPrefix != o.Pins[0].TagPrefix || pin.Tag != o.from && slices.Contains(o.images, pin.Upstream) {
		return final(&veto{})
	}
	// What a pin in test data expects may well follow the live one.
	return &veto{cmp.Or(pin.Skip, reason.OtherPin.With(pin.Upstream)), !pin.Skip.Is(reason.TestData) && !pin.Skip.Is(reason.OnTheSide) && !pin.Skip.Is(reason.Generated)}
}

// otherRequirement leaves the version of a role, a provider, a module or a local chart, whatever its name.
// A chart that names no repository may be the one that is pinned.
func otherRequirement(o *occurrence) *veto {
	required := o.required[afterV(o.file, o.Start)]
	if required == nil || required.Skip.Is(reason.UnnamedChart) && o.Pins[0].Kind == manifests.Chart {
		return nil
	}
	return final(o.mentionIfRelated(required.Skip))
}

// longerVersion leaves a version that only starts alike.
func longerVersion(o *occurrence) *veto {
	switch {
	case !o.IsLonger() || o.hasOwnRevision():
		return nil
	case o.IsCore || o.Tail[0] != '-' && o.Tail[0] != '+':
		return final(&veto{})
	}
	return o.mentionIfRelated(reason.LongerVersion)
}

// notLive leaves text that nothing runs.
func notLive(o *occurrence) *veto {
	switch {
	case o.file.Role == naming.Prose:
		return o.mentionIfRelated(reason.Documentation)
	case o.frozen.IsSet():
		return o.mentionIfRelated(o.frozen)
	case o.line.InComment(o.Start):
		return o.mentionIfRelated(reason.Comment)
	case extract.IsProse(o.node()):
		return o.mentionIfRelated(reason.Description)
	}
	return nil
}

// unsafeReference leaves a reference to the image whose new name or digest is in doubt.
func unsafeReference(o *occurrence) *veto {
	if doubt := o.reference().doubt; doubt.IsSet() {
		return final(&veto{why: doubt})
	}
	return nil
}

// otherImage leaves the tag in a reference that is not to the component's image.
func otherImage(o *occurrence) *veto {
	switch ref := o.reference(); {
	case ref.sharesName:
		return &veto{why: reason.OtherImage.With(o.name())}
	case partlyKnownReference(o) != nil:
	case o.partlyKnownName() != "":
		return o.mentionIfRelated(reason.NoEvidence.With(o.name()))
	case strings.Contains(ref.name, "/"),
		ref != (reference{}) && strings.HasSuffix(o.before(), ":") && ref.name == strings.ToLower(ref.name) && !naming.SaysVersion(ref.name):
		return &veto{}
	}
	return nil
}

// libraryVersion leaves a client library that has its server's name and number.
func libraryVersion(o *occurrence) *veto {
	if naming.IsPackageList(o.file.Path) {
		return o.mentionIfRelated(reason.LibraryVersion)
	}
	return nil
}

// nearerPin leaves a file that is closer to a pin of the same name and version
// that stays than to any that moves.
func nearerPin(o *occurrence) *veto {
	staying, shared := nearest(o.stayingPins, o.file.Path)
	if staying == nil || o.movesAny(o.workload(o.node().Object()).pins) {
		return nil
	}
	if _, own := nearest(o.Pins, o.file.Path); shared > own {
		return o.mentionIfRelated(reason.NearerPin.With(staying.File.Path))
	}
	return nil
}

// otherWorkload leaves an object that runs another pin of the same version.
func otherWorkload(o *occurrence) *veto {
	if w := o.workload(o.node().Object()); !o.movesAny(w.pins) && len(w.pinsWith(o.core)) > 0 && !o.refersToWorkload() {
		return &veto{}
	}
	return nil
}

// otherRecord leaves what describes another pin, in that pin's entry of a list.
func otherRecord(o *occurrence) *veto {
	if o.node().Object() != nil {
		return nil
	}
	for entry := o.node(); entry != nil && entry.Parent != nil; entry = entry.Parent {
		if entry.Key != "" {
			continue
		}
		for _, field := range entry.Children {
			if pins := o.pinsEnding(field); field.Is("tag", "image") && len(pins) > 0 && !o.sharesName(pins) && version.FirstNumber(pins[0].Tag) != o.core {
				return o.mentionIfRelated(reason.OtherRecord.With(imagename.Short(pins[0].Upstream)))
			}
		}
	}
	return nil
}

// otherAppLabel leaves the version label of another app. One that is not dotted,
// as "version: v1", names a subset of traffic.
func otherAppLabel(o *occurrence) *veto {
	if o.isVersionLabel() && (!o.isDotted() || !o.isOwnApp(o.node().Object())) {
		return o.mentionIfRelated(reason.OtherApp)
	}
	return nil
}

// otherURL leaves a URL whose path does not name the component.
func otherURL(o *occurrence) *veto {
	if o.url() != "" && o.isInOtherDownload() {
		return &veto{}
	}
	if o.url() != "" && !o.isOwnURL() {
		return o.mentionIfRelated(reason.OtherURL.With(o.name()))
	}
	return nil
}

// otherName leaves NAME-VERSION where it names a file, a chart, a machine or a release line.
func otherName(o *occurrence) *veto {
	switch owner := naming.Owner(o.namePrefix()); {
	case !o.isVersionedName() || o.url() != "" || chartLabel(o) != nil:
	case manifestFileTail.MatchString(o.Tail):
		return o.mentionIfRelated(reason.FileName)
	case o.node().Is("chart", "helm.sh/chart"):
		return o.mentionIfRelated(reason.ChartVersion)
	case naming.IsOperatingSystem(owner) && o.isCalled(owner) && !o.refersToWorkload():
		return o.mentionIfRelated(reason.MachineName)
	case o.isOwnName() && o.isNamedForLine():
		return o.mentionIfRelated(reason.NamedForLine)
	}
	return nil
}

// chartField leaves the top of a Chart.yaml, apart from the component's appVersion.
func chartField(o *occurrence) *veto {
	if o.isChartField() && !o.isOwnAppVersion() {
		return o.mentionIfRelated(reason.ChartField.With(o.node().Key))
	}
	return nil
}

// packageVersion leaves the version at the top of a package.json and the like,
// unless the component's image stands beside it or its name in it.
func packageVersion(o *occurrence) *veto {
	field := o.node()
	if o.file.Role == naming.Manifest && field.Is("version") && field.Parent.Parent == nil && field.Parent.Get("name") != nil &&
		!o.isBesideImage() && !o.isOwnURL() && !o.isOwnName() {
		return o.mentionIfRelated(reason.PackageVersion)
	}
	return nil
}

var rowOfSums = regexp.MustCompile(`(?i)^\s*(?:sha\d+\s+)?[0-9a-f]{64,128}\s+\*?\S*$`)

// checksumRow leaves the file's name in a list of sums: the sum is the old file's.
func checksumRow(o *occurrence) *veto {
	if rowOfSums.MatchString(o.before()) {
		return &veto{isFinal: true}
	}
	return nil
}
