package finish

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	makeCall = regexp.MustCompile(`\bmake ([\w./-]*\w)`)
	makeRule = regexp.MustCompile(`^([\w][\w./-]*)\s*:(?:[^=]|$)`)
	// wellKnownGenerators are told by the marks that they leave.
	wellKnownGenerators = []struct {
		mark    *regexp.Regexp
		program string
	}{
		{regexp.MustCompile(`helm-docs`), "helm-docs"},
		{regexp.MustCompile(`(?i)tf_docs|terraform docs`), "terraform-docs"},
	}
)

// target is a rule of a Makefile.
type target struct{ name, recipe, command string }

// withGenerator words the command that writes a file, or is empty. The notice is its header or its marker.
func (x *Index) withGenerator(name, notice string) string {
	if command := cmp.Or(x.scanned.RoleOf(name).Command, x.generatorOf(name, notice)); command != "" {
		return " with " + command
	}
	return ""
}

// generatorOf tries what the notice names, then a recipe that names the file or its program, and then the usual target.
func (x *Index) generatorOf(name, notice string) string {
	targets := x.targetsAbove(name)
	commandOf := func(fits func(target) bool) string {
		if i := slices.IndexFunc(targets, fits); i >= 0 {
			return targets[i].command
		}
		return ""
	}
	called, program, script := makeCall.FindStringSubmatch(notice), "", ""
	for _, known := range wellKnownGenerators {
		if known.mark.MatchString(notice) {
			program = known.program
		}
	}
	for _, word := range fileName.FindAllString(notice, -1) {
		if ending := path.Ext(word); (ending == ".sh" || ending == ".py") && x.tree.Has(path.Clean(word)) {
			script = cmp.Or(script, path.Clean(word))
		}
	}
	return cmp.Or(
		commandOf(func(t target) bool { return called != nil && t.name == called[1] }),
		script,
		commandOf(func(t target) bool { return program != "" && strings.Contains(t.recipe, program) }),
		program,
		commandOf(func(t target) bool { return t.name == name }),
		commandOf(func(t target) bool { return t.name == "generate" }),
	)
}

// targetsAbove returns the rules of the Makefiles in the folders that hold a file, the nearest first.
func (x *Index) targetsAbove(name string) (targets []target) {
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		makefile, command := x.file(path.Join(folder, "Makefile")), "make -C "+folder+" "
		if makefile == nil {
			continue
		} else if folder == "." {
			command = "make "
		}
		for line := range makefile.Lines {
			if match := makeRule.FindStringSubmatch(line.Text); match != nil {
				targets = append(targets, target{name: match[1], command: command + match[1]})
			} else if last := len(targets) - 1; last >= 0 && strings.HasPrefix(line.Text, "\t") && !installs.MatchString(line.Text) {
				targets[last].recipe += strings.ToLower(strings.ReplaceAll(line.Text, "_", "-")) // as in $(HELM_DOCS)
			}
		}
	}
	return targets
}

// installs tells a line that only fetches a program.
var installs = regexp.MustCompile(`\b(?:install|curl|wget|go-get-tool)\b`)
