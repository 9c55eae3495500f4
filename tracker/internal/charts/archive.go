// Package charts compares two versions of a Helm chart, for the values that a tree gives
// it. It is pure, and trusts no archive.
package charts

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/registry"
)

const (
	// maxUnpacked counts the tar stream, so headers and the archives of subcharts too.
	maxUnpacked = 64 << 20
	// maxFile is above the 5 MiB that Helm takes.
	maxFile = 8 << 20
	// maxCharts counts a subchart once for each alias.
	maxCharts = 300
	// maxActions keeps the parser of templates, which recurses for each condition, within its stack.
	maxActions = 50_000
)

// Chart is an unpacked archive. It does not change, so goroutines may share it.
type Chart struct {
	Name     string
	Metadata registry.ChartMetadata

	// parts are the chart itself, and then its subcharts.
	parts []part
	// defaults has those of subcharts under their keys.
	defaults mapping
	// comments has, by dotted key, the comment of a default.
	comments map[string]string
	// terms has, in lower case, the words and numbers of all its files.
	terms func() map[string]bool
	reads
}

// part is the chart or one of its subcharts.
type part struct {
	// key leads to its values. A library has its parent's.
	key []string
	// conditions are those of its own dependency entry and of its parents'.
	conditions [][]string
	isLibrary  bool
	files      files
	defaults   mapping // its own
}

// files are by their path inside a chart.
type files map[string][]byte

type metadata struct {
	Name        string `yaml:"name"`
	Type        string `yaml:"type"`
	AppVersion  string `yaml:"appVersion"`
	KubeVersion string `yaml:"kubeVersion"`
	Deprecated  string `yaml:"deprecated"`
	Annotations struct {
		Changes yaml.Node `yaml:"artifacthub.io/changes"`
	} `yaml:"annotations"`
	Dependencies []dependency `yaml:"dependencies"`
}

type dependency struct {
	Name      string `yaml:"name"`
	Alias     string `yaml:"alias"`
	Condition string `yaml:"condition"`
}

// Open unpacks an archive in memory.
func Open(archive []byte) (*Chart, error) {
	o := opener{Chart: &Chart{comments: map[string]string{}}, left: maxUnpacked}
	content, err := o.unpack(archive)
	if err != nil {
		return nil, err
	}
	about, err := content.metadata()
	if err != nil {
		return nil, err
	}
	o.Name = about.Name
	o.Metadata = registry.ChartMetadata{
		AppVersion: about.AppVersion, KubeVersion: about.KubeVersion,
		Deprecated: strings.EqualFold(about.Deprecated, "true"), Changes: about.Annotations.Changes.Value,
	}
	if o.defaults, err = o.add(part{files: content}, about); err != nil {
		return nil, err
	}
	if err := o.checkActions(); err != nil {
		return nil, err
	}
	o.reads, o.terms = readsOf(o.Chart), sync.OnceValue(o.readTerms)
	return o.Chart, nil
}

func (c *Chart) checkActions() error {
	for _, p := range c.parts {
		for name, text := range p.files {
			if bytes.Count(text, []byte("{{")) > maxActions {
				return fmt.Errorf("%s is past the limit of %d template actions", name, maxActions)
			}
		}
	}
	return nil
}

type opener struct {
	*Chart
	left int64 // bytes that may still be unpacked
	read int   // bytes of the parts so far
}

var errTooLarge = fmt.Errorf("it unpacks to more than %d MiB, or has a file of more than %d MiB or more than %d subcharts", maxUnpacked>>20, maxFile>>20, maxCharts)

func (o *opener) unpack(archive []byte) (files, error) {
	stream, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, fmt.Errorf("it is no .tgz: %w", err)
	}
	limited := &io.LimitedReader{R: stream, N: o.left}
	content, entries := files{}, tar.NewReader(limited)
	for {
		header, err := entries.Next()
		if err == nil && header.Typeflag != tar.TypeDir && header.Typeflag != tar.TypeXGlobalHeader {
			err = content.add(header, entries)
		}
		switch o.left = limited.N; {
		case o.left == 0:
			return nil, errTooLarge
		case errors.Is(err, io.EOF):
			return content, nil
		case err != nil:
			return nil, err
		}
	}
}

