// Package config reads .bumper.yaml, and holds the built-in rules in the same form.
//
// The doc tags are the source of the JSON Schema and of the reference in the manual.
package config

import (
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
)

// FileName is the configuration's path from the root of a repository.
const FileName = ".bumper.yaml"

// Config is one repository's configuration.
type Config struct {
	Version           int         `yaml:"version" doc:"The version of this file's format. Only 1 exists."`
	Extends           List        `yaml:"extends" doc:"Files whose keys this one overrides, in order: PATH, OWNER/NAME:PATH or OWNER/NAME@REF:PATH."`
	Kubernetes        MinorNumber `yaml:"kubernetes" doc:"The cluster's version, such as 1.30. What follows Kubernetes goes to this line. The default is the one that the tree pins."`
	Policy            `yaml:",inline"`
	Moves             bool         `yaml:"moves" doc:"Move stranded images to their new home, as --moves does."`
	RaiseChartVersion Switch       `yaml:"raiseChartVersion" doc:"Raise a local chart's own version along with its pins. The default follows chart-testing and earlier bumps."`
	Exclude           Globs        `yaml:"exclude" doc:"Paths that are neither scanned nor edited."`
	Follow            Globs        `yaml:"follow" doc:"Paths and upstreams whose pins are proposed although they seem to be a copy, generated, an example or the project's own."`
	Pins              []Pin        `yaml:"pins" doc:"Versions that bumper does not find by itself, or takes for another project's."`
	Components        []Component  `yaml:"components" doc:"Rules for some components. Later entries override earlier ones and the built-in rules, key by key."`
	Holds             []Hold       `yaml:"holds" doc:"Versions that are not to be proposed. Rollback adds entries here."`
	PullRequests      PullRequests `yaml:"pullRequests" doc:"The text, people and pace of pull requests."`

	// origins has the file and line that last set each top-level key, if there are several files.
	origins map[string]string
}

// Policy is what can be set both for all components and for some.
type Policy struct {
	Level      version.Level `yaml:"level" doc:"The largest step that is proposed. The default is minor."`
	Constraint Constraint    `yaml:"constraint" doc:"A semver range, such as <3.6, that a new tag's numbers must satisfy."`
	TagPattern Pattern       `yaml:"tagPattern" doc:"A regular expression that a new tag must match."`
	Ignore     bool          `yaml:"ignore" doc:"List the component, but never look it up or propose it."`
	MinAge     Age           `yaml:"minAge" doc:"How old a tag must be, such as 12h, 3d or 2w. The default is 3d."`
	PinDigests bool          `yaml:"pinDigests" doc:"Add the digest to references that have none."`
	Platforms  List          `yaml:"platforms" doc:"The platforms, such as linux/arm64, that a new tag may not drop. The default is linux/amd64, linux/arm64 and those that the repository's files name."`
	Group      string        `yaml:"group" doc:"Components of one group share a pull request."`
}

// Component gives a Rule to the components that it matches.
type Component struct {
	Match    Globs          `yaml:"match" required:"true" doc:"Short names or full image names. * stays within one path segment, and ** crosses them."`
	Kind     manifests.Kind `yaml:"kind" enum:"image,chart,release,action" doc:"Match only this kind of pin."`
	Versions Constraint     `yaml:"versions" doc:"Match only pins whose present version is in this range."`
	Rule     `yaml:",inline"`

	// given has the keys that the file spells out, so that false and "" override too.
	given map[string]bool
	file  string
	line  int
}

// Rule is all that is configured or known about one component.
type Rule struct {
	Name              string `yaml:"name" doc:"The component's short name."`
	Aliases           List   `yaml:"aliases" doc:"Other names that commands accept for it."`
	Lockstep          bool   `yaml:"lockstep" doc:"The matched images move together. False also keeps matching release histories from joining them."`
	Policy            `yaml:",inline"`
	Step              version.Level    `yaml:"step" enum:"minor,major" doc:"Upgrade one minor, or one major, at a time, and take the smaller steps first."`
	Stops             Pattern          `yaml:"stops" doc:"With step: a regular expression for the release lines, such as 17.5, that cannot be skipped. The default is all."`
	MajorParts        int              `yaml:"majorParts" doc:"How many leading numbers name a major release: 2 makes 10.6 to 10.11 a major step."`
	IsKubernetes      bool             `yaml:"isKubernetes" doc:"With followsKubernetes: its version is the cluster's own."`
	FollowsKubernetes bool             `yaml:"followsKubernetes" doc:"The minor version must match the cluster's."`
	KubernetesLines   Lineup           `yaml:"kubernetesLines" doc:"The component's line for each Kubernetes version where the two are numbered differently. At 0.x the default is 0.30 for 1.30."`
	Supports          []Support        `yaml:"supports" doc:"The versions of other components that it works with. Neither side leaves them."`
	Library           List             `yaml:"library" doc:"Names of the library, in a language's own manifest, that the image goes no further than."`
	Independent       bool             `yaml:"independent" doc:"Neither a line of the tree, nor a library, nor an entry of supports holds it back."`
	Caution           string           `yaml:"caution" doc:"A warning for whoever reviews an upgrade or makes a downgrade."`
	CautionLevel      version.Level    `yaml:"cautionLevel" doc:"The smallest step, up or down, that the caution is about."`
	MovedTo           string           `yaml:"movedTo" doc:"The new home of an image or, with kind: chart, of a chart. A final * stands for the name below the fixed folders of the match."`
	ArchivedAt        string           `yaml:"archivedAt" doc:"Where the image's removed tags are kept. A final * stands for its last name."`
	ReleaseNotes      ReleaseNotes     `yaml:"releaseNotes" doc:"Where the release notes are."`
	Include           []Lines          `yaml:"include" doc:"Further lines that state the component's version."`
	Exclude           []Lines          `yaml:"exclude" doc:"Lines that are never edited for this component."`
	Split             map[string]Globs `yaml:"split" doc:"Paths by the name of a part, such as staging. Each part moves by itself."`
	Promote           Promote          `yaml:"promote" doc:"With split: later parts take only what the part before them has had."`
	Schedule          Schedule         `yaml:"schedule" doc:"When its pull requests are opened and get newer versions, such as 0 6 * * mon."`
	AutoMerge         AutoMerge        `yaml:"autoMerge" enum:"none,digest,patch,minor,major" doc:"In place of pullRequests.autoMerge."`
	Labels            List             `yaml:"labels" doc:"Further labels for the component's pull requests."`
	Reviewers         List             `yaml:"reviewers" doc:"Further reviewers for the component's pull requests."`
	Source            string           `yaml:"source" doc:"Where the rule's facts come from."`

	// Set identifies the entry that sets Lockstep, and is 0 when none does.
	// Images that have Lockstep and the same Set ship together.
	Set int `yaml:"-"`
}

