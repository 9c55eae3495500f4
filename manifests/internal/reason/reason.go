// Package reason has every cause for which a line is edited or mentioned, or a pin
// is skipped or unresolved. Code compares the values, and only package manifests
// turns them into text.
package reason

import (
	"fmt"
	"strings"
)

// Reason is a cause with its details. The zero value is no reason.
type Reason struct {
	// cause is a pointer so that it is told by its identity, not by its words.
	cause   *cause
	details [2]string
}

type cause struct{ format, remedy string }

func define(format string) Reason { return overruledBy("", format) }

func overruledBy(remedy, format string) Reason { return Reason{cause: &cause{format, remedy}} }

// The ways to overrule a verdict.
const (
	ToIgnore     = "add the comment # bumper: ignore"
	toName       = "name its upstream in a comment, as in # bumper: release=OWNER/NAME, or under pins in .bumper.yaml"
	toFollow     = "list its file under follow in .bumper.yaml"
	toFollowName = "list its name under follow in .bumper.yaml"
	toWrite      = "write the version that you want to have bumped"
)

// Remedy says how to overrule a verdict that has this reason, if there is a way.
func (r Reason) Remedy() string {
	if !r.IsSet() {
		return ""
	}
	return r.cause.remedy
}

// IsOfOwnership tells whether the reason is only about whose a version is, and not about whether it can be bumped.
func (r Reason) IsOfOwnership() bool { return r.Remedy() == toFollow || r.Remedy() == toFollowName }

// With returns r with the details that its wording takes.
func (r Reason) With(details ...string) Reason {
	copy(r.details[:], details)
	return r
}

// Is tells whether both have the same cause, whatever their details.
func (r Reason) Is(other Reason) bool { return r.cause == other.cause }

// IsSet tells whether there is a reason.
func (r Reason) IsSet() bool { return r.cause != nil }

func (r Reason) String() string {
	if !r.IsSet() {
		return ""
	}
	return fmt.Sprintf(r.cause.format, []any{r.details[0], r.details[1]}[:strings.Count(r.cause.format, "%")]...)
}

// Cause words the reason without its details.
func (r Reason) Cause() string {
	return strings.ReplaceAll(r.With("…", "…").String(), `"…"`, "…")
}

// Why a pin is skipped. Some of these also keep a companion from being edited.
var (
	Ignored          = overruledBy("remove the comment", "ignored by a comment")
	OwnedByFlux      = overruledBy("remove the $imagepolicy comment", "Flux image automation writes it")
	TestData         = overruledBy(toFollow, "test data")
	ReleaseCopy      = overruledBy(toFollow, "a copy of release %s")
	ChartCopy        = overruledBy(toFollow, "a copy of the published chart %s")
	Overridden       = overruledBy("bump the override, or remove it", "overridden by %s")
	OpenRange        = overruledBy(toWrite, "a range with alternatives, a pre-release or no number, which bumper does not raise")
	ComposeBuild     = overruledBy(toFollow, "compose builds it")
	FollowsBranch    = overruledBy("remove branch from its entry", "follows a branch")
	OnTheSide        = overruledBy(toFollow, "in a test, an example or documentation")
	Generated        = overruledBy(toFollow, "in a generated file, going by %s")
	Copied           = overruledBy(toFollow, "in a copy of another project, going by %s")
	PackagedChart    = overruledBy(toFollow, "in a copy of a published chart, going by its Chart.yaml")
	Retired          = overruledBy(toFollow, "kept as it was, going by the folder %s")
	NamedForRelease  = overruledBy(toFollow, "in a file or a folder that is named for the release %s")
	PartOf           = overruledBy(toFollow, "it has moved with the releases of %s and never by itself, as in %q")
	NoRelease        = overruledBy(toWrite, "a version of zeros, which a build replaces")
	OlderLine        = overruledBy(toFollow, "kept for the release line %s, beside a file for a newer one")
	OlderRow         = overruledBy(toFollow, "the row of the release line %s, in a table with four newer ones")
	PlainKey         = overruledBy(toFollow, "its key does not say that it is a version, and it was never bumped by itself")
	RequiredByModule = overruledBy(toName, "the version of a library that go.mod requires")
	EarlierVersion   = overruledBy(toFollow, "old on purpose, going by the word %q")
	HeldByComment    = overruledBy(toFollow, "held on purpose, going by its comment: %q")
	OwnImage         = overruledBy(toFollowName, "an image that this repository builds")
	Encrypted        = overruledBy("move the version to a file that is not encrypted", "in an encrypted file, which an edit would ruin")
	Galaxy           = overruledBy(toName, "a role or a collection of Ansible Galaxy, which bumper does not follow")
	LocalChart       = overruledBy("set raiseChartVersion in .bumper.yaml", "the version of a chart in this repository")
	UnnamedChart     = overruledBy("name it in a comment, as in # bumper: chart=URL/NAME", "a chart whose repository is not written")
	InTable          = overruledBy(toFollow, "one of several in a table of versions")
	ReleaseLine      = overruledBy(toWrite, "a release line, and no version")
	OwnVersion       = overruledBy(toFollow, "the project's own version")
	GeneratedInstall = overruledBy(toFollow, "one image of a generated install: run %s to upgrade all of it")
	Bound            = overruledBy(toName, "a limit or an earlier version, going by the word %q")
	Specification    = overruledBy(toName, "the version of a format or a protocol, going by its name")
	Metadata         = overruledBy(toName, "it stands below the key %q, and describes something else")
	Provider         = overruledBy(toName, "a Terraform provider, which bumper does not follow")
	PrivateModule    = overruledBy(toName, "a Terraform module of a private registry")
)

