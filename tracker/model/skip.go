package model

import (
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
)

// Skip is a version that is never proposed.
type Skip struct {
	manifests.Aside
	// IsPin is set where Name is an upstream, and not what a file calls the version.
	IsPin bool
}

// Why a component, or one of its pins, is skipped though the scan accepts it.
const (
	SkipIgnored      = "ignored in " + config.FileName
	SkipDigestAlone  = "pinned by digest alone"
	SkipNoTag        = "no tag, so it floats"
	SkipNoVersion    = "the tag is not a version"
	SkipUntaggedHash = "its commit is none of the repository's tags, so no release is known to be newer"
	SkipWrongGuess   = "its upstream is private, or was guessed and lacks this version"
	SkipUnconfirmed  = "its upstream was guessed, and does not answer"
	SkipPlaceholder  = "its name is a placeholder or a local one, and does not answer"
	SkipNotOnHub     = "its name has no registry, and Docker Hub has no such image"
)

// RemedyFor says how to overrule one of these reasons. It is empty for any other.
func RemedyFor(reason string) string {
	const toName = "name its upstream under pins in " + config.FileName
	return map[string]string{
		SkipIgnored:      "remove ignore from its rule",
		SkipDigestAlone:  "write TAG@DIGEST",
		SkipNoTag:        "write a version as its tag",
		SkipNoVersion:    "write a version as its tag, or set pinDigests to follow the tag's digest",
		SkipUntaggedHash: "pin the commit of a release",
		SkipWrongGuess:   toName,
		SkipUnconfirmed:  toName,
		SkipPlaceholder:  "write its real name, or give its host a --mirror",
		SkipNotOnHub:     "write its full name, or " + toName,
	}[reason]
}

// IsUnanswered is true of a component that was skipped for a failed lookup, and so may be back the next night.
func IsUnanswered(c *Component) bool {
	return c.Status == Skipped && (c.Reason == SkipPlaceholder || c.Reason == SkipUnconfirmed || c.Reason == SkipNotOnHub)
}
