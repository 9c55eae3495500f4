package formats

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/source"
)

// maxIndirection bounds a chain of variables that are defined by each other.
const maxIndirection = 3

var (
	// A name such as IMAGE_TAG says nothing of whose it is, so it is never
	// looked up in other files.
	anonymousKey = regexp.MustCompile(`^(default|docker|image|img|app|container|build|release|new|git|commit|version|tag|name|ver|sha|\d|\?)*$`)

	definerEndings = []string{"", ".sh", ".bash", ".env", ".mk", ".make", ".yaml", ".yml", ".sls", ".properties", ".tfvars", ".conf"}
)

// lookUp is the page's scope: a chart's values, the file itself, the .env
// beside it, and last the rest of the tree.
func (p *page) lookUp(variable string, hasDefault bool) []expand.Text {
	if strings.HasPrefix(variable, "Values.") || strings.HasPrefix(variable, "Chart.") {
		return p.chartValue(variable)
	}
	if name, isHelper := strings.CutPrefix(variable, expand.NamedTemplate); isHelper {
		return p.helperValue(name)
	}
	key := expand.Key(variable)
	if isArchitecture(variable) {
		return nil // a script sets it to each architecture in turn
	}
	definitions := p.nearDefinitions(key)
	if len(definitions) == 0 && !hasDefault {
		definitions = p.scan.shared[key]
	}
	return p.resolve(definitions, []string{key})
}

func (p *page) nearDefinitions(key string) []expand.Definition {
	if definitions := p.definitionsIn(p.file.Path, key); len(definitions) > 0 {
		return definitions
	}
	return p.definitionsIn(path.Join(path.Dir(p.file.Path), ".env"), key)
}

func (p *page) definitionsIn(file, key string) []expand.Definition {
	if p.defined == nil {
		p.defined = map[string]map[string][]expand.Definition{}
	}
	if p.defined[file] == nil {
		p.defined[file] = map[string][]expand.Definition{}
		read := p.file
		if file != read.Path {
			read, _ = p.scan.tree.Read(file) // a failure is reported when the file's own turn comes
		}
		if read != nil {
			for _, definition := range expand.Definitions(read, func(string) bool { return true }) {
				// A label "version: 2" does not define {{ version }}.
				if key := expand.Key(definition.Name); !definition.IsKey || !anonymousKey.MatchString(key) {
					p.defined[file][key] = append(p.defined[file][key], definition)
				}
			}
		}
	}
	return p.defined[file][key]
}

// resolve returns the definitions' values that are known in full. open has the
// variables being resolved, so that X=${X:-1} takes its default.
func (p *page) resolve(definitions []expand.Definition, open []string) []expand.Text {
	var values []expand.Text
	for _, definition := range definitions[:min(len(definitions), expand.MaxAlternatives)] {
		file := definition.Value.File
		scope := func(variable string, _ bool) []expand.Text {
			key := expand.Key(variable)
			if slices.Contains(open, key) || len(open) >= maxIndirection {
				return nil
			}
			return p.resolve(p.definitionsIn(file.Path, key), append(slices.Clip(open), key))
		}
		for _, value := range expand.Expand(definition.Value, scope) {
			if _, isOpen := value.Hole(); !isOpen && !strings.ContainsAny(value.String(), "$`({[\" ") {
				values = append(values, value.From(definition.Name))
				p.dependOn(file.Path)
			}
		}
	}
	return values
}

func (p *page) dependOn(file string) {
	if !slices.Contains(p.context, file) {
		p.context = append(p.context, file)
	}
}

func (p *page) noteMissing(pin Pin) {
	variable, isOpen := pin.TagText.Hole()
	if !isOpen && len(pin.NameText) == 1 {
		variable, isOpen = pin.NameText.Hole()
	}
	if key := expand.Key(variable); isOpen && !anonymousKey.MatchString(key) && !strings.HasPrefix(variable, "Values.") && !strings.HasPrefix(variable, expand.NamedTemplate) {
		p.missing = append(p.missing, key)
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
	_, err := s.tree.Each(ctx, mayDefineForOthers, func(file *source.File) error {
		definitions := expand.Definitions(file, func(key string) bool { return missing[key] })
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, definition := range definitions {
			if key := expand.Key(definition.Name); strings.ContainsAny(definition.Value.Text, "0123456789") {
				s.shared[key] = append(s.shared[key], definition)
			}
		}
		return nil
	})
	for _, definitions := range s.shared {
		slices.SortStableFunc(definitions, func(a, b expand.Definition) int { return cmp.Compare(a.Value.File.Path, b.Value.File.Path) })
	}
	return err
}

func mayDefineForOthers(file string) bool {
	return slices.Contains(definerEndings, strings.ToLower(path.Ext(file))) && source.IsMaintained(file)
}

func (s *scan) gainsDefinitions(file string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.files[file].missing, func(key string) bool { return len(s.shared[key]) > 0 })
}

func isUsableTag(tag string) bool {
	return imageref.IsTag(tag) && strings.ContainsAny(tag, "0123456789")
}
