package proposal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/lists"
)

// maxChained keeps a group's command short enough to read before running it.
const maxChained = 12

func rollbackCommand(bumps []component, commitMessage string) string {
	commands := lists.Map(bumps, func(c component) string { return c.Rollback })
	if len(commands) > maxChained || slices.Contains(commands, "") {
		return revertCommand(commitMessage)
	}
	return strings.Join(commands, " &&\n  ")
}

// revertCommand finds a commit, which has no hash yet, by its first lines. A
// later commit may have the same subject, but hardly the same versions below it.
func revertCommand(commitMessage string) string {
	const linesToMatch = 3
	lines := strings.FieldsFunc(commitMessage, func(r rune) bool { return r == '\n' })
	search := "git log -1 --no-merges --format=%H -F --all-match"
	for _, line := range lines[:min(len(lines), linesToMatch)] {
		search += " \\\n  --grep=" + shellQuote(strings.TrimSpace(line))
	}
	return `git revert "$(` + search + `)"`
}

// joinsAnother reports whether a bump ends at the same version of an image as another. The two
// are one component afterwards, and only a revert can give each line its own tag back.
func joinsAnother(bumps []model.Bump, i int) bool {
	isSameImage := func(key model.Key) bool {
		return slices.ContainsFunc(bumps[i].Keys, func(own model.Key) bool {
			own.Line, key.Line = "", ""
			return own == key
		})
	}
	return slices.ContainsFunc(bumps, func(other model.Bump) bool {
		return other.From != bumps[i].From && other.To == bumps[i].To && slices.ContainsFunc(other.Keys, isSameImage)
	})
}

// componentRollback is empty when a return to the old tag does not undo the bump.
func componentRollback(bump model.Bump, folder string) string {
	var digests []string
	for _, img := range bump.Upstreams {
		if digest := evidence.PinnedDigest(bump, img); digest != "" {
			digests = append(digests, digest)
		}
	}
	tag := bump.From
	switch {
	case bump.Relocates, slices.ContainsFunc(bump.Pins, manifests.Pin.LacksOnlyName):
		return ""
	case len(digests) == 1 && len(bump.Upstreams) == 1:
		tag += "@" + digests[0]
	case bump.From == bump.To:
		return ""
	}
	command := "bumper rollback"
	if folder != "." {
		command = "bumper -C " + shellQuote(folder) + " rollback"
	}
	if strings.HasPrefix(bump.Name, "-") {
		return command + " --to " + shellQuote(tag) + " -- " + shellQuote(bump.Name)
	}
	return command + " " + shellQuote(bump.Name) + " --to " + shellQuote(tag)
}

var shellWord = regexp.MustCompile(`^[\w./:@+-]+$`)

func shellQuote(s string) string {
	if shellWord.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
