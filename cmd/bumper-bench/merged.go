package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// asideFile is prose, a unit test, its expected output or a lock file: a bump is right with or without it.
	asideFile = regexp.MustCompile(`(?i)(^|/)(docs?|site|website|fixtures|testdata|tests/integration)/|` +
		`(\.(adoc|html|mdx?|rst|golden|snap|lock)|_test\.(go|py)|bindata\.go|(^|/)(README|CHANGE|NOTICE)[^/]*)$`)
	imageDigest = regexp.MustCompile(`sha256:[0-9a-f]{64}`)
	anyHash     = regexp.MustCompile(`[0-9a-f]{32,128}`)
)

type pin struct {
	place
	Kind, Image, Tag, TagPrefix, Digest, Skipped, Unresolved string
}

// goal is what a commit did to versions.
type goal struct {
	steps []step // the longest first
	// wanted and aside are the lines that take one of the steps, and change in nothing but versions and hashes.
	wanted, aside map[place]change
}

func isAside(at place, c change) bool {
	return asideFile.MatchString(at.File) || comment.MatchString(c.was)
}

func goalOf(commit patch) goal {
	g := goal{wanted: map[place]change{}, aside: map[place]change{}}
	for at, c := range commit.changes {
		for _, s := range c.steps {
			if !isAside(at, c) && !isHash(s.from) {
				g.steps, g.wanted[at] = append(g.steps, s), c
			}
		}
	}
	slices.SortFunc(g.steps, func(a, b step) int {
		return cmp.Or(len(b.from)-len(a.from), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	g.steps = slices.Compact(g.steps)
	for at, c := range commit.changes {
		if isAside(at, c) && slices.ContainsFunc(c.steps, func(s step) bool { return slices.Contains(g.steps, s) }) {
			g.aside[at] = c
		}
	}
	return g
}

// target is the version that the commit gives a pin, or "". A digest stands in for the one that a registry would state.
func (g goal) target(p pin) string {
	for _, s := range g.steps {
		for _, plus := range []string{"+", "-", "_"} { // a tag spells a version's + in either way
			tag := substitute(p.Tag, step{strings.ReplaceAll(s.from, "+", plus), strings.ReplaceAll(s.to, "+", plus)})
			switch digest := imageDigest.FindString(g.wanted[p.place].now); {
			case tag == p.Tag:
			case digest == "" && p.Digest == "":
				return tag
			default:
				return tag + "@" + cmp.Or(digest, "sha256:"+strings.Repeat("0", 64))
			}
		}
	}
	return ""
}

// judgeMerged lets bumper find the pin itself, in the whole tree before the commit.
func judgeMerged(ctx context.Context, w *checkout, c bump) (o outcome, err error) {
	if err := gitSteps(ctx, w.dir, "update-ref HEAD "+c.commit+"^", "read-tree --reset -u HEAD"); err != nil {
		return o, err
	}
	theirs, err := diff(ctx, w.dir, "diff-tree", "HEAD", c.commit)
	if err != nil {
		return o, err
	}
	g := goalOf(theirs)
	moved, err := movePins(ctx, w, c, g)
	if err != nil {
		return o, err
	}
	ours, err := diff(ctx, w.dir, "diff-files")
	// A checksum needs a download, which an offline run cannot make.
	isAlike := func(at place) bool {
		return anyHash.ReplaceAllString(ours.changes[at].now, "") == anyHash.ReplaceAllString(theirs.changes[at].now, "")
	}
	o = outcome{unseen: len(moved) == 0, hasAside: len(g.aside) > 0, asideAlike: true}
	for at := range g.aside {
		o.asideAlike = o.asideAlike && isAlike(at)
	}
	copies := map[string]bool{}
	for at, line := range g.wanted {
		copies[strings.TrimSpace(line.was)] = true
		if edit, isEdited := ours.changes[at]; !isEdited {
			o.missed = append(o.missed, at.show("missed", line.was))
		} else if !isAlike(at) {
			o.wrong = append(o.wrong, at.show("wrong", cmp.Or(edit.now, edit.was)))
		}
	}
	for at, edit := range ours.changes {
		statesPin := func(p pin) bool { return strings.Contains(edit.was, path.Base(p.Image)+":"+p.Tag) }
		switch _, isTheirs := theirs.changes[at]; {
		case isTheirs:
		case isAside(at, edit):
			o.asideExtra = true
		case !copies[strings.TrimSpace(edit.was)] && !slices.ContainsFunc(moved, statesPin):
			o.wrong = append(o.wrong, at.show("wrong", cmp.Or(edit.now, edit.was)))
		}
	}
	return o, err
}

// movePins sets each pin of the upstream whose edits reach a wanted line that no earlier one has.
func movePins(ctx context.Context, w *checkout, c bump, g goal) (moved []pin, err error) {
	var scan struct{ Pins []pin }
	out, err := w.bumper(ctx, w.dir, "scan")
	if err := cmp.Or(err, json.Unmarshal(out, &scan)); err != nil {
		return nil, fmt.Errorf("bumper scan: %w", err)
	}
	onWantedLines := slices.DeleteFunc(slices.Clone(scan.Pins), func(p pin) bool { return g.wanted[p.place].steps == nil })
	left, tried := maps.Clone(g.wanted), map[[2]string]bool{}
	for _, p := range append(onWantedLines, scan.Pins...) {
		if len(left) == 0 || !p.isOf(c.names) || tried[[2]string{p.Image, p.Tag}] {
			continue
		}
		tried[[2]string{p.Image, p.Tag}] = true
		set := []string{"set", p.Image, g.target(p), "--from", p.Tag, "--offline"}
		if set[2] == "" {
			continue
		}
		var preview struct{ Bumps []struct{ Edits []place } }
		if out, err = w.bumper(ctx, w.dir, append(set, "--dry-run")...); err != nil {
			return nil, err
		}
		_ = json.Unmarshal(out, &preview) // a refusal prints nothing
		before := len(left)
		for _, one := range preview.Bumps {
			for _, at := range one.Edits {
				delete(left, at)
			}
		}
		if len(left) < before {
			if _, err := w.bumper(ctx, w.dir, set...); err != nil {
				return nil, err
			}
			moved = append(moved, p)
		}
	}
	return moved, nil
}

// isOf tells whether bumper follows the pin, and its name after the host has one of the words.
func (p pin) isOf(words []string) bool {
	_, name, _ := strings.Cut(strings.Replace(strings.ToLower(p.Image), "://", "", 1), "/")
	return p.Skipped == "" && p.Unresolved == "" && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
