package main

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bumper/bumper/tracker/config"
)

// codeBlock matches a fenced block. One with four backticks may hold others.
var codeBlock = regexp.MustCompile("(?ms)^````(\\w*)\n(.*?)^````$|^```(\\w*)\n(.*?)^```$")

// TestDocs tries the examples of the manual:
//
//   - a yaml block that starts with "# .bumper.yaml" must load;
//   - bumper's commands and flags in an sh block must exist;
//   - a console block is run in the demo's repository, which is fresh for each
//     page, and must print what it shows. A line "..." stands for any lines.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("no docs found: %v", err)
	}
	readme, _ := filepath.Glob("../../README.md")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, page := range append(pages, readme...) {
		t.Run(filepath.Base(page), func(t *testing.T) { tryPage(t, page) })
	}
}

func tryPage(t *testing.T, page string) {
	text := readText(t, page)
	var stage *app
	tried := codeBlock.ReplaceAllStringFunc(text, func(block string) string {
		parts := codeBlock.FindStringSubmatch(block)
		switch language, body := parts[1]+parts[3], parts[2]+parts[4]; language {
		case "yaml":
			tryConfiguration(t, body)
		case "sh":
			tryCommandLines(t, body)
		case "console":
			if stage == nil {
				stage = newStage(t)
			}
			return strings.Replace(block, body, replay(t, stage, body), 1)
		}
		return block
	})
	compareWithFile(t, page, tried)
}

func tryConfiguration(t *testing.T, body string) {
	if !strings.HasPrefix(body, "# "+config.FileName) {
		return
	}
	if _, err := config.Load(fstest.MapFS{config.FileName: {Data: []byte(body)}}); err != nil {
		t.Errorf("%v, in:\n%s", err, body)
	}
}

var bumperLine = regexp.MustCompile(`(?m)^\s*(?:\w+=\S* )*(?:\./|go run \./cmd/)?bumper (.*)`)

func tryCommandLines(t *testing.T, script string) {
	for _, match := range bumperLine.FindAllStringSubmatch(strings.ReplaceAll(script, "\\\n", " "), -1) {
		root := (&app{stdout: io.Discard}).rootCommand()
		cmd, rest, err := root.Find(shellWords(match[1]))
		if err == nil {
			cmd.InitDefaultHelpFlag()
			cmd.InitDefaultVersionFlag()
			err = cmd.ParseFlags(rest)
		}
		if err == nil && !cmd.Flags().Changed("help") {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil && !errors.Is(err, exec.ErrNotFound) { // an example may name a program that is not installed
			t.Errorf("%s: %v", match[0], err)
		}
	}
}

var shellWord = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)

// shellWords splits a line as far as its first pipe, redirection or comment.
func shellWords(line string) (words []string) {
	for _, word := range shellWord.FindAllString(line, -1) {
		if strings.ContainsAny(word[:1], "|>&;#") {
			break
		}
		words = append(words, strings.NewReplacer(`'`, "", `"`, "").Replace(word))
	}
	return words
}

// newStage is the demo's, on a fixed day and an 80-column screen.
func newStage(t *testing.T) *app {
	t.Helper()
	a := &app{
		getenv: func(name string) string { return map[string]string{"COLUMNS": "80"}[name] },
		now:    func() time.Time { return time.Date(2026, time.March, 2, 6, 0, 0, 0, time.UTC) },
	}
	stage, stop, err := a.demoApp(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return stage
}

// replay returns the transcript with each output that is wrong replaced.
func replay(t *testing.T, stage *app, transcript string) string {
	steps := strings.Split("\n"+transcript, "\n$ ")
	var result strings.Builder
	for _, step := range steps[1:] {
		command, shown, _ := strings.Cut(strings.TrimSuffix(step, "\n")+"\n", "\n")
		if output := runLine(t, stage, command); !shows(shown, output) {
			shown = output
		}
		result.WriteString("$ " + command + "\n" + shown)
	}
	return result.String()
}

func runLine(t *testing.T, stage *app, line string) string {
	var output strings.Builder
	switch words := shellWords(line); words[0] {
	case "bumper":
		stage.stdout, stage.stderr = &output, &output
		code := stage.run(t.Context(), words[1:])
		if !slices.Contains([]int{exitDone, exitFound}, code) {
			t.Errorf("%s: exit code %d\n%s", line, code, &output)
		}
	case "git":
		git := exec.Command("git", words[1:]...)
		git.Dir, git.Stdout, git.Stderr = stage.dir, &output, &output
		if err := git.Run(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, &output)
		}
	default:
		t.Errorf("%s: a console block runs bumper and git only; use an sh block", line)
	}
	return output.String()
}

func shows(shown, output string) bool {
	pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllString(regexp.QuoteMeta(shown), `(?:.*\n)*`)
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(output)
}

var (
	markdownLink    = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]+))?\)`)
	markdownHeading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor     = regexp.MustCompile(`[^\w -]`)
)

// TestDocsLinks follows each link to a file of this repository, and to a heading in it.
func TestDocsLinks(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		for _, link := range markdownLink.FindAllStringSubmatch(prose(t, page), -1) {
			target, anchor := page, link[2]
			if strings.Contains(link[1], "://") {
				continue
			} else if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

func prose(t *testing.T, page string) string {
	return codeBlock.ReplaceAllString(readText(t, page), "")
}

// anchors spells the headings as GitHub does in a link.
func anchors(text string) (names []string) {
	for _, heading := range markdownHeading.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
