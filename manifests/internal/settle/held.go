package settle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/words"
)

// maxCommentLines is how far above a version its comment is read.
const maxCommentLines = 4

// holdingPhrase is how people say that a version is to stay, or is decided elsewhere.
var holdingPhrase = regexp.MustCompile(`\b(?:do not|don't|dont|never) (?:auto-?)?(?:update|upgrade|bump)\b` +
	`|\b(?:pinned|held|stuck|staying|frozen)\b.{0,40}\b(?:because|due to|until)\b` +
	`|\blast (?:version|release|tag) (?:that|to|with|which|supporting)\b`)

// zeros is no release. With a date or a hash after it, it would be a build that has successors.
var zeros = regexp.MustCompile(`^v?0\.0\.0(?:[-+][a-zA-Z]+)?$`)

// doubtByWords adds what the words around a version say against moving it.
func doubtByWords(c *claim.Claim) {
	written := c.Version()
	if written.File == nil || c.Kind == "" {
		return
	}
	if zeros.MatchString(c.Tag) && c.Range == "" {
		c.Doubt(claim.Tree, reason.NoRelease)
	}
	if parts := naming.Words(written.Variable); c.ByName == "" {
		if at := slices.IndexFunc(parts, words.Earlier.Has); at >= 0 {
			c.Doubt(claim.Name, reason.EarlierVersion.With(parts[at]))
		}
	}
	comment := commentOf(written.File, written.File.LineAt(written.Offset))
	if phrase := holdingPhrase.FindString(comment); phrase != "" {
		c.Doubt(claim.Name, reason.HeldByComment.With(phrase))
	}
}

// commentOf returns the comment at the end of a line, after those right above it, in lower case.
func commentOf(file *source.File, line source.Line) string {
	var comment string
	if at := max(strings.Index(line.Text, " # "), strings.Index(line.Text, " // ")); at >= 0 {
		comment = line.Text[at:]
	}
	for number := line.Number - 1; number >= line.Number-maxCommentLines && file.Line(number).IsComment(); number-- {
		comment = strings.TrimLeft(file.Line(number).Text, " \t#/") + " " + comment
	}
	return strings.ToLower(comment[:min(len(comment), source.MaxLineLength)])
}
