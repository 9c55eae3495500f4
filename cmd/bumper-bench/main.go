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

const usage = `usage: bumper-bench merged|wanted|replay|tree [FLAG]...
  merged  scores bumper, unaided, against bumps that projects merged
  wanted  scores what bumper proposes against what maintainers want moved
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
	if len(args) == 0 || !slices.Contains([]string{"merged", "wanted", "replay", "tree"}, args[0]) {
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
	rows, err := readRows(args[0], *list, *only)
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
	if args[0] == "wanted" {
		return b.scoreWanted(ctx, rows)
	}
	cases, err := bumpsOf(rows)
	if err != nil {
		return err
	}
	return b.score(ctx, cases)
}

// bump is one case: a public commit that moved a component.
type bump struct {
	repository, commit, from, to string
	// names are words of the upstream's name for merged, and whole images for replay.
	names []string
}

func bumpsOf(rows []row) (cases []bump, _ error) {
	for _, r := range rows {
		if len(r.cells) != 5 {
			return nil, fmt.Errorf("%s: write OWNER/NAME, a commit's hash, two versions and the names, with tabs between", r.position)
		}
		cases = append(cases, bump{r.cells[0], r.cells[1], r.cells[2], r.cells[3], strings.Split(r.cells[4], ",")})
	}
	return cases, nil
}

// row is a line of a list of cases. It starts with a repository and a commit.
type row struct {
	position string
	cells    []string
}

func readRows(benchmark, file, only string) (rows []row, err error) {
	data, err := lists.ReadFile("cases/" + benchmark + ".tsv")
	if file != "" {
		data, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(string(data), "\n") {
		if line = strings.TrimSpace(line); i == 0 || line == "" || !strings.Contains(line, only) {
			continue
		}
		r := row{fmt.Sprintf("%s:%d", file, i+1), strings.Split(line, "\t")}
		if len(r.cells) < 2 || !filepath.IsLocal(r.cells[0]) || strings.Trim(r.cells[1], hexDigits) != "" {
			return nil, fmt.Errorf("%s: start the row with OWNER/NAME and a commit's hash, with tabs between", r.position)
		}
		rows = append(rows, r)
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("no case has %q in its row", only)
	}
	return rows, nil
}
