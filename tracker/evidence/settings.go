package evidence

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/lists"
)

var (
	// settingName is a flag, an environment variable or a key of several words. One plain word would be in any file.
	settingName = regexp.MustCompile("(?:^|[\\s`(])(--[a-z]\\w*(?:[.-]\\w+)+)|`(--[a-z][\\w-]{3,}|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[a-z]+(?:[A-Z_][a-z0-9]+){2,})[`=]")
	// endsSetting is how notes say that what worked may not go on working.
	endsSetting = regexp.MustCompile(`(?i)\b(?:remov|deprecat|renam|dropp?)(?:e|ed|es|ing|al|ion)?\b|\bno longer\b|\breplaced\b|\bnow defaults\b`)
)

// NoteSettingsInUse puts first among the alerts each passage that warns of, or ends, a setting which the
// files of the pins use.
func (n *Notes) NoteSettingsInUse(tree fs.FS, pins []manifests.Pin) {
	const maxFiles = 20
	if len(n.Releases) == 0 {
		return
	}
	files := lists.Union(lists.Map(pins, func(pin manifests.Pin) string { return pin.File }))
	files = files[:min(len(files), maxFiles)]
	words := lists.Map(files, func(name string) map[string]bool { return wordsOf(tree, name) })
	var inUse []Alert
	for _, release := range n.Releases {
		for _, p := range passages(release.Body) {
			isSame := func(a Alert) bool { return a.Text == p.text }
			if slices.ContainsFunc(inUse, isSame) || !slices.ContainsFunc(n.Alerts, isSame) && !endsSetting.MatchString(p.text) {
				continue
			}
			for _, match := range settingName.FindAllStringSubmatch(p.text, -1) {
				setting := match[1] + match[2]
				if i := slices.IndexFunc(words, func(has map[string]bool) bool { return has[setting] }); i >= 0 && len(inUse) < maxAlerts {
					inUse = append(inUse, Alert{Tag: release.Tag, Text: p.text, Setting: setting, File: files[i]})
					break
				}
			}
		}
	}
	others := slices.DeleteFunc(slices.Clone(n.Alerts), func(a Alert) bool {
		return slices.ContainsFunc(inUse, func(used Alert) bool { return used.Text == a.Text })
	})
	n.Alerts = slices.Concat(inUse, others)
}

var settingWord = regexp.MustCompile(`[\w.-]*\w`)

// wordsOf leaves out lines that are comments.
func wordsOf(tree fs.FS, name string) map[string]bool {
	content, _ := fs.ReadFile(tree, name) // the scan has read it
	words := map[string]bool{}
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
			for _, word := range settingWord.FindAllString(line, -1) {
				words[word] = true
			}
		}
	}
	return words
}
