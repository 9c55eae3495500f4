package main

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"

	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/worktree"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/pulls"
)

// editor traces, writes and reports the bumps of apply, set and rollback.
type editor struct {
	app      *app
	dryRun   bool
	output   *string
	postEdit string
}

func (a *app) newEditor(cmd *cobra.Command) *editor {
	e := &editor{app: a, output: outputFlag(cmd, report.Table, report.JSON, report.Markdown)}
	cmd.Flags().BoolVar(&e.dryRun, "dry-run", false, "print a unified diff, and change nothing")
	// Not from the environment, where it is pr's: that command may well call set.
	cmd.Flags().StringVar(&e.postEdit, "post-edit", "", "run this shell `COMMAND` once the files are written")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if e.dryRun {
			return nil
		}
		return a.recoverEdit()
	}
	return e
}

// recoverEdit undoes the half of an edit that a killed run left, before anything is read.
func (a *app) recoverEdit() error {
	dir, err := a.directory()
	if err != nil {
		return err
	}
	restored, err := worktree.Recover(workspaceOf(dir).root)
	for _, file := range restored {
		a.warnf("%s: undid the edit of a run that was killed half-way", file)
	}
	return err
}

// edit makes the bumps of edits, writes its files along with theirs, and says
// what it did. A bump that cannot be made does not stop the others.
func (e *editor) edit(ctx context.Context, w *workspace, plan *tracker.Plan, edits report.Edits) (err error) {
	edits.DryRun = e.dryRun
	if edits.Changes, err = plan.Finish(ctx, edits.Bumps); err != nil {
		return err
	}
	files, err := plan.RewritePossible(edits.Changes)
	if err != nil {
		return err
	}
	edits.Files = append(files, edits.Files...)
	// This is the last moment to stop: an interrupt lets the writing finish.
	if err := ctx.Err(); err != nil {
		return err
	}
	if !e.dryRun {
		if e.app.committed.Swap(true) {
			return ctx.Err()
		}
		if err := worktree.Write(w.root, edits.Files); err != nil {
			return err
		}
		e.warnOfIgnored(ctx, w, files)
	}
	if e.postEdit != "" && !e.dryRun && len(files) > 0 {
		err = e.runPostEdit(ctx, w, edits)
	}
	err = cmp.Or(e.print(edits), err)
	for i, change := range edits.Changes {
		if change.Err != nil {
			err = cmp.Or(err, e.app.failf("%s: %v", edits.Bumps[i].Name, change.Err))
		}
	}
	return cmp.Or(err, e.app.reportProblems(plan))
}

// warnOfIgnored names the added files that git add would pass over, such as a chart's archive.
func (e *editor) warnOfIgnored(ctx context.Context, w *workspace, files []manifests.File) {
	added := slices.DeleteFunc(slices.Clone(files), func(file manifests.File) bool { return file.Old != nil })
	if len(added) == 0 {
		return
	}
	ignored := e.app.ignoredIn(ctx, w.root)
	for _, file := range added {
		if ignored.Has(file.Path) {
			e.app.warnf("%s is new, and git ignores it: add it with git add --force", file.Path)
		}
	}
}

// runPostEdit strikes the tasks that the command does.
func (e *editor) runPostEdit(ctx context.Context, w *workspace, edits report.Edits) error {
	read := func(task manifests.Task) string {
		content, _ := fs.ReadFile(w.files(), task.File) // one that is absent is empty
		return string(content)
	}
	var made []model.Bump
	before := map[manifests.Task]string{}
	for i, change := range edits.Changes {
		if change.Err == nil {
			made = append(made, edits.Bumps[i])
		}
		for _, task := range change.Unfinished {
			before[task] = read(task)
		}
	}
	command := pulls.Command{Line: e.postEdit, Environ: withoutTokens(os.Environ()), Output: e.app.stderr}
	if err := command.Run(ctx, w.root, made, edits.Files); err != nil {
		return e.app.failf("%v; bumper's own edits are written", err)
	}
	for i := range edits.Changes {
		change := &edits.Changes[i]
		change.Unfinished = slices.DeleteFunc(change.Unfinished, func(task manifests.Task) bool { return read(task) != before[task] && task.IsDoneIn([]byte(read(task))) })
	}
	return nil
}

func (e *editor) print(edits report.Edits) error {
	if !e.dryRun || *e.output != report.Table {
		return e.app.print(*e.output, edits)
	}
	// Standard output holds the diff alone, ready for git apply.
	diff := e.app.screen()
	diff.Diff(report.Diff(edits.Files))
	return cmp.Or(diff.Flush(), e.app.write(e.app.stderr, report.Table, edits))
}
