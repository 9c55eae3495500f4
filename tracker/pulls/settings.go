package pulls

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/lists"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// settingsOf returns the files that hold a base's configuration and templates.
func (r *run) settingsOf(b *base) fs.FS {
	if r.WorkTree == nil || !b.IsDefault {
		return b.files
	}
	draft, err := fs.ReadFile(r.WorkTree, config.FileName)
	if err != nil {
		return b.files
	}
	if r.DryRun || r.Forge == nil {
		return r.WorkTree
	}
	committed, _ := fs.ReadFile(b.files, config.FileName) // absent differs too
	if !slices.Equal(settingLines(draft), settingLines(committed)) {
		r.warnf("%s here differs from the one on %s of %s, which is the one that counts", config.FileName, b.Base, r.info.Name)
	}
	return b.files
}

// settingLines leaves out the lines of a configuration that set nothing, which
// are all that a new one has.
func settingLines(content []byte) []string {
	return slices.DeleteFunc(lists.Map(marker.SplitLines(string(content)), strings.TrimSpace), func(line string) bool {
		return line == "" || line == "version: 1" || strings.HasPrefix(line, "#")
	})
}
