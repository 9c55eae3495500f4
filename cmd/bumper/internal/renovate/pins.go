package renovate

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
)

type customManager struct {
	place
	filePatterns
	CustomType, MatchStringsStrategy             string
	MatchStrings                                 words
	DepNameTemplate, PackageNameTemplate         string
	DatasourceTemplate, RegistryURLTemplate      string
	CurrentValueTemplate, ExtractVersionTemplate string
}

type line struct {
	file   string
	number int
}

// statement is what a custom manager says of a version that it matches.
type statement struct {
	value, depName, packageName, datasource string
	// isWhole is set when Renovate certainly takes it in the same way.
	isWhole bool
}

// addPins runs the custom managers, and writes an entry for what they find and bumper does not.
func (m *importer) addPins(found []manifests.Pin) error {
	if len(m.custom) == 0 {
		return nil
	}
	var files []string
	err := fs.WalkDir(m.Files, m.Folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() && !m.isIgnored(file) {
			files = append(files, file)
		}
		return nil
	})
	for _, c := range m.custom {
		if !m.isEnabled(dependency{isRead: true, managers: []string{customManagerName}}) {
			m.note(c.place, Unused, "enabledManagers leaves it out")
			continue
		}
		patterns := c.compile()
		own := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return patterns.match(file) != yes })
		matches, before, lost := 0, len(m.notes), []line{}
		for _, expression := range c.MatchStrings {
			compiled, err := regexp.Compile(expression)
			if err != nil || cmp.Or(c.CustomType, "regex") != "regex" {
				m.note(c.place, Lost, "pins takes regular expressions in Go's syntax only")
				continue
			}
			for _, file := range own {
				count, unstated := m.search(c, compiled, file, found)
				matches, lost = matches+count, append(lost, unstated...)
			}
		}
		if len(lost) > 0 {
			m.note(c.place, Lost, fmt.Sprintf("pins cannot state the upstream or the form of %d of its %d versions, as at %s:%d", len(lost), matches, lost[0].file, lost[0].number))
		} else if matches == 0 && len(m.notes) == before {
			m.note(c.place, Unused, "it matches nothing here")
		}
	}
	return err
}

// search returns the number of versions that it found, and those that bumper will not track.
func (m *importer) search(c customManager, expression *regexp.Regexp, file string, found []manifests.Pin) (count int, lost []line) {
	text, value := m.file(file).text, 2*expression.SubexpIndex("currentValue")
	if m.Folder != "." {
		file = strings.TrimPrefix(file, m.Folder+"/")
	}
	for _, match := range expression.FindAllStringSubmatchIndex(text, -1) {
		if value < 0 || match[value] < 0 {
			continue
		}
		count++
		groups := map[string]string{}
		for i, name := range expression.SubexpNames() {
			if name != "" && match[2*i] >= 0 {
				groups[name] = text[match[2*i]:match[2*i+1]]
			}
		}
		at, fields := line{file, 1 + strings.Count(text[:match[value]], "\n")}, c.fields(groups)
		stated := statement{value: groups["currentValue"], datasource: fields["datasource"]}
		stated.depName, stated.packageName = cmp.Or(fields["depName"], fields["packageName"]), cmp.Or(fields["packageName"], fields["depName"])
		isAlone := cmp.Or(c.MatchStringsStrategy, "any") == "any" && c.CurrentValueTemplate == "" // no other match or template has a say
		stated.isWhole = isAlone && stated.datasource != "" && upstreamName.MatchString(stated.depName) && upstreamName.MatchString(stated.packageName)
		m.stated[at] = stated
		if slices.ContainsFunc(found, func(pin manifests.Pin) bool {
			return pin.File == file && pin.Unresolved == "" && (pin.Line == at.number || pin.Tag == groups["currentValue"] && path.Base(pin.Upstream) == path.Base(fields["depName"]))
		}) {
			continue
		}
		if entry, ok := pinOf(expression.String(), groups, fields); ok && isAlone && isGlob(file) {
			m.out.addPin(entry, file)
		} else {
			lost = append(lost, at)
		}
	}
	return count, lost
}

var (
	variable     = regexp.MustCompile(`\{\{\{? *(\w+) *\}?\}\}`)
	conditional  = regexp.MustCompile(`\{\{#if (\w+)\}\}(.*?)(?:\{\{else\}\}(.*?))?\{\{/if\}\}`)
	upstreamName = regexp.MustCompile(`^[\w-][\w.:/-]*$`)
)

// fields fills in the templates' variables and plain conditions. Other Handlebars stays as it is.
func (c customManager) fields(groups map[string]string) map[string]string {
	fields := maps.Clone(groups)
	for _, field := range [][2]string{
		{"depName", c.DepNameTemplate}, {"packageName", c.PackageNameTemplate}, {"datasource", c.DatasourceTemplate},
		{"registryUrl", c.RegistryURLTemplate}, {"extractVersion", c.ExtractVersionTemplate},
	} {
		text := conditional.ReplaceAllStringFunc(field[1], func(block string) string {
			if parts := conditional.FindStringSubmatch(block); groups[parts[1]] != "" {
				return parts[2]
			}
			return conditional.FindStringSubmatch(block)[3]
		})
		if text != "" {
			fields[field[0]] = variable.ReplaceAllStringFunc(text, func(name string) string { return fields[strings.Trim(name, "{ }")] })
		}
	}
	if strings.Contains(fields["datasource"], "{{") {
		delete(fields, "datasource")
	}
	return fields
}

// pinOf narrows an expression to the one upstream of a match.
func pinOf(expression string, groups, fields map[string]string) (entry pin, ok bool) {
	source := manifests.Datasource{
		Name: fields["datasource"], Package: cmp.Or(fields["packageName"], fields["depName"]), RegistryURL: fields["registryUrl"], ExtractVersion: fields["extractVersion"],
	}
	found, _ := source.Upstream()
	switch repository, isOnGitHub := strings.CutPrefix(found.Upstream, "github.com/"); {
	case !upstreamName.MatchString(found.Upstream), found.Kind != manifests.Release && source.ExtractVersion != "":
		return entry, false
	case found.Kind == manifests.Image:
		entry.Image = found.Upstream
	case found.Kind == manifests.Chart:
		entry.Chart = found.Upstream
	case isOnGitHub && strings.Count(repository, "/") == 1:
		entry.Release = repository
	default:
		entry.Git = found.Upstream
	}
	expression = strings.ReplaceAll(expression, "(?P<", "(?<")
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if !strings.HasPrefix(group, "current") {
			expression = withLiteral(expression, group, groups[group])
		}
	}
	entry.TagPrefix = found.TagPrefix
	entry.Pattern = strings.NewReplacer("(?<version>", "(?:", "(?<digest>", "(?:", "(?<currentValue>", "(?P<version>", "(?<currentDigest>", "(?P<digest>").Replace(expression)
	return entry, source.Package != "" && strings.Contains(entry.Pattern, "(?P<version>")
}

// withLiteral replaces a named group, which ends at the first bracket that completes it.
func withLiteral(expression, group, text string) string {
	start := strings.Index(expression, "(?<"+group+">")
	for end := start + 1; start >= 0 && end <= len(expression); end++ {
		if _, err := regexp.Compile(expression[start:end]); err == nil {
			return expression[:start] + "(?:" + regexp.QuoteMeta(text) + ")" + expression[end:]
		}
	}
	return expression
}
