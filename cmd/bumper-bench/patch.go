package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	hexDigits = "0123456789abcdef"
	// Longer lines are minified data, and a longer hunk is a rewrite: neither is paired up.
	maxLine, maxHunk = 2000, 200
)

var (
	vendored = regexp.MustCompile(`(^|/)(vendor|node_modules|third_party|Godeps)/`)
	comment  = regexp.MustCompile(`^\s*(#|//)`)
	word     = regexp.MustCompile(`^[0-9a-z]+`)
	numbers  = regexp.MustCompile(`^\d+(\.\d+)+`)
	// counter is a suffix such as -rc.1 or +k3s1. Its group is set if a word goes on after it.
	counter = regexp.MustCompile(`^[-+_](?:alpha|beta|rc|build|k0s|k3s|rke2r|gke|ls|r|master-|main-)?\.?\d+([a-z]?)`)
)

type place struct {
	File string
	Line int
}

func (p place) show(what, text string) string {
	return fmt.Sprintf("%s:%d: %s %.140q", p.File, p.Line, what, strings.TrimSpace(text))
}

// change is a line that a patch removes.
type change struct {
	was string
	// now is the line that replaces it, if only versions and hashes differ; steps are those that do.
	now   string
	steps []step
}

type step struct{ from, to string }

// patch has its changes by their place before it, and the lines that each file gains.
type patch struct {
	changes map[place]change
	added   map[string][]string
}

// diff runs one of git's plumbing commands, whose output no setting of the user's alters.
func diff(ctx context.Context, dir, command string, commits ...string) (patch, error) {
	text, err := git(ctx, dir, append([]string{command, "--patch", "--unified=0", "--no-renames"}, commits...)...)
	p := patch{map[place]change{}, map[string][]string{}}
	for _, section := range strings.Split("\n"+text, "\ndiff --git ")[1:] {
		hunks := strings.Split(section, "\n@@ -")
		names, _, _ := strings.Cut(hunks[0], "\n")
		if file := names[len(names)/2+len(" b/"):]; !vendored.MatchString(file) {
			for _, hunk := range hunks[1:] {
				p.addHunk(file, hunk)
			}
		}
	}
	return p, err
}

func (p patch) addHunk(file, hunk string) {
	first, _ := strconv.Atoi(word.FindString(hunk))
	sides := map[string][]string{}
	for _, row := range strings.Split(hunk, "\n")[1:] {
		if row != "" {
			sides[row[:1]] = append(sides[row[:1]], row[1:])
		}
	}
	added := sides["+"]
	p.added[file] = append(p.added[file], added...)
	var forms []string
	for _, line := range added {
		form, _ := tokenize(line)
		forms = append(forms, form)
	}
	for i, was := range sides["-"] {
		c := change{was: was}
		form, before := tokenize(was)
		if k := slices.Index(forms[:min(len(forms), maxHunk)], form); k >= 0 && len(was) < maxLine {
			c.now = added[k]
			added, forms = slices.Delete(added, k, k+1), slices.Delete(forms, k, k+1)
			_, after := tokenize(c.now)
			for n := range min(len(before), len(after)) {
				if before[n] != after[n] {
					c.steps = append(c.steps, step{before[n], after[n]})
				}
			}
		}
		p.changes[place{file, first + i}] = c
	}
}

// tokenize returns a line with a NUL for each version and hash, and those in their order.
func tokenize(line string) (form string, tokens []string) {
	if len(line) >= maxLine {
		return line, nil
	}
	var rest []byte
	for at := 0; at < len(line); {
		if token := tokenAt(line, at); token != "" {
			rest, tokens, at = append(rest, 0), append(tokens, token), at+len(token)
		} else {
			rest, at = append(rest, line[at]), at+1
		}
	}
	return string(rest), tokens
}

func tokenAt(line string, at int) string {
	previous := line[max(0, at-1):at]
	if strings.IndexByte(hexDigits, line[at]) < 0 {
		return ""
	}
	if run := word.FindString(line[at:]); isHash(run) && !word.MatchString(previous) {
		return run
	}
	version := numbers.FindString(line[at:])
	if version == "" || strings.ContainsAny(previous, "0123456789.") {
		return ""
	}
	for {
		suffix := counter.FindStringSubmatch(line[at+len(version):])
		if suffix == nil || suffix[1] != "" {
			return version
		}
		version += suffix[0]
	}
}

func isHash(text string) bool {
	return len(text) >= 32 && len(text) <= 128 && strings.Trim(text, hexDigits) == ""
}

var numberGoesOn = regexp.MustCompile(`^\.?\d`)

// substitute applies the first step that fits at each place, except inside a longer number.
func substitute(text string, steps ...step) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		k := slices.IndexFunc(steps, func(s step) bool {
			rest, fits := strings.CutPrefix(text[at:], s.from)
			return fits && s.from != "" && !strings.ContainsAny(text[max(0, at-1):at], "0123456789.") && !numberGoesOn.MatchString(rest)
		})
		if k < 0 {
			out.WriteByte(text[at])
			at++
		} else {
			out.WriteString(steps[k].to)
			at += len(steps[k].from)
		}
	}
	return out.String()
}