func (f files) add(header *tar.Header, body io.Reader) (err error) {
	_, name, _ := strings.Cut(path.Clean(strings.ReplaceAll(header.Name, `\`, "/")), "/")
	// A sparse file is larger than what the stream has counted.
	isSparse := slices.ContainsFunc(slices.Collect(maps.Keys(header.PAXRecords)), func(key string) bool { return strings.HasPrefix(key, "GNU.sparse") })
	switch {
	case header.Size > maxFile:
		return errTooLarge
	case header.Typeflag != tar.TypeReg, isSparse, !fs.ValidPath(path.Clean(header.Name)):
		return fmt.Errorf("%.100q is no plain file inside the chart", header.Name)
	}
	f[name], err = io.ReadAll(body)
	f[name] = bytes.TrimPrefix(f[name], []byte("\ufeff"))
	return err
}

// in returns the names of the files below a folder, sorted.
func (f files) in(folder string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return !strings.HasPrefix(name, folder+"/") })
}

// size leaves the subcharts out.
func (f files) size() (total int) {
	for name, content := range f {
		if !strings.HasPrefix(name, "charts/") {
			total += len(content)
		}
	}
	return total
}

func (f files) metadata() (about metadata, _ error) {
	for _, name := range []string{"Chart.yaml", "requirements.yaml"} {
		if err := yaml.Unmarshal(f[name], &about); err != nil {
			return about, fmt.Errorf("its %s: %w", name, err)
		}
	}
	if about.Name == "" {
		return about, errors.New("it has no Chart.yaml with a name")
	}
	return about, nil
}

// add records a part and its subcharts, and returns their defaults.
func (o *opener) add(p part, about metadata) (mapping, error) {
	defaults, err := decodeValues(p.files["values.yaml"], p.key, o.comments)
	if err != nil {
		return nil, fmt.Errorf("the values.yaml of %.100s: %w", about.Name, err)
	}
	p.defaults = defaults
	// An alias costs as much as a copy.
	if o.parts, o.read = append(o.parts, p), o.read+p.files.size(); len(o.parts) > maxCharts || o.read > maxUnpacked {
		return nil, errTooLarge
	}
	subcharts, err := o.subcharts(p.files)
	if err != nil {
		return nil, err
	}
	for _, content := range subcharts {
		sub, err := content.metadata()
		if err != nil {
			continue // Helm passes over what is no chart too
		}
		entries := slices.DeleteFunc(slices.Clone(about.Dependencies), func(d dependency) bool { return d.Name != sub.Name })
		if len(entries) == 0 {
			entries = []dependency{{Name: sub.Name}}
		}
		for _, entry := range entries {
			name, inner := cmp.Or(entry.Alias, entry.Name), p.subchart(entry, content, sub.Type == "library")
			under, err := o.add(inner, sub)
			if err != nil {
				return nil, err
			}
			if !inner.isLibrary {
				under = mapping{name: under}
			}
			defaults = merge(under, defaults)
		}
	}
	return defaults, nil
}

func (p part) subchart(entry dependency, content files, isLibrary bool) part {
	sub := part{key: p.key, conditions: p.conditions, files: content, isLibrary: isLibrary}
	if !isLibrary {
		sub.key = child(p.key, cmp.Or(entry.Alias, entry.Name))
	}
	if first, _, _ := strings.Cut(entry.Condition, ","); first != "" {
		sub.conditions = append(slices.Clip(p.conditions), child(p.key, strings.Split(strings.TrimSpace(first), ".")...))
	}
	return sub
}

func (o *opener) subcharts(parent files) (all []files, _ error) {
	folders := map[string]files{}
	for _, name := range parent.in("charts") {
		switch folder, inside, isFolder := strings.Cut(strings.TrimPrefix(name, "charts/"), "/"); {
		case isFolder:
			if folders[folder] == nil {
				folders[folder] = files{}
				all = append(all, folders[folder])
			}
			folders[folder][inside] = parent[name]
		case path.Ext(name) == ".tgz":
			content, err := o.unpack(parent[name])
			if err != nil {
				return nil, fmt.Errorf("%.100s: %w", name, err)
			}
			all = append(all, content)
		}
	}
	return all, nil
}

// enabled returns the parts that the values do not switch off.
func (c *Chart) enabled(values mapping) []part {
	return slices.DeleteFunc(slices.Clone(c.parts), func(p part) bool {
		return slices.ContainsFunc(p.conditions, func(key []string) bool { return at(values, key...) == false })
	})
}

func (c *Chart) inSubchart(key []string) bool {
	return slices.ContainsFunc(c.parts, func(p part) bool { return len(p.key) > 0 && startsWith(key, p.key) })
}

// mentions tells whether the templates or the defaults have a text.
func (c *Chart) mentions(text string) bool { return strings.Contains(c.text, text) }
