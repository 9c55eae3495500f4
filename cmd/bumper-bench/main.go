// Bumper-bench reproduces the figures of docs/performance.md. It is no part of a release.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

const usage = `usage: bumper-bench merged|replay|tree [FLAG]...
  merged  scores bumper, unaided, against bumps that projects merged
  replay  scores bumper, told the image, against bumps made by hand
  tree    writes the repository of the speed benchmark, and serves its tags`

//go:embed cases/*.tsv
var lists embed.FS

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	if len(args) == 0 || !slices.Contains([]string{"merged", "replay", "tree"}, args[0]) {
		return errors.New(usage)
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	if args[0] == "tree" {
		return runTree(ctx, flags, args[1:], out)
	}
	b := bench{out: out, judge: judgeMerged}
	flags.StringVar(&b.program, "bumper", "bumper", "the `program` to score")
	flags.StringVar(&b.clones, "clones", "", "the `folder` that holds each repository as OWNER/NAME; those that it lacks are cloned")
	flags.StringVar(&b.host, "host", "https://github.com", "the `URL` to clone from")
	flags.BoolVar(&b.verbose, "v", false, "print each case's verdict, and the lines behind it")
	list := flags.String("cases", "", "a `file` of cases, instead of the built-in list")
	only := flags.String("only", "", "keep to the cases whose row has this `text`")
	if args[0] == "replay" {
		b.judge = judgeReplay
		flags.BoolVar(&b.literal, "literal", false, "score a plain replacement of IMAGE:TAG instead of bumper")
	}
	if err := flags.Parse(args[1:]); err != nil || b.clones == "" || flags.NArg() > 0 {
		return fmt.Errorf("%s needs -clones FOLDER, and takes flags only: see -h", args[0])
	}
	cases, err := readCases(args[0], *list, *only)
	if err != nil {
		return err
	}
	if !b.literal {
		if b.program, err = exec.LookPath(b.program); err != nil {
			return fmt.Errorf("%w: build bumper, and name it with -bumper", err)
		}
		if b.program, err = filepath.Abs(b.program); err != nil {
			return err
		}
	}
	return b.score(ctx, cases)
}

// bump is one case: a public commit that moved a component.
type bump struct {
	repository, commit, from, to string
	// names are words of the upstream's name for merged, and whole images for replay.
	names []string
}

func readCases(benchmark, file, only string) (cases []bump, err error) {
	data, err := lists.ReadFile("cases/" + benchmark + ".tsv")
	if file != "" {
		data, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, err
	}
	for i, row := range strings.Split(string(data), "\n") {
		if row = strings.TrimSpace(row); i == 0 || row == "" || !strings.Contains(row, only) {
			continue
		}
		cells := strings.Split(row, "\t")
		if len(cells) != 5 || !filepath.IsLocal(cells[0]) || strings.Trim(cells[1], hexDigits) != "" {
			return nil, fmt.Errorf("%s:%d: write OWNER/NAME, a commit's hash, two versions and the names, with tabs between", file, i+1)
		}
		cases = append(cases, bump{cells[0], cells[1], cells[2], cells[3], strings.Split(cells[4], ",")})
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("no case has %q in its row", only)
	}
	return cases, nil
}
