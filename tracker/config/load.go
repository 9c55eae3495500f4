package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxSize is far above a file with a rule and a hold for each of a thousand components.
const maxSize = 1 << 20

// Error is a fault in the configuration.
type Error struct {
	File    string
	Line    int // 0 when it concerns the whole file
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

func errorAt(line int, format string, args ...any) *Error {
	return &Error{File: FileName, Line: line, Message: fmt.Sprintf(format, args...)}
}

// Load reads the configuration at the root of fsys, or returns the defaults
// when there is none. Its errors are of type *Error.
func Load(fsys fs.FS) (*Config, error) { return LoadWith(fsys, nil) }

// LoadWith is Load for a configuration that may extend files of other repositories.
func LoadWith(fsys fs.FS, shared ReadShared) (*Config, error) {
	data, err := read(fsys)
	if err != nil {
		return nil, err
	}
	l := loader{config: Default(), fsys: fsys, shared: shared}
	l.config.origins = map[string]string{}
	if err := l.apply(data, []Shared{{Path: FileName}}); err != nil {
		return nil, err
	}
	if len(l.config.Extends) == 0 {
		l.config.origins = nil // there is only one file to look in
	}
	return l.config, nil
}

// read returns nil when there is no configuration.
func read(fsys fs.FS) ([]byte, error) {
	data, err := readFile(fsys, FileName)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		const misspelt = ".bumper.yml"
		if _, err := fs.Lstat(fsys, misspelt); err == nil {
			return nil, &Error{File: misspelt, Message: "this name is not read: rename the file to " + FileName}
		}
		return nil, nil
	case err != nil:
		return nil, errorAt(0, "%v", err)
	}
	return data, nil
}

// readFile keeps a configuration from leading to the operator's files, such as .git/config.
func readFile(fsys fs.FS, name string) ([]byte, error) {
	for part := name; part != "."; part = path.Dir(part) {
		switch info, err := fs.Lstat(fsys, part); {
		case err != nil:
			return nil, err
		case strings.EqualFold(info.Name(), ".git"):
			return nil, errors.New("it belongs to git")
		case part == name && !info.Mode().IsRegular(), part != name && !info.IsDir():
			return nil, errors.New("not a regular file: links are not followed, so put the file itself here")
		case part == name && info.Size() > maxSize:
			return nil, errors.New("larger than the limit of 1 MiB: use globs to cover many components with one entry")
		}
	}
	return fs.ReadFile(fsys, name)
}

// parse reads one file, without those that it extends.
func parse(data []byte) (*Config, error) {
	config, _, err := parseNodes(data)
	return config, err
}

func parseNodes(data []byte) (*Config, *yaml.Node, error) {
	config := Default()
	root, err := rootNode(data)
	if err != nil || root == nil {
		return config, nil, err
	}
	// The library's own decoding refuses repeated keys and runaway aliases, which check would follow.
	if err := root.Decode(new(any)); err != nil {
		return nil, nil, syntaxError(err)
	}
	if _, pulls := entry(root, "pullRequests"); pulls != nil {
		if _, level := entry(pulls, "autoMerge"); level != nil && strings.EqualFold(level.Value, none) {
			level.Value, level.Style = "", yaml.DoubleQuotedStyle // as version.Level spells it
		}
	}
	if err := check(root, reflect.TypeFor[Config](), "the file"); err != nil {
		return nil, nil, err
	}
	if err := root.Decode(config); err != nil {
		return nil, nil, syntaxError(err)
	}
	return config, root, nil
}

// rootNode returns the one document that is not empty, or nil.
func rootNode(data []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, errorAt(document.Line, "a second document begins here: remove the --- line")
		default:
			root = document.Content[0]
		}
	}
}

var yamlMessage = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?(.*)`)

func syntaxError(err error) *Error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	if parts == nil {
		return errorAt(0, "%v", err)
	}
	if strings.HasPrefix(parts[2], "invalid map key") {
		return errorAt(0, "YAML takes a value that begins with {{ for a map: put it in quotes")
	}
	line, _ := strconv.Atoi(parts[1])
	return errorAt(line, "%s (save it as UTF-8 YAML: indent with spaces, write each key once, and quote a value that begins with * or >)", parts[2])
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
