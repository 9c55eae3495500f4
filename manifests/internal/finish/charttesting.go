package finish

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// chartLint is one run of `ct lint`, which fails a changed chart whose version stays.
type chartLint struct {
	// file runs it, or holds its settings.
	file string
	// parents are the folders that hold its charts.
	parents, excluded []string
}

var (
	ctCommand = regexp.MustCompile(`(?m)^[^#\n]*?(?:\bct|\$[({]CT[)}])"? +(lint-and-install|lint|install)\b(.*)`)
	// ctSkipsVersions has --all and --charts, with which ct compares no versions.
	ctSkipsVersions = regexp.MustCompile(`--check-version-increment[= ]"?false|--(?:all|charts)(?:[= ]|$)`)
	ctEnvironment   = regexp.MustCompile(`CT_CHECK_VERSION_INCREMENT\W+false`)
	ctSettingsName  = regexp.MustCompile(`^\.?ct(?:[-_.]\w+)?\.ya?ml$`)
	ctFlag          = regexp.MustCompile(`--(config|chart-dirs|excluded-charts)[= ]+["']?([^\s"']+)`)
	continuedLine   = regexp.MustCompile(`\\[ \t]*\n`)
)

// chartLintOf returns the file by which chart-testing checks a chart's version, or "".
func (x *Index) chartLintOf(folder string) string {
	for _, lint := range x.chartLints() {
		if (slices.Contains(lint.parents, path.Dir(folder)) || folder == "." && slices.Contains(lint.parents, ".")) && !slices.Contains(lint.excluded, path.Base(folder)) {
			return lint.file
		}
	}
	return ""
}

// indexChartLints takes settings alone for a run if no file runs ct, since CI may be defined elsewhere.
func (x *Index) indexChartLints() (lints []chartLint) {
	var settings []string
	for _, name := range x.tree.Paths {
		if ctSettingsName.MatchString(path.Base(name)) {
			settings = append(settings, name)
		}
	}
	isRun := false
	for _, name := range x.tree.Paths {
		if !mayRunChecks(name) || x.file(name) == nil || !x.file(name).HasAny(" lint", " install") {
			continue
		}
		text := continuedLine.ReplaceAllString(source.Normalize(x.file(name).Text), " ")
		for _, match := range ctCommand.FindAllStringSubmatch(text, -1) {
			arguments := strings.TrimSpace(match[2])
			if isRun = true; match[1] != "install" && !ctSkipsVersions.MatchString(arguments) && !ctEnvironment.MatchString(text) {
				lints = append(lints, x.chartLint(name, arguments, settings)...)
			}
		}
	}
	for i := 0; i < len(settings) && !isRun; i++ {
		if path.Dir(settings[i]) == "." || strings.HasPrefix(settings[i], ".") {
			lints = append(lints, x.chartLint(settings[i], "--config "+settings[i], settings)...)
		}
	}
	return lints
}

// mayRunChecks is true of the files of a CI system, and of the scripts that those call.
func mayRunChecks(name string) bool {
	language, isHidden := naming.LanguageOf(name, ""), strings.HasPrefix(name, ".")
	return naming.IsLive(name) && (isHidden || !strings.Contains(name, "/") || language == naming.Shell || language == naming.Make)
}

// chartLint returns nothing if the settings turn the check off.
func (x *Index) chartLint(file, arguments string, settings []string) []chartLint {
	flags := map[string]string{}
	for _, match := range ctFlag.FindAllStringSubmatch(arguments, -1) {
		flags[match[1]] = match[2]
	}
	var fields *outline.Node
	if name := ctSettingsFor(flags["config"], settings); name != "" || x.tree.Has(path.Clean(flags["config"])) {
		if found := x.file(cmp.Or(name, path.Clean(flags["config"]))); found != nil {
			parsed, _ := outline.Parse(found) // one past a limit has no fields
			fields = parsed.First()
		}
	}
	if fields.Get("check-version-increment").Text() == "false" || fields.Get("all").Text() == "true" || fields.Get("charts") != nil {
		return nil
	}
	list := func(key string) (items []string) {
		written := fields.Get(key).Text()
		for _, item := range fields.Get(key).Items() {
			written += "," + item.Text()
		}
		for _, item := range strings.FieldsFunc(cmp.Or(flags[key], written), func(r rune) bool { return r == ',' }) {
			items = append(items, path.Clean(item))
		}
		return items
	}
	lint := chartLint{file, list("chart-dirs"), list("excluded-charts")}
	if lint.parents == nil {
		lint.parents = []string{"charts"}
	}
	return []chartLint{lint}
}

// ctSettingsFor returns the file that --config names, or the one that ct finds by itself. The
// argument may have a variable or a container's folder in it.
func ctSettingsFor(argument string, settings []string) string {
	tests := []func(string) bool{
		func(name string) bool { return name == path.Clean(argument) },
		func(name string) bool { return path.Base(name) == path.Base(argument) },
		func(name string) bool { return argument == "" && (path.Dir(name) == "." || path.Dir(name) == ".ct") },
		func(string) bool { return strings.Contains(argument, "$") },
	}
	for _, isMeant := range tests {
		if i := slices.IndexFunc(settings, isMeant); i >= 0 {
			return settings[i]
		}
	}
	return ""
}