// Why a pin is proposed in spite of a doubt.
var (
	Followed       = define("it is listed under follow in .bumper.yaml")
	NamedByUser    = define("it is named for bumper by hand")
	StatedInSource = define("it is generated from the version at %s, which moves with it")
	KeptUp         = define("the maintainers bumped it from %s, in %q")
)

// Why a version is no pin of its own.
var (
	Follows             = overruledBy(toName, "it states the version of %s")
	NoUpstream          = overruledBy(toName, "nothing names its upstream")
	ManyUpstreams       = overruledBy(toName, "its name fits %s")
	UnconfirmedUpstream = overruledBy(toName, "its name fits %s, but that was not confirmed in this run")
)

// Why a claim loses to another.
var (
	ReadBy         = define("the extractor %s reads this value more surely")
	SurerClaim     = define("the version is that of %s, as the extractor %s found")
	StartOfName    = define("its name is only the start of %s")
	PinnedInValues = define("the template only puts together what the chart's values pin")
	OnlyNumbers    = define("its key says neither that it is a version nor whose")
	NoPatch        = define("no kustomization lists its file as a patch")
	PinnedInCopy   = define("the copy has a pin of its own at this version")
)

// Why a pin is unresolved.
var (
	UnknownName           = overruledBy(toName, "the name depends on %s, which has no value here")
	UnknownTag            = overruledBy(toName, "the tag comes from %s, which has no value here")
	InvalidTag            = define("%q is not a valid tag")
	InvalidDigest         = define("%q is not a SHA-256 digest")
	InvalidCommentName    = define("the comment does not give an image's name; write it without a tag, in lower case")
	CommentWithoutVersion = define("no version stands on the line that the comment speaks of")
	InvalidUpstream       = define("upstream.registry is not an image's name")
	NoAppVersion          = define("no tag is set, and the chart has no appVersion for it")
	TagFromChart          = define("no tag is set, so the chart picks one")
	NameFromChart         = define("the chart supplies the image's name; state it in a comment, # bumper: image=NAME")
	NoBase                = define("it patches a HelmRelease that is not in this repository")
	RepositoryAlias       = define("the repository is an alias that only Helm's own settings know; write its URL")
	RepositoryTemplate    = define("the chart's address is a template")
	RepositoryScheme      = define("only OCI and HTTP chart repositories can be read")
	NoHelmRepository      = define("the HelmRepository %s is not in this repository")
	ManyHelmRepositories  = define("several HelmRepositories are named %s")
)

