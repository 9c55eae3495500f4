package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// checkout is a scratch repository that borrows a clone's objects and has none of its
// branches, so bumper sees no commit after the one that is checked out.
type checkout struct {
	*bench
	dir string
}

func (b *bench) open(ctx context.Context, repository, scratch string) (*checkout, error) {
	clone, work := filepath.Join(b.clones, repository), &checkout{b, filepath.Join(scratch, "work")}
	if _, err := os.Stat(clone); errors.Is(err, fs.ErrNotExist) {
		if _, err := git(ctx, ".", "clone", "--bare", "--", b.host+"/"+repository, clone); err != nil {
			return nil, err
		}
	}
	objects, err := git(ctx, clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err == nil {
		_, err = git(ctx, scratch, "init", "work")
	}
	if err != nil {
		return nil, err
	}
	return work, os.WriteFile(filepath.Join(work.dir, ".git/objects/info/alternates"), []byte(objects), 0o600)
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	settings := []string{"-c", "core.quotePath=false", "-c", "core.autocrlf=false", "-c", "commit.gpgSign=false", "-c", "user.name=bench", "-c", "user.email=bench@example.com"}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir, cmd.Stderr = dir, &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(out), nil
}

// gitSteps runs commands that are each one string of words.
func gitSteps(ctx context.Context, dir string, steps ...string) error {
	for _, step := range steps {
		if _, err := git(ctx, dir, strings.Fields(step)...); err != nil {
			return err
		}
	}
	return nil
}

// commitFiles makes a repository of one commit.
func commitFiles(ctx context.Context, dir string, files map[string]string) error {
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return gitSteps(ctx, dir, "init", "add --all --force", "commit --no-verify --message=Start")
}

// bumper returns what the program prints. A refusal is a result to score, and no error.
func (w *checkout) bumper(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, w.program, append(args, "-o", "json")...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "XDG_CACHE_HOME="+w.dir+".cache")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return out, nil
	}
	return out, err
}
