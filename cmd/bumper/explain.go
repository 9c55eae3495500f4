package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/model"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain NAME|FILE:LINE",
		Short: "Say why this tag, why not the newer ones, and why these lines",
		Long: `Shows all that went into the proposal for the component with this name or image:
its pins, the rules that apply, each tag that was passed over, and the reason
for each line that would change. It changes nothing.

Given FILE:LINE, it shows what each extractor made of that line, the evidence,
the verdict and how to overrule it. That needs no network.`,
		Example: `  bumper explain etcd
  bumper explain docker.io/library/postgres --level major
  bumper explain roles/node/defaults/main.yml:12`,
		Args:              arguments("NAME"),
		ValidArgsFunction: completeName,
	}
	var flags planFlags
	flags.registerPolicy(cmd)
	flags.registerCharts(cmd)
	output := outputFlag(cmd, report.Table, report.JSON, report.Markdown)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if file, line, isPlace := a.placeIn(args[0]); isPlace {
			return a.explainPlace(cmd.Context(), file, line, *output)
		}
		w, opts, err := a.prepare(cmd.Context(), nil, &flags)
		if err != nil {
			return err
		}
		stop := a.showProgress(&opts)
		explanations, err := tracker.Explain(cmd.Context(), w.files(), w.checkout(), args[0], opts)
		stop()
		if err := cmp.Or(err, cmd.Context().Err()); err != nil {
			return err
		}
		if err := a.print(*output, report.Explanations(explanations)); err != nil {
			return err
		}
		if slices.ContainsFunc(explanations, func(e tracker.Explanation) bool { return e.Status == model.Failed }) {
			return errReported
		}
		return nil
	}
	return cmd
}

func (w *workspace) checkout() tracker.Checkout {
	top, isInGit := nearestWith(w.root, ".git")
	if !isInGit {
		top = w.root
	}
	return tracker.Checkout{Root: os.DirFS(top), Folder: w.folder}
}

// placeIn tells FILE:LINE from an image with a tag, such as redis:7, by whether there is such a file.
func (a *app) placeIn(argument string) (file string, line int, ok bool) {
	colon := strings.LastIndexByte(argument, ':')
	line, err := strconv.Atoi(argument[colon+1:])
	if colon < 0 || err != nil || line < 1 {
		return "", 0, false
	}
	file = argument[:colon]
	path := file
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.dir, file)
	}
	info, err := os.Stat(path)
	return file, line, err == nil && !info.IsDir()
}

func (a *app) explainPlace(ctx context.Context, file string, line int, format string) error {
	var opts tracker.Options
	w, err := a.openFor(ctx, []string{file}, &opts)
	if err != nil {
		return err
	}
	// A claim on the line may stand in any other file.
	file, opts.Paths = opts.Paths[0], nil
	plan, err := tracker.Scan(ctx, w.files(), opts)
	if err != nil {
		return err
	}
	return a.print(format, report.Claims{PlaceExplanation: plan.ExplainPlace(file, line)})
}
