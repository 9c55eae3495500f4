package renovate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/titanous/json5"

	"github.com/bumper/bumper/tracker/config"
)

const (
	maxFileSize = 4 << 20
	maxPresets  = 1000 // presets that each name the next twice would never end
)

type object map[string]json.RawMessage

// words is one string or a list of them.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if *w = nil; data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(w))
}

func (all *patterns) UnmarshalJSON(data []byte) error {
	var texts words
	err := json.Unmarshal(data, &texts)
	*all = compile(texts...)
	return err
}

// maxBrackets keeps the library for JSON5, which recurses without a limit, within its stack.
const maxBrackets = 100_000

var errTooManyBrackets = errors.New("it is past the limit of 100,000 objects and lists")

// decode reads JSON5 by way of JSON, whose library keeps raw values apart from comments.
func decode[T any](data []byte, into *T) error {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return errTooManyBrackets
	}
	var value any
	err := json5.Unmarshal(slices.Concat(data, []byte("\n")), &value) // a last comment needs its line ended
	if err == nil {
		data, err = json.Marshal(value)
	}
	return cmp.Or(err, json.Unmarshal(data, into))
}

// textFile is a file of the repository, with LF for its line ends.
type textFile struct {
	text     string
	lines    []string
	managers []manager // see managersOf
}

// file has no text if it cannot be read.
func (m *importer) file(name string) *textFile {
	if m.files[name] == nil {
		var data []byte
		if info, err := fs.Stat(m.Files, name); err == nil && info.Mode().IsRegular() && info.Size() <= maxFileSize {
			data, _ = fs.ReadFile(m.Files, name)
		}
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		m.files[name] = &textFile{text: text, lines: strings.Split(text, "\n")}
	}
	return m.files[name]
}

func (m *importer) parse(file string) (content object, err error) {
	data := []byte(m.file(file).text)
	if err = decode(data, &content); err == nil {
		return content, nil
	} else if errors.Is(err, errTooManyBrackets) {
		return nil, &config.Error{File: file, Message: err.Error()}
	}
	fault := &config.Error{File: file, Message: "it must be a file of this repository, of at most 4 MiB, that holds one JSON5 object"}
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok && len(data) > 0 {
		fault.Line, fault.Message = 1+bytes.Count(data[:min(len(data), max(0, int(syntax.Offset)-1))], []byte("\n")), syntax.Error()
	}
	return nil, fault
}

func (m *importer) exists(file string) bool {
	_, err := fs.Lstat(m.Files, file)
	return err == nil
}

// load reads the first file that Renovate would, and returns its name.
func (m *importer) load() (string, error) {
	for _, stem := range []string{"renovate", ".github/renovate", ".gitlab/renovate", ".renovaterc", ".gitea/renovate", ".forgejo/renovate"} {
		for _, ending := range []string{"", ".json", ".jsonc", ".json5"} {
			if file := stem + ending; (ending != "" || stem == ".renovaterc") && m.exists(file) {
				content, err := m.parse(file)
				if err != nil {
					return "", err
				}
				return file, m.readConfig(content, place{file: file}, []string{file}, nil)
			}
		}
	}
	const file = "package.json"
	var manifest struct{ Renovate object }
	if decode([]byte(m.file(file).text), &manifest) != nil || manifest.Renovate == nil {
		return "", nil
	}
	return file, m.readConfig(manifest.Renovate, place{file: file, path: "renovate"}, []string{file}, nil)
}

// readConfig reads a file or a preset after those that it extends. chain leads to it.
func (m *importer) readConfig(content object, at place, chain, ignored []string) error {
	var own struct{ Extends, IgnorePresets words }
	if err := errors.Join(take(content, "extends", &own.Extends), take(content, "ignorePresets", &own.IgnorePresets)); err != nil {
		return at.at("extends").fault("and ignorePresets take lists of names")
	}
	ignored = slices.Concat(ignored, own.IgnorePresets)
	for _, name := range own.Extends {
		if slices.Contains(ignored, name) {
			continue
		}
		named := at.at("extends[" + credentials.ReplaceAllString(name, "") + "]")
		preset, from, err := m.preset(name, named)
		if err != nil {
			return err
		}
		if !from.isBuiltin && slices.Contains(chain, from.file) && preset != nil {
			return named.fault("makes a cycle: " + strings.Join(append(chain, from.file), " → "))
		}
		if preset == nil {
			m.leavePreset(name, named)
		} else if err := m.readConfig(preset, from, slices.Concat(chain, []string{from.file}), ignored); err != nil {
			return err
		}
	}
	return m.readRule(content, &rule{place: at})
}

// take moves an option, if it is there, out of content.
func take[T any](content object, key string, into *T) error {
	raw, isGiven := content[key]
	if delete(content, key); !isGiven {
		return nil
	}
	return json.Unmarshal(raw, into)
}

var (
	credentials   = regexp.MustCompile(`[^/@]*:[^/@]*@|\?.*`)
	builtinPreset = regexp.MustCompile(`^\w*:\w[^/]*$`)
	hostedPreset  = regexp.MustCompile(`^(?:(?:github|gitlab|gitea|forgejo|local)>)?([\w./-]+?)(?://([\w./-]+)|:([\w.-]+))?$`)
)

// preset returns nil for one that is neither known nor a file of the repository.
func (m *importer) preset(name string, named place) (content object, from place, err error) {
	if m.presets++; m.presets > maxPresets {
		return nil, from, named.fault(fmt.Sprintf("is past the limit of %d presets", maxPresets))
	}
	name, arguments, _ := strings.Cut(strings.TrimSuffix(name, ")"), "(")
	if raw, isKnown := m.known.Presets[strings.TrimPrefix(name, "default")]; isKnown {
		from, err = place{named.file, named.path, true}, json.Unmarshal(raw, &content)
	} else if from.file = m.presetFile(name, named.file); from.file != "" {
		if !m.exists(from.file) {
			return nil, from, named.fault("names " + from.file + ", which is not there")
		}
		content, err = m.parse(from.file)
	}
	for i, argument := range strings.Split(arguments, ",") {
		quoted, _ := json.Marshal(strings.TrimSpace(argument))
		for key, raw := range content {
			content[key] = bytes.ReplaceAll(raw, fmt.Appendf(nil, "{{arg%d}}", i), quoted[1:len(quoted)-1])
		}
	}
	return content, from, err
}

// presetFile is empty for a preset of another repository or of a tag.
func (m *importer) presetFile(name, parent string) (file string) {
	switch parts := hostedPreset.FindStringSubmatch(name); {
	case strings.HasPrefix(name, "/"):
		file = path.Clean(name[1:])
	case strings.HasPrefix(name, "./"), strings.HasPrefix(name, "../"):
		file = path.Join(path.Dir(parent), name)
	case parts != nil && strings.EqualFold(parts[1], m.Name):
		file = cmp.Or(parts[2], parts[3], "default")
	default:
		return ""
	}
	if !slices.Contains([]string{".json", ".jsonc", ".json5"}, path.Ext(file)) {
		file += ".json"
	}
	return file
}

// leavePreset adds a rule for a preset that is not read, since that may hold back any update.
func (m *importer) leavePreset(name string, at place) {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "default"), "(")
	r := &rule{place: at, options: map[string]func(*policy){}}
	if builtinPreset.MatchString(name) {
		m.leaveOut(r, at, name)
	} else {
		r.fallShort(at, Hold, "this preset is not in the repository, so its holds are unknown and nothing is merged unread")
	}
	m.rules = append(m.rules, r)
}
