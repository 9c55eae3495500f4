package main

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const maxFile = 1 << 20

var (
	optionalFile = regexp.MustCompile(`(^|/)(testdata|tests/integration)/|(\.(html|md|rst|txt)|_test\.go|bindata\.go)$`)
	buildFile    = regexp.MustCompile(`(^|/)(Makefile|VERSION)$`)
	historyFile  = regexp.MustCompile(`(?i)(^|/)releases/|release-?notes|change-?log`)
)

// judgeReplay tells bumper the image, in a repository of the files that state it or its version.
func judgeReplay(ctx context.Context, w *checkout, c bump) (o outcome, err error) {
	theirs, err := diff(ctx, w.dir, "diff-tree", c.commit+"^", c.commit)
	if err != nil {
		return o, err
	}
	files, err := filesAbout(ctx, w, c)
	if err != nil {
		return o, err
	}
	dir := w.dir + ".case"
	defer os.RemoveAll(dir)
	if err := commitFiles(ctx, dir, files); err != nil {
		return o, err
	}
	for i := 0; i < len(c.names) && !w.literal; i++ {
		if _, err := w.bumper(ctx, dir, "set", c.names[i], c.to, "--from", c.from, "--offline"); err != nil {
			return o, err
		}
	}
	for file, before := range files {
		after, err := os.ReadFile(filepath.Join(dir, file))
		if err != nil {
			return o, err
		}
		for i := 0; i < len(c.names) && w.literal; i++ {
			reference := regexp.MustCompile(regexp.QuoteMeta(c.names[i]+":"+c.from) + `([^\w.-]|$)`)
			after = reference.ReplaceAll(after, []byte(c.names[i]+":"+c.to+"$1"))
		}
		c.compare(&o, theirs, file, strings.Split(before, "\n"), strings.Split(string(after), "\n"))
	}
	return o, nil
}

// spellings are the step as the tags have it, without their v, and also without their suffix.
func (c bump) spellings() []step {
	bare := step{strings.TrimPrefix(c.from, "v"), strings.TrimPrefix(c.to, "v")}
	core := step{strings.Split(bare.from, "-")[0], strings.Split(bare.to, "-")[0]}
	return slices.DeleteFunc([]step{{c.from, c.to}, bare, core}, func(s step) bool { return s.from == s.to })
}

func (c bump) hasName(holds func(name string) bool) bool {
	return slices.ContainsFunc(c.names, func(image string) bool { return holds(path.Base(image)) })
}

func filesAbout(ctx context.Context, w *checkout, c bump) (map[string]string, error) {
	grep, parent := []string{"grep", "-I", "--files-with-matches", "--null", "--fixed-strings", "--no-color"}, c.commit+"^"
	for _, s := range c.spellings() {
		grep = append(grep, "-e", s.from)
	}
	for _, image := range c.names {
		grep = append(grep, "-e", "/"+path.Base(image)+":")
	}
	found, err := git(ctx, w.dir, append(grep, parent)...)
	files := map[string]string{}
	for object := range strings.SplitSeq(found, "\x00") {
		file := strings.TrimPrefix(object, parent+":")
		if !filepath.IsLocal(file) || vendored.MatchString(file) {
			continue
		}
		text, err := git(ctx, w.dir, "cat-file", "blob", object)
		if err != nil {
			return nil, err
		}
		statesImage := func(name string) bool { return strings.Contains(text, "/"+name+":") }
		if len(text) <= maxFile && (c.hasName(statesImage) || substitute(text, c.spellings()...) != text) {
			files[file] = text
		}
	}
	return files, err
}

func (c bump) compare(o *outcome, theirs patch, file string, before, after []string) {
	if len(before) != len(after) {
		o.wrong = append(o.wrong, file+": wrong number of lines")
		return
	}
	for i, was := range before {
		at := place{file, i + 1}
		_, isTheirs := theirs.changes[at]
		if !isTheirs && after[i] == was {
			continue
		}
		want, fold := substitute(was, c.spellings()...), strings.NewReplacer("-", "_").Replace
		// A build file's version is the image's own release, unless the line names the image.
		isOptional := optionalFile.MatchString(file) || comment.MatchString(was) ||
			buildFile.MatchString(file) && !c.hasName(func(name string) bool { return strings.Contains(fold(strings.ToLower(was)), fold(name)) })
		isWanted := isTheirs && !isOptional && want != was && slices.Contains(theirs.added[file], want)
		isOverlooked := want != was && !historyFile.MatchString(file) && c.hasName(func(name string) bool { return strings.Contains(was, name+":"+c.from) })
		switch {
		case isWanted && after[i] == was:
			o.missed = append(o.missed, at.show("missed", was))
		case isWanted && after[i] != want, !isTheirs && !isOverlooked:
			o.wrong = append(o.wrong, at.show("wrong", after[i]))
		}
	}
}
