package manifests

// Verdict is what became of a version that an extractor saw.
type Verdict string

// The verdicts.
const (
	Proposed   Verdict = "proposed"
	Following  Verdict = "following"
	Skipped    Verdict = "skipped"
	Unresolved Verdict = "unresolved"
	NoUpstream Verdict = "untracked"
	// Overruled is for a claim that lost to another on the same place.
	Overruled Verdict = "overruled"
)

// Claim is what one extractor made of a place, and what became of that.
type Claim struct {
	FoundBy string
	// Kind is empty, and Upstream the version's name, if nothing names the upstream.
	Kind          Kind
	Upstream, Tag string
	// File and Line are where the claim stands. Its version may be written elsewhere.
	File     string
	Line     int
	Evidence []Evidence
	Verdict  Verdict
	// Why gives the cause of the verdict, and Remedy the way to overrule it.
	Why, Remedy string
}

// Evidence is one fact that speaks for or against a proposal.
type Evidence struct {
	IsFor bool
	// Source is name, tree, history or user, from the weakest to the strongest.
	Source string
	Text   string
}

// Follower is a version that is no pin, since it states that of one.
type Follower struct {
	Version string
	File    string
	Line    int
	// Of is the upstream of the pin.
	Of string
}

// Aside is a version that is skipped and is no pin: nothing names its upstream, or it seems to be
// of something else.
type Aside struct {
	Name, Version string
	File          string
	Line          int
	// Cause is Reason without its details, and Remedy the way to overrule it.
	Reason, Cause, Remedy string
}
