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
	// History is what the maintainers did. It overrules names, and that the tree builds an image. It does
	// not overrule that a script writes a file, since a copy has a history of bumps too.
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
			isOverruled = doubt.Strength == Name || doubt.Reason.Is(reason.OwnImage)
		case Tree:
			isOverruled = doubt.Reason.Is(reason.Generated)
		}
		if !isOverruled || !doubt.Reason.IsOfOwnership() {
			return doubt.Reason
		}
	}
	return reason.Reason{}
}
