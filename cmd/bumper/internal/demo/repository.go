// Package demo holds a small cluster repository and a registry to go with it.
// The projects are real, but for the chart; their tags, dates, files and notes here are examples.
package demo

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed cluster
var embedded embed.FS

// WriteRepository makes dir a git repository with the cluster's files in one commit.
func WriteRepository(ctx context.Context, dir string) error {
	cluster, err := fs.Sub(embedded, "cluster")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, cluster); err != nil {
		return err
	}
	// Under its own name the file would be compiled with bumper.
	source := filepath.Join(dir, "node", "runtime.go")
	if err := os.Rename(source+".txt", source); err != nil {
		return err
	}
	// The user's own settings and variables must neither ask for a signing key
	// nor turn these commands on another repository.
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	for _, args := range [][]string{
		{"init", "--initial-branch=main"},
		{"config", "user.name", "bumper demo"},
		{"config", "user.email", "demo@example.com"},
		{"config", "commit.gpgSign", "false"},
		{"add", "--all", "--force"},
		{"commit", "--message", "Add the cluster"},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir, git.Env = dir, env
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("the demo needs git 2.28 or later: git %s: %w %s", args[0], err, bytes.TrimSpace(output))
		}
	}
	return nil
}
