package formats

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
)

var prefixedAppVersion = regexp.MustCompile(`"v%s" \$?\.Chart\.AppVersion|[:"]v\{\{-? *\$?\.Chart\.AppVersion`)

var shortHelper = regexp.MustCompile(`\{\{-?\s*define\s+"([^"]+)"\s*-?\}\}\s*(\S.*?)\s*\{\{-?\s*end\s*-?\}\}`)

// chart is a local Helm chart, as far as its images depend on it.
type chart struct {
	metadata, values helmFile
	fallbacks        []fallback
	// helpers has the named templates that are one line of text and actions.
	helpers map[string]values.Part
}

// fallback is a line of a template that makes a tag of appVersion.
type fallback struct{ template, line string }

type helmFile struct {
	document *scope.Document
	root     *outline.Node
}

// ChartFolder returns the folder of the chart that file belongs to.
func ChartFolder(tree *source.Tree, file string) (string, bool) {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		if tree.Has(path.Join(folder, "Chart.yaml")) {
			return folder, true
		}
		if folder == "." {
			return "", false
		}
	}
}

func (f *fileScan) chart() *chart {
	folder, found := ChartFolder(f.scan.tree, f.file.Path)
	if !found {
		return &chart{}
	}
	load, _ := f.scan.charts.LoadOrStore(folder, sync.OnceValue(func() *chart { return loadChart(f.scan.tree, folder) }))
	return load.(func() *chart)() //nolint:forcetypeassert // the map holds nothing else
}

// loadChart passes over files that it cannot read: the scan reports each of them.
func loadChart(tree *source.Tree, folder string) *chart {
	read := func(name string) helmFile {
		if file, _ := tree.Read(path.Join(folder, name)); file != nil {
			document := scope.Read(file)
			return helmFile{document, document.Manifest.First()}
		}
		return helmFile{}
	}
	loaded := &chart{metadata: read("Chart.yaml"), values: read("values.yaml"), helpers: map[string]values.Part{}}
	for _, template := range tree.Below(path.Join(folder, "templates")) {
		file, _ := tree.Read(template)
		if file != nil && strings.Contains(file.Text, "define") {
			for _, match := range shortHelper.FindAllStringSubmatchIndex(file.Text, -1) {
				loaded.helpers[file.Text[match[2]:match[3]]] = values.Written(file, match[4], match[5])[0]
			}
		}
		if file == nil || !strings.Contains(file.Text, "AppVersion") {
			continue
		}
		for line := range file.Lines {
			lower := strings.ToLower(line.Text)
			if strings.Contains(lower, ".appversion") && (strings.Contains(lower, "image") || strings.Contains(lower, "tag")) {
				loaded.fallbacks = append(loaded.fallbacks, fallback{template, line.Text})
			}
		}
	}
	return loaded
}

func (f *fileScan) isChartValues() bool {
	return path.Base(f.file.Path) == "values.yaml" && f.scan.tree.Has(path.Join(path.Dir(f.file.Path), "Chart.yaml"))
}

// appVersion returns the tag that an empty one falls back on. A nested image may be
// a subchart's database, so it gets the chart's appVersion only if a template says
// so, or if its name has the chart's.
func (f *fileScan) appVersion(block *outline.Node, image string) values.Text {
	if !f.isChartValues() {
		return nil
	}
	own := f.chart()
	if above := block.Up(); above != nil {
		name := own.metadata.root.Get("name").Text()
		index := slices.IndexFunc(own.fallbacks, func(each fallback) bool { return strings.Contains(each.line, above.Key+"."+block.Key) })
		if index >= 0 {
			f.dependOn(own.fallbacks[index].template)
		} else if name == "" || !strings.Contains(image, name) {
			return nil
		}
	}
	version := values.Evaluate(values.Var{Path: []string{"Chart", "AppVersion"}}, f)[0]
	if !version.IsKnown() {
		return nil
	}
	index := slices.IndexFunc(own.fallbacks, func(each fallback) bool { return prefixedAppVersion.MatchString(each.line) })
	if index >= 0 && !strings.HasPrefix(version.String(), "v") {
		f.dependOn(own.fallbacks[index].template)
		return slices.Concat(values.Implied("v"), version)
	}
	return version
}

// chartValue looks up Values.a.b or Chart.AppVersion.
func (f *fileScan) chartValue(keys ...string) []values.Binding {
	own := f.chart()
	from := own.values
	if keys[0] == "Chart" {
		from = own.metadata
	}
	node := from.root.Get(keys[1:]...)
	// 0.0.0 stands for a version that is filled in at release.
	if text := node.Text(); text == "" || bare(text) == "0.0.0" || strings.Contains(text, "{{") || own.metadata.document == nil {
		return nil
	}
	f.dependOn(own.metadata.document.File.Path)
	f.dependOn(from.document.File.Path)
	return []values.Binding{{Name: strings.Join(keys, "."), Value: from.document.Expr(node), Place: from.document.File.At(node.Offset), Scope: noVariables{}}}
}

// helper looks up a named template.
func (f *fileScan) helper(name string) []values.Binding {
	body, found := f.chart().helpers[name]
	if !found {
		return nil
	}
	f.dependOn(body.File.Path)
	return []values.Binding{{Value: template.Parse(body), Place: body.Place(), Scope: f}}
}

// withoutTemplateDuplicates removes the pins of chart templates that only put together
// an image which the chart's values already pin.
func withoutTemplateDuplicates(pins []Pin) []Pin {
	hasValues, stated := map[string]bool{}, map[source.Place]bool{}
	for _, pin := range pins {
		if path.Base(pin.File.Path) == "values.yaml" {
			hasValues[path.Dir(pin.File.Path)] = true
			if version := pin.Version(); version.File != nil {
				stated[version.File.At(version.Offset)] = true
			}
		}
	}
	return slices.DeleteFunc(pins, func(pin Pin) bool {
		folder, _, isTemplate := strings.Cut("/"+pin.File.Path, "/templates/")
		if !isTemplate || !hasValues[path.Clean("."+folder)] || len(pin.NameText) == 0 {
			return false
		}
		if last := pin.NameText[len(pin.NameText)-1]; last.File == pin.File && strings.Trim(last.Text, "/-") != "" {
			return false // the template names the image itself
		}
		version := pin.Version()
		return pin.Unresolved.IsSet() || version.File == nil || stated[version.File.At(version.Offset)]
	})
}
