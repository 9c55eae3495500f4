package claim

import (
	"slices"

	"github.com/bumper/bumper/manifests/internal/reason"
)

// Basis is how an extractor knows what a value means. Where two read one value, the greater wins.
type Basis int

// The bases, from the weakest to the surest.
const (
	ByName Basis = iota
	ByText
	ByKey
	ByNeighbours
	ByRecord
	ByFormat
	ByList
	ByComment
	ByConfiguration
)

func (b Basis) String() string {
	return [...]string{
		ByName:          "its name suggests it",
		ByText:          "the text has that form",
		ByKey:           "its key says so",
		ByNeighbours:    "the keys beside it say so",
		ByRecord:        "its record names the upstream",
		ByFormat:        "the file's format defines it",
		ByList:          "a list of dependencies names it",
		ByComment:       "a comment names it",
		ByConfiguration: "the configuration names it",
	}[b]
}

// Strength returns the kind of evidence that a basis is.
func (b Basis) Strength() Strength {
	switch {
	case b == ByName:
		return Name
	case b >= ByComment:
		return User
	}
	return Tree
}

// Reader is an extractor, as its claims know it.
type Reader struct {
	Name  string
	Basis Basis
}

// Value identifies one value of a file. A script inside YAML is read as both, and its words are other values.
type Value struct {
	Offset, Length int
	InProgram      bool
}

// Strength is the kind of a piece of evidence. A stronger kind overrules a weaker.
type Strength int

// The kinds of evidence, from the weakest to the strongest.
const (
	// Name is what a key, a variable or a folder is called.
	Name Strength = iota + 1
	// Tree is what the files state or do.
	Tree
	// History is what the maintainers did. It does not overrule that a script fetches a file, since a
	// copy has a history of bumps too.
	History
	// User is the configuration, or a comment that is addressed to bumper.
	User
)

func (s Strength) String() string {
	return [...]string{Name: "name", Tree: "tree", History: "history", User: "user"}[s]
}

// Evidence is one fact that speaks for or against a proposal.
type Evidence struct {
	Strength Strength
	Reason   reason.Reason
}

// Doubt adds a reason not to propose the claim, if the reason is set.
func (c *Claim) Doubt(strength Strength, why reason.Reason) {
	if why.IsSet() {
		// Copies of a claim must not share what is added.
		c.Doubts = append(slices.Clip(c.Doubts), Evidence{strength, why})
	}
}

// IsDoubted tells whether the claim has a doubt of this cause, overruled or not.
func (c *Claim) IsDoubted(why reason.Reason) bool {
	return slices.ContainsFunc(c.Doubts, func(doubt Evidence) bool { return doubt.Reason.Is(why) })
}

// Permit records a reason to propose the claim in spite of its file's role, unless it has a stronger one.
func (c *Claim) Permit(strength Strength, why reason.Reason) {
	if strength > c.Permission.Strength {
		c.Permission = Evidence{strength, why}
	}
}

// SkipWith returns the first doubt that a permission of this strength leaves.
func (c *Claim) SkipWith(permission Strength) reason.Reason {
	for _, doubt := range c.Doubts {
		isOverruled := false
		switch permission {
		case User:
			isOverruled = true
		case History:
			isOverruled = doubt.Strength == Name || slices.ContainsFunc([]reason.Reason{reason.OwnImage, reason.Generated, reason.TestData}, doubt.Reason.Is)
		case Tree:
			isOverruled = doubt.Reason.Is(reason.Generated)
		}
		// Such a word says that the version is of something else. A habit of bumping it shows that it is not.
		isOfMeaning := permission == History && (doubt.Reason.Is(reason.Bound) || doubt.Reason.Is(reason.Metadata))
		if !isOverruled || !doubt.Reason.IsOfOwnership() && !isOfMeaning {
			return doubt.Reason
		}
	}
	return reason.Reason{}
}
