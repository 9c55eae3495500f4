package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"strconv"
)

// verdict is one pin of a repository at a commit, with whether its maintainers want it moved.
type verdict struct {
	place
	isWanted bool
	cause    string
}

// snapshot is a repository at a commit.
type snapshot struct {
	repository, commit string
	verdicts           []verdict
}

// tally counts the pins that are proposed, and the wanted ones that are not.
type tally struct{ kept, lost, unwanted int }

func (t tally) String() string {
	return fmt.Sprintf("%s of %d wanted pins are proposed; %s of %d proposed pins are unwanted",
		share(t.kept, t.kept+t.lost), t.kept+t.lost, share(t.unwanted, t.kept+t.unwanted), t.kept+t.unwanted)
}

func snapshotsOf(rows []row) (all []snapshot, _ error) {
	for _, r := range rows {
		line, err := 0, strconv.ErrSyntax
		if len(r.cells) == 6 {
			line, err = strconv.Atoi(r.cells[3])
		}
		if err != nil {
			return nil, fmt.Errorf("%s: write OWNER/NAME, a commit's hash, a file, a line, wanted or unwanted, and the cause, with tabs between", r.position)
		}
		if last := len(all) - 1; last < 0 || all[last].repository != r.cells[0] || all[last].commit != r.cells[1] {
			all = append(all, snapshot{repository: r.cells[0], commit: r.cells[1]})
		}
		own := &all[len(all)-1]
		own.verdicts = append(own.verdicts, verdict{place{r.cells[2], line}, r.cells[4] == "wanted", r.cells[5]})
	}
	return all, nil
}

// scoreWanted makes every pin look behind, and compares what bumper then proposes with the verdicts.
func (b *bench) scoreWanted(ctx context.Context, rows []row) error {
	snapshots, err := snapshotsOf(rows)
	if err != nil {
		return err
	}
	var all tally
	for _, s := range snapshots {
		proposed, err := b.proposedIn(ctx, s)
		if err != nil {
			return fmt.Errorf("%s: %w", s.repository, err)
		}
		var own tally
		for _, v := range s.verdicts {
			own.add(v.isWanted, proposed[v.place])
			all.add(v.isWanted, proposed[v.place])
			if b.verbose && v.isWanted != proposed[v.place] {
				fmt.Fprintf(b.out, "%s %s:%d: proposed is %t: %s\n", s.repository, v.File, v.Line, proposed[v.place], v.cause)
			}
		}
		fmt.Fprintf(b.out, "%s: %s\n", s.repository, own)
	}
	fmt.Fprintf(b.out, "all: %s\n", all)
	return nil
}

func (t *tally) add(isWanted, isProposed bool) {
	switch {
	case isWanted && isProposed:
		t.kept++
	case isWanted:
		t.lost++
	case isProposed:
		t.unwanted++
	}
}

func (b *bench) proposedIn(ctx context.Context, s snapshot) (map[place]bool, error) {
	scratch, err := os.MkdirTemp("", "bumper-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	w, err := b.open(ctx, s.repository, scratch)
	if err != nil {
		return nil, err
	}
	if err := gitSteps(ctx, w.dir, "update-ref HEAD "+s.commit, "read-tree HEAD"); err != nil {
		return nil, err
	}
	_ = gitSteps(ctx, w.dir, "checkout-index --all") // it goes on, and fails, where a clone lacks a large file
	var scan struct{ Pins []pin }
	if out, err := w.bumper(ctx, w.dir, "scan"); err != nil || json.Unmarshal(out, &scan) != nil {
		return nil, cmp.Or(err, errors.New("bumper scan printed no result"))
	}
	server := httptest.NewServer(onePatchAhead(scan.Pins))
	defer server.Close()
	var check struct {
		Components []struct {
			Proposed json.RawMessage
			Pins     []pin
		}
	}
	if out, err := w.bumper(ctx, w.dir, "check", "--mirror", "*="+server.URL); err != nil || json.Unmarshal(out, &check) != nil {
		return nil, cmp.Or(err, errors.New("bumper check printed no result"))
	}
	proposed := map[place]bool{}
	for _, c := range check.Components {
		for _, p := range c.Pins {
			proposed[p.place] = proposed[p.place] || len(c.Proposed) > len("null") && p.Skipped == ""
		}
	}
	return proposed, nil
}
