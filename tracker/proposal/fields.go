package proposal

// These types are what templates see. Their field names are a promise to users,
// and the doc tags are the reference in docs/templates.md.

type pullRequest struct {
	Summary       string      `doc:"What happens, such as Bump etcd from 3.1.11 to 3.1.12."`
	Subject       string      `doc:"The summary with the base, in the form of the repository's own bumps."`
	Title         string      `doc:"The finished title. Empty in the title's own template."`
	Name          string      `doc:"The first component's name."`
	From          string      `doc:"The first component's old tag."`
	To            string      `doc:"The first component's new tag."`
	Level         string      `doc:"The largest step: digest, patch, minor or major."`
	Group         string      `doc:"The group's name, if any."`
	Base          string      `doc:"The base branch. Empty for the default branch."`
	Bumps         []component `doc:"The components that move."`
	Grouped       bool        `doc:"Whether there are several."`
	Unfinished    []task      `doc:"What a person must add before the commit is complete, such as a checksum that could not be proved."`
	Cautions      []string    `doc:"What to know or do before merging: upgrade rules, risky changes in the image, steps to deploy."`
	Alerts        string      `doc:"Breaking changes and required actions from the release notes, as a Markdown list for the quote function."`
	ToCheck       []mention   `doc:"The lines that may have to change too."`
	NotAutoMerged []string    `doc:"Why a step within the auto-merge level waits for a person."`
	CVEs          []string    `doc:"The CVE ids that the release notes mention."`
	Security      bool        `doc:"Whether this is a security bump."`
	Generated     []string    `doc:"Further files that the post-edit command changed."`
	Rollback      string      `doc:"The shell command that undoes the pull request. Set for the body only."`
	Labels        []string    `doc:"The labels."`
	Reviewers     []markdown  `doc:"The reviewers' logins, without the at sign."`
	Kind          string      `doc:"The configured kind, or dependency."`
	Sigs          []string    `doc:"The configured SIG, or those of the sig/ labels."`
	Abbreviated   bool        `doc:"Set when the body was too long even with short lists, and details must go."`
}

type component struct {
	Name         string       `doc:"The short name."`
	Kind         string       `doc:"image, chart, release or action."`
	From         string       `doc:"The old tag."`
	To           string       `doc:"The new tag."`
	Level        string       `doc:"digest, patch, minor or major. Empty when only the home changes."`
	Summary      string       `doc:"What happens to this component, such as Bump etcd from 3.1.11 to 3.1.12."`
	Relocates    bool         `doc:"Whether its images move to a new home."`
	BelowOne     bool         `doc:"Whether it is a minor step below 1.0."`
	Effects      []string     `doc:"A phrase for each upstream change that reaches the deployment."`
	Remarks      []string     `doc:"How the step was chosen, such as the whole path of an upgrade that takes several."`
	Images       []image      `doc:"Its images, chart or release."`
	Files        []file       `doc:"The files that change."`
	Lines        int          `doc:"How many lines change."`
	Mentions     []mention    `doc:"Lines that still mention the old version."`
	SourceURL    string       `doc:"The upstream repository."`
	CompareURL   string       `doc:"The upstream changes between the two versions."`
	Releases     []release    `doc:"The versions that the bump crosses, newest first."`
	ImageChanges []difference `doc:"What differs in the images themselves."`
	Fixes        []advisory   `doc:"The advisories that the bump fixes."`
	Scanner      string       `doc:"trivy or grype, when one compared the images."`
	Removed      []finding    `doc:"The vulnerabilities that the bump removes, the gravest first."`
	Added        []finding    `doc:"The vulnerabilities that it adds."`
	PassedOver   []passedOver `doc:"Newer tags that are not proposed."`
	Missing      []string     `doc:"A sentence for each piece of evidence that is left out."`
	Rollback     string       `doc:"The shell command that takes this component back. Empty for a move to a new home."`

	AppFrom      string           `doc:"The appVersion of the old chart. Empty when unknown."`
	AppTo        string           `doc:"The appVersion of the new chart."`
	AppLevel     string           `doc:"patch, minor or major. Empty when the two are the same, or are no versions."`
	Defaults     []changedDefault `doc:"The chart's defaults that change, and that the repository does not override."`
	CRDs         []changedCRD     `doc:"The chart's CRDs that are added, removed or changed."`
	ChartNotes   []chartNote      `doc:"The chart's own list of changes, newest first."`
	Rendered     bool             `doc:"Whether helm rendered both versions of the chart."`
	RenderedDiff string           `doc:"The fields that differ in what helm rendered, a line each, without secrets."`
}

type image struct {
	Name      string   `doc:"The full name after the bump."`
	OldName   string   `doc:"The full name before it, if that differs."`
	Digest    string   `doc:"The new tag's digest."`
	OldDigest string   `doc:"The digest that was pinned, if any."`
	Platforms []string `doc:"Such as linux/amd64."`
	Released  string   `doc:"The day of the upload, else of the build, such as 2018-03-08. Empty when unknown."`
}

type file struct {
	Path    string   `doc:"From the repository's root."`
	Lines   []int    `doc:"The numbers of the lines that change."`
	Reasons []string `doc:"Why they belong to the component."`
}

type mention struct {
	Path      string `doc:"From the repository's root."`
	Line      int    `doc:"The line's number."`
	Text      string `doc:"The line, shortened."`
	Reason    string `doc:"Why it is left as it is."`
	MayChange bool   `doc:"Whether a person should look at it."`
}

type task struct {
	Path string `doc:"From the repository's root."`
	Line int    `doc:"The line's number, or 0 for the whole file."`
	Text string `doc:"What to do, and why bumper could not."`
}

type release struct {
	Tag   string `doc:"The git tag."`
	URL   string `doc:"The release's page."`
	Notes string `doc:"Its notes, as Markdown for the quote function."`
}

type difference struct {
	Image    string `doc:"The image's short name, when the component has several."`
	Property string `doc:"User, Entrypoint, Command, Ports, Platforms, Base image or Size."`
	Before   string `doc:"The old value."`
	After    string `doc:"The new value."`
}

type changedDefault struct {
	Key    string `doc:"Such as persistence.size."`
	Before string `doc:"The old default, shortened."`
	After  string `doc:"The new default, shortened."`
}

type changedCRD struct {
	Name   string `doc:"Such as certificates.cert-manager.io."`
	Change string `doc:"A few words, such as added or no longer serves v1alpha1."`
}

type chartNote struct {
	Version string `doc:"The chart's version that has the entry."`
	Kind    string `doc:"Such as added, changed, fixed or security. May be empty."`
	Text    string `doc:"The entry, on one line."`
}

type advisory struct {
	Name    string `doc:"Its CVE, or else its ID."`
	ID      string `doc:"The record's, such as GO-2025-4096."`
	Summary string `doc:"One line from the record."`
}

type finding struct {
	ID       string   `doc:"Such as CVE-2023-44487."`
	Severity string   `doc:"critical, high, medium, low, negligible or unknown."`
	Packages []string `doc:"The packages that have it."`
}

type passedOver struct {
	Tag    string `doc:"The tag."`
	Reason string `doc:"Why it is not proposed."`
	Until  string `doc:"The day on which a tag that is too young comes of age."`
}
