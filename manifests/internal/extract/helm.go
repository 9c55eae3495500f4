package extract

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
	"github.com/bumper/bumper/manifests/version"
)

var prefixedAppVersion = regexp.MustCompile(`"v%s" \$?\.Chart\.AppVersion|[:"]v\{\{-? *\$?\.Chart\.AppVersion`)

var shortHelper = regexp.MustCompile(`\{\{-?\s*define\s+"([^"]+)"\s*-?\}\}\s*(\S.*?)\s*\{\{-?\s*end\s*-?\}\}`)

// localChart is a Helm chart in the tree, as far as its images depend on it.
type localChart struct {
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

func (f *File) chart() *localChart {
	folder, found := f.run.tree.ChartFolder(f.Source.Path)
	if !found {
		return &localChart{}
	}
	load, _ := f.run.charts.LoadOrStore(folder, sync.OnceValue(func() *localChart { return f.run.loadChart(folder) }))
	return load.(func() *localChart)() //nolint:forcetypeassert // the map holds nothing else
}

// loadChart passes over files that it cannot read: the scan reports each of them.
func (r *Run) loadChart(folder string) *localChart {
	read := func(name string) helmFile {
		if document := r.library.Document(path.Join(folder, name)); document != nil {
			return helmFile{document, document.Manifest.First()}
		}
		return helmFile{}
	}
	loaded := &localChart{metadata: read("Chart.yaml"), values: read("values.yaml"), helpers: map[string]values.Part{}}
	for _, template := range r.tree.Below(path.Join(folder, "templates")) {
		file := r.library.Keep(template, source.WithoutCRDs)
		if file != nil && file.HasAny("define") {
			for _, match := range shortHelper.FindAllStringSubmatchIndex(file.Text, -1) {
				loaded.helpers[file.Text[match[2]:match[3]]] = values.Written(file, match[4], match[5])[0]
			}
		}
		if file == nil || !file.HasAny("AppVersion") {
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

// IsChartValues tells whether the file is a chart's own values.yaml.
func (f *File) IsChartValues() bool {
	return path.Base(f.Source.Path) == "values.yaml" && f.run.tree.Has(path.Join(path.Dir(f.Source.Path), "Chart.yaml"))
}

// AppVersion returns the tag that an empty one falls back on. A nested image may be
// a subchart's database, so it gets the chart's appVersion only if a template says
// so, or if its name has the chart's.
func (f *File) AppVersion(block *outline.Node, image string) values.Text {
	if !f.IsChartValues() {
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
func (f *File) chartValue(keys ...string) []values.Binding {
	own := f.chart()
	from := own.values
	if keys[0] == "Chart" {
		from = own.metadata
	}
	node := from.root.Get(keys[1:]...)
	text := node.Text()
	isFilledInLater := version.Bare(text) == "0.0.0" || strings.Contains(text, "{{")
	if text == "" || isFilledInLater || own.metadata.document == nil {
		return nil
	}
	f.dependOn(own.metadata.document.File.Path)
	f.dependOn(from.document.File.Path)
	return []values.Binding{{Name: strings.Join(keys, "."), Value: from.document.Expr(node), Place: from.document.File.At(node.Offset), Scope: NoVariables{}}}
}

// helper looks up a named template.
func (f *File) helper(name string) []values.Binding {
	body, found := f.chart().helpers[name]
	if !found {
		return nil
	}
	f.dependOn(body.File.Path)
	return []values.Binding{{Value: template.Parse(body), Place: body.Place(), Scope: f}}
}
