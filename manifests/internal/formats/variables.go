package formats

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

// maxIndirection bounds a chain of variables that are defined by each other.
const maxIndirection = 3

var definerEndings = []string{"", ".sh", ".bash", ".env", ".mk", ".make", ".yaml", ".yml", ".sls", ".properties", ".tfvars", ".conf"}

// lookUp is the file's scope: a chart's values, the file itself, the .env
// beside it, and last the rest of the tree.
func (f *fileScan) lookUp(variable string, hasDefault bool) []expand.Text {
	if strings.HasPrefix(variable, "Values.") || strings.HasPrefix(variable, "Chart.") {
		return f.chartValue(variable)
	}
	if name, isHelper := strings.CutPrefix(variable, expand.NamedTemplate); isHelper {
		return f.helperValue(name)
	}
	key := expand.Key(variable)
	if isArchitecture(variable) {
		return nil // a script sets it to each architecture in turn
	}
	definitions := f.nearDefinitions(key)
	if len(definitions) == 0 && !hasDefault {
		definitions = f.scan.shared[key]
	}
	return f.resolve(definitions, []string{key})
}

func (f *fileScan) nearDefinitions(key string) []expand.Definition {
	if definitions := f.definitionsIn(f.file.Path, key); len(definitions) > 0 {
		return definitions
	}
	return f.definitionsIn(path.Join(path.Dir(f.file.Path), ".env"), key)
}

func (f *fileScan) definitionsIn(file, key string) []expand.Definition {
	if f.defined == nil {
		f.defined = map[string]map[string][]expand.Definition{}
	}
	if f.defined[file] == nil {
		f.defined[file] = map[string][]expand.Definition{}
		read := f.file
		if file != read.Path {
			read, _ = f.scan.tree.Read(file) // a failure is reported when the file's own turn comes
		}
		if read != nil {
			for _, definition := range expand.Definitions(read, func(string) bool { return true }) {
				// A label "version: 2" does not define {{ version }}.
				if key := expand.Key(definition.Name); !definition.IsKey || !naming.IsAnonymous(key) {
					f.defined[file][key] = append(f.defined[file][key], definition)
				}
			}
		}
	}
	return f.defined[file][key]
}

// resolve returns the definitions' values that are known in full. open has the
// variables being resolved, so that X=${X:-1} takes its default.
func (f *fileScan) resolve(definitions []expand.Definition, open []string) []expand.Text {
	var values []expand.Text
	for _, definition := range definitions[:min(len(definitions), expand.MaxAlternatives)] {
		file := definition.Value.File
		scope := func(variable string, _ bool) []expand.Text {
			key := expand.Key(variable)
			if slices.Contains(open, key) || len(open) >= maxIndirection {
				return nil
			}
			return f.resolve(f.definitionsIn(file.Path, key), append(slices.Clip(open), key))
		}
		for _, value := range expand.Expand(definition.Value, scope) {
			if _, isOpen := value.Hole(); !isOpen && !strings.ContainsAny(value.String(), "$`({[\" ") {
				values = append(values, value.From(definition.Name))
				f.dependOn(file.Path)
			}
		}
	}
	return values
}

func (f *fileScan) dependOn(file string) {
	if !slices.Contains(f.context, file) {
		f.context = append(f.context, file)
	}
}

func (f *fileScan) noteMissing(pin Pin) {
	variable, isOpen := pin.TagText.Hole()
	if !isOpen && len(pin.NameText) == 1 {
		variable, isOpen = pin.NameText.Hole()
	}
	if key := expand.Key(variable); isOpen && !naming.IsAnonymous(key) && !strings.HasPrefix(variable, "Values.") && !strings.HasPrefix(variable, expand.NamedTemplate) {
		f.missing = append(f.missing, key)
	}
}

// shareDefinitions reads scripts and variable files once for all that is missing.
func (s *scan) shareDefinitions(ctx context.Context) error {
	missing := map[string]bool{}
	for _, found := range s.files {
		for _, key := range found.missing {
			missing[key] = true
		}
	}
	if len(missing) == 0 {
		return nil
	}
	s.shared = map[string][]expand.Definition{}
	definitions, _, err := source.Collect(ctx, s.tree, mayDefineForOthers, func(file *source.File) ([]expand.Definition, error) {
		return expand.Definitions(file, func(key string) bool { return missing[key] }), nil
	})
	for _, definition := range definitions {
		if key := expand.Key(definition.Name); strings.ContainsAny(definition.Value.Text, "0123456789") {
			s.shared[key] = append(s.shared[key], definition)
		}
	}
	return err
}

func mayDefineForOthers(file string) bool {
	return slices.Contains(definerEndings, strings.ToLower(path.Ext(file))) && naming.IsMaintained(file)
}

func (s *scan) gainsDefinitions(file string) bool {
	return slices.ContainsFunc(s.files[file].missing, func(key string) bool { return len(s.shared[key]) > 0 })
}

func isUsableTag(tag string) bool {
	return imagename.IsTag(tag) && strings.ContainsAny(tag, "0123456789")
}
