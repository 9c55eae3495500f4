package pulls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// commandDeadline lets a run that nobody watches get past a command that hangs.
const commandDeadline = 30 * time.Minute

// Command is the operator's command for after the edits.
type Command struct {
	// Line is for the system's shell.
	Line string
	// Environ is the command's environment, beside the variables that describe the bumps. The caller leaves tokens out.
	Environ []string
	// Output gets both of the command's streams. They never reach the forge.
	Output io.Writer
}

// Run runs the command in dir, where the bumps have changed the files.
func (c Command) Run(ctx context.Context, dir string, bumps []model.Bump, files []manifests.File) error {
	ctx, cancel := context.WithTimeout(ctx, commandDeadline)
	defer cancel()
	shell, flag := "sh", "-c"
	if runtime.GOOS == "windows" {
		shell, flag = "cmd", "/C"
	}
	cmd := exec.CommandContext(ctx, shell, flag, c.Line)
	ofEach := func(word func(model.Bump) string) string { return strings.Join(lists.Map(bumps, word), "\n") }
	cmd.Dir, cmd.Env = dir, append(slices.Clone(c.Environ),
		"BUMPER_COMPONENT="+ofEach(func(b model.Bump) string { return b.Name }),
		"BUMPER_FROM="+ofEach(func(b model.Bump) string { return b.From }),
		"BUMPER_TO="+ofEach(func(b model.Bump) string { return b.To }),
		"BUMPER_FILES="+fileList(files))
	// An empty list would let a command that verifies each image pass. One that is unset can be told from it.
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, imagesVariable) })
	if images := strings.Join(references(bumps), "\n"); len(images) <= maxVariable {
		cmd.Env = append(cmd.Env, imagesVariable+images)
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Output, c.Output, time.Second
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("the post-edit command was not done after %v", commandDeadline)
	default:
		return fmt.Errorf("the post-edit command failed: %w", err)
	}
}

const imagesVariable = "BUMPER_IMAGES="

// references lists what the bumps take from registries, as NAME:TAG@DIGEST. Offline there may be no digest.
func references(bumps []model.Bump) (all []string) {
	for _, bump := range bumps {
		for _, upstream := range bump.Upstreams {
			name := cmp.Or(upstream.NewName, upstream.Name)
			if bump.Kind == manifests.Image || bump.Kind == manifests.Chart && !strings.Contains(name, "://") {
				tag := strings.ReplaceAll(bump.To, "+", "_") // as Helm stores a chart
				all = lists.AppendNew(all, strings.TrimSuffix(name+":"+tag+"@"+upstream.To.Digest, "@"))
			}
		}
	}
	return all
}

// maxVariable is below the most that Linux passes in one variable, 128 KiB.
const maxVariable = 120 << 10

// fileList is empty when it is too long: a part would pass for the whole.
func fileList(files []manifests.File) string {
	if list := strings.Join(lists.Map(files, func(f manifests.File) string { return f.Path }), "\n"); len(list) <= maxVariable {
		return list
	}
	return ""
}
