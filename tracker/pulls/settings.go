package pulls

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/lists"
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

// home is the remote that has all of the repository's history, and its neighbours beside it.
func (r *run) home(ctx context.Context) git.Remote {
	if r.Forge != nil {
		return r.upstream
	}
	address, _ := r.Repo.RemoteURL(ctx, "origin") // whatever needs it says that there is none
	return git.Remote{URL: address}
}

// readShared reads the files of other repositories with the credentials for this one.
func (r *run) readShared(ctx context.Context) config.ReadShared {
	return func(file config.Shared, limit int) ([]byte, error) {
		return r.git.ReadRemoteFile(ctx, r.home(ctx).Beside(r.info.Name, file.Repository), file.Ref, file.Path, limit)
	}
}

// settingLines leaves out the lines of a configuration that set nothing, which
// are all that a new one has.
func settingLines(content []byte) []string {
	return slices.DeleteFunc(lists.Map(marker.SplitLines(string(content)), strings.TrimSpace), func(line string) bool {
		return line == "" || line == "version: 1" || strings.HasPrefix(line, "#")
	})
}
