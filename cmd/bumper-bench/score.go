package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

type bench struct {
	program, clones, host string
	verbose, literal      bool
	out                   io.Writer
	judge                 func(context.Context, *checkout, bump) (outcome, error)
}

// outcome is how bumper's edits compare with one commit.
type outcome struct {
	unseen        bool
	missed, wrong []string
	// The commit moved lines that the verdict leaves aside; bumper wrote them all alike; it changed one that the commit left.
	hasAside, asideAlike, asideExtra bool
}

func (o outcome) verdict() string {
	switch {
	case o.unseen:
		return "unseen"
	case len(o.wrong) > 0:
		return "wrong"
	case len(o.missed) > 0:
		return "partial"
	}
	return "exact"
}

func (b *bench) score(ctx context.Context, cases []bump) error {
	var all []outcome
	for len(cases) > 0 {
		name := cases[0].repository
		elsewhere := func(c bump) bool { return c.repository != name }
		outcomes, err := b.scoreRepository(ctx, slices.DeleteFunc(slices.Clone(cases), elsewhere))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		b.summarize(name, outcomes)
		all, cases = append(all, outcomes...), slices.DeleteFunc(cases, func(c bump) bool { return !elsewhere(c) })
	}
	b.summarize("all", all)
	having, extra := count(all, func(o outcome) bool { return o.hasAside }), count(all, func(o outcome) bool { return o.asideExtra })
	if having+extra > 0 {
		alike := count(all, func(o outcome) bool { return o.hasAside && o.asideAlike })
		fmt.Fprintf(b.out, "lines left aside: as the maintainers wrote them in %s of %d cases; one that they left is edited in %d\n", share(alike, having), having, extra)
	}
	return nil
}

func (b *bench) scoreRepository(ctx context.Context, cases []bump) (outcomes []outcome, err error) {
	scratch, err := os.MkdirTemp("", "bumper-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	work, err := b.open(ctx, cases[0].repository, scratch)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		o, err := b.judge(ctx, work, c)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.commit, err)
		}
		if outcomes = append(outcomes, o); b.verbose {
			fmt.Fprintf(b.out, "%s: %s %s %s -> %s\n", o.verdict(), c.repository, c.commit, c.from, c.to)
			for _, line := range slices.Sorted(slices.Values(slices.Concat(o.missed, o.wrong))) {
				fmt.Fprintln(b.out, "   ", line)
			}
		}
	}
	return outcomes, nil
}

func (b *bench) summarize(name string, outcomes []outcome) {
	var shares []string
	for _, verdict := range []string{"exact", "partial", "wrong", "unseen"} {
		shares = append(shares, share(count(outcomes, func(o outcome) bool { return o.verdict() == verdict }), len(outcomes))+" "+verdict)
	}
	fmt.Fprintf(b.out, "%s: %d cases: %s\n", name, len(outcomes), strings.Join(shares, ", "))
}

func count(outcomes []outcome, holds func(outcome) bool) int {
	return len(outcomes) - len(slices.DeleteFunc(slices.Clone(outcomes), holds))
}

func share(part, whole int) string {
	return fmt.Sprintf("%d (%.0f%%)", part, 100*float64(part)/float64(max(whole, 1)))
}