// Why a line is edited.
var (
	PinnedVersion    = define("the pinned version")
	RaisedRange      = define("the range %s, raised to %s")
	GuessedVersion   = define("%s, taken by its name for the version of %s")
	PinnedDigest     = define("the pinned digest")
	AddedDigest      = define("the pinned version, now with its digest")
	Renamed          = define("the image's new home")
	SetBy            = define("%s, set by %s")
	RaisedChart      = define("the chart's version rises with its content")
	Included         = define("included by .bumper.yaml")
	Listed           = define("listed for %s in %s")
	SameRelease      = define("the same release of %s")
	FollowsOverride  = define("kept in step with the kustomize override")
	ImageReference   = define("a reference to the image")
	PartlyKnownImage = define("the same tag, of an image that is named for %s")
	ChartLabel       = define("the chart's label in a test's expected output")
	WorkloadLabel    = define("the workload's version label")
	AppLabel         = define("the version label of the same app")
	FollowsLabel     = define("it selects by a label that changes")
	ReleaseURL       = define("a URL of the same release")
	GoModule         = define("the same release, as a Go module")
	ObjectName       = define("the object's name has the version")
	ObjectReference  = define("refers to %s by its versioned name")
	VersionedName    = define("a name made of %s and its version")
	AppVersion       = define("the appVersion of its chart")
	BesideImage      = define("the version field beside the image")
	UsedAsTag        = define("%s is used as the image's tag")
	NamedVariable    = define("%s is named for %s")
	NamedBlock       = define("the version given for %s")
	NamedRecord      = define("the version of the entry %s")
	TagNearImage     = define("the tag for the image on a line next to it")
	MovedBefore      = define("it moved with the pin in %s")
	Respelled        = define("the new release's tag is spelled %s")
	LockedVersion    = define("the locked version")
	LockDigest       = define("the digest of the chart's dependencies")
	LocalDependency  = define("it depends on the chart in %s")
	Derived          = define("%s")
	SumMarker        = define("the version that the checksum is of")
	NewRow           = define("a row for the new version: %s")
	CommitOf         = define("the commit of the tag %s")
	CopiedFrom       = define("the source of this copy")
	Merged           = define("upstream's change, from %s")
	BuildTag         = define("the same tag, with its date or hash")
	TagInScript      = define("the tag in a script named for %s")
)

// Why a line is only mentioned.
var (
	NoEvidence        = define("may or may not follow %s")
	Checksum          = define("a checksum that may have to change with the version")
	ListedUnsafe      = define("listed for %s in %s, but not safe to change")
	OtherEntry        = define("belongs to the entry %s in %s")
	OtherPin          = define("pinned apart, as %s")
	OtherImage        = define("another image or tag of the name %s")
	OtherApp          = define("the version label of another app")
	OtherURL          = define("a URL that does not name %s")
	OtherRecord       = define("it describes %s")
	LeftBehind        = define("it stayed when %s moved the pin, and took the version later")
	NearerPin         = define("closer to the pin in %s, which stays")
	Contested         = define("another component has a claim to it too")
	LongerVersion     = define("part of a longer version")
	Documentation     = define("documentation")
	Comment           = define("a comment")
	Description       = define("a description")
	UnknownDigest     = define("a digest follows, and the new one is not known")
	MayNeedRename     = define("may need the new home %s too")
	FileName          = define("the name of a file, which is not renamed")
	MachineName       = define("a machine or a runner may have that name too")
	ChartVersion      = define("the version of a chart")
	ChartField        = define("the chart's %s")
	PackageVersion    = define("the package's own version")
	LibraryVersion    = overruledBy(toName, "the version of a language's package")
	InvalidName       = define("Kubernetes would refuse the new name or label")
	ImmutableSelector = define("an apps/v1 selector cannot change")
	ImmutableField    = define("a StatefulSet's %s cannot change")
	TiedBySelector    = define("a selector ties it to %s, which stays")
)

// Why a line stays, though it once moved with the pin.
var (
	MovedButStays = define("it moved with the pin in %s, but is %s")
	LowerBound    = define("a lower bound")
	OtherSoftware = define("the version of other software")
	NamedForLine  = define("a name with a release line in it")
	SharedWithPin = define("as close to the pin in %s, which stays")
)

// Why the further versions in a URL are edited, or all are left.
var (
	RestOfURL      = define("the same version, in a URL that changes")
	PartOfURLStays = define("another version in this URL stays")
)