// Promote orders the parts of a split component.
type Promote struct {
	Order List `yaml:"order" required:"true" doc:"Names of parts, such as [staging, production]."`
	After Age  `yaml:"after" doc:"How long the earlier part must have had a version. The default is 0."`
}

// ReleaseNotes names the releases that describe a component.
type ReleaseNotes struct {
	Repository string `yaml:"repository" doc:"The GitHub repository as OWNER/NAME, or the GitLab project as HOST/GROUP/NAME."`
	TagPrefix  string `yaml:"tagPrefix" doc:"What the releases' tags have before the version, such as cluster-autoscaler-."`
}

// Lines selects lines of files. Either field may be empty, and then selects all.
type Lines struct {
	Paths   Globs   `yaml:"paths" doc:"The files. The default is all."`
	Pattern Pattern `yaml:"pattern" doc:"A regular expression for the lines. The default is all."`
}

// Hold keeps versions of a component from being proposed.
type Hold struct {
	Component string `yaml:"component" required:"true" doc:"A short name, a full image name, or a glob of either."`
	Tag       string `yaml:"tag" doc:"The bad tag. It is held with the lower tags of the same level; later tags may come. The default holds all."`
	Reason    string `yaml:"reason" doc:"Why, for those who read the output."`
	Until     Date   `yaml:"until" doc:"The day, such as 2027-01-31, at whose start (UTC) the hold ends."`

	// File is the extended file that has the hold, and empty for the repository's own.
	File string `yaml:"-"`
}

// PullRequests configures what `bumper pr` opens.
type PullRequests struct {
	Template      string        `yaml:"template" enum:"default,kubernetes" doc:"The built-in templates to start from. The default follows the repository's own pull request template."`
	Title         string        `yaml:"title" doc:"A Go template for the title. The default has the form of the repository's own bumps."`
	CommitMessage string        `yaml:"commitMessage" doc:"A Go template for the commit message."`
	Body          string        `yaml:"body" doc:"A Go template for the body."`
	BodyFile      string        `yaml:"bodyFile" doc:"A file of the repository that holds the body's template."`
	Labels        List          `yaml:"labels" doc:"Labels for every pull request. Each may be a Go template."`
	Reviewers     List          `yaml:"reviewers" doc:"Reviewers for every pull request, beside those from OWNERS or CODEOWNERS."`
	Kind          string        `yaml:"kind" doc:"The /kind of the kubernetes template."`
	Sig           string        `yaml:"sig" doc:"The /sig of the kubernetes template."`
	Author        string        `yaml:"author" doc:"The commits' author, as Name <address>. The default is git's own."`
	SignOff       Switch        `yaml:"signOff" doc:"Add a Signed-off-by line to commits. The default follows the repository's commits."`
	Limit         int           `yaml:"limit" doc:"The most pull requests that are open at once. The default is 10, and 0 is no limit."`
	AutoMerge     version.Level `yaml:"autoMerge" enum:"none,digest,patch,minor,major" doc:"Ask the forge to merge steps up to this level when their checks pass. Off by default."`
	Bases         Globs         `yaml:"bases" doc:"The base branches. The default is the repository's default branch."`
	Dashboard     bool          `yaml:"dashboard" doc:"Keep an issue that lists every component's state."`
}

// Default returns the configuration of a repository that has none.
func Default() *Config {
	return &Config{
		Version:      1,
		Policy:       Policy{Level: version.Minor, MinAge: Age(3 * day)},
		PullRequests: PullRequests{Limit: 10},
	}
}
