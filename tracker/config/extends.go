package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxDepth is how many files may stand between the repository's own and the farthest that it extends.
	maxDepth = 5
	maxFiles = 50
)

// Shared is a file that a configuration extends.
type Shared struct {
	// Repository is on the same forge, and empty for the configuration's own.
	Repository string
	// Ref is empty for the default branch.
	Ref  string
	Path string
}

func (s Shared) String() string {
	if s.Repository == "" {
		return s.Path
	}
	return strings.TrimSuffix(s.Repository+"@"+s.Ref, "@") + ":" + s.Path
}

// ReadShared returns a file of another repository, or an error if it has more than limit bytes.
type ReadShared func(file Shared, limit int) ([]byte, error)

// sharedName also takes the ref after the path, as workflows write it.
var sharedName = regexp.MustCompile(`^(?:(\w[\w.-]*(?:/\.?\w[\w.-]*)+)(?:@(\w[\w./-]*))?:)?([^:@\\]+)(?:@(\w[\w./-]*))?$`)

// locate reads an entry of s's extends. A bare path is in the same repository as s, at the same ref.
func (s Shared) locate(entry string) (Shared, error) {
	parts := sharedName.FindStringSubmatch(strings.TrimSpace(entry))
	if parts == nil || parts[4] != "" && (parts[1] == "" || parts[2] != "") {
		return s, errors.New("write PATH, OWNER/NAME:PATH or OWNER/NAME@REF:PATH")
	}
	if s.Path = path.Clean(strings.TrimPrefix(parts[3], "/")); !fs.ValidPath(s.Path) {
		return s, errors.New("it is outside the folder of " + FileName + "; name it as OWNER/NAME:PATH")
	}
	if parts[1] != "" {
		s.Repository, s.Ref = parts[1], parts[2]+parts[4]
	}
	return s, nil
}

// loader lays files over one another.
type loader struct {
	config *Config
	fsys   fs.FS
	shared ReadShared
	seen   []Shared
}

// apply lays the files that the last of chain extends, and then that one, over the configuration.
func (l *loader) apply(data []byte, chain []Shared) error {
	file := chain[len(chain)-1]
	own, root, err := parseNodes(data)
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = file.String()
	}
	if err != nil || root == nil {
		return err
	}
	for _, name := range own.Extends {
		if err := l.extend(name, chain); err != nil {
			if _, ok := errors.AsType[*Error](err); ok {
				return err
			}
			fault := &Error{File: file.String(), Message: fmt.Sprintf("it cannot extend %s: %v", name, err)}
			if key, _ := entry(root, "extends"); key != nil {
				fault.Line = key.Line
			}
			return fault
		}
	}
	return l.overlay(own, root, file)
}

func (l *loader) extend(name string, chain []Shared) error {
	file, err := chain[len(chain)-1].locate(name)
	switch {
	case err != nil:
		return err
	case slices.Contains(chain, file):
		return errors.New("that makes a cycle; remove one of its entries")
	case slices.Contains(l.seen, file):
		return nil // it would undo what has overridden it since
	case len(chain) > maxDepth || len(l.seen) == maxFiles:
		return fmt.Errorf("extends may go %d files deep and name %d in all; join some", maxDepth, maxFiles)
	}
	l.seen = append(l.seen, file)
	var data []byte
	switch {
	case file.Repository == "":
		data, err = readFile(l.fsys, file.Path)
	case l.shared == nil:
		err = errors.New("this program reads no other repository")
	default:
		data, err = l.shared(file, maxSize)
	}
	if err != nil {
		return err
	}
	return l.apply(data, append(slices.Clip(chain), file))
}

// overlay adds a file's entries to the lists of entries, and lets its other keys replace the earlier ones.
func (l *loader) overlay(own *Config, root *yaml.Node, file Shared) error {
	for i := range own.Components {
		own.Components[i].file = file.String()
	}
	for i := 0; i < len(own.Holds) && file != (Shared{Path: FileName}); i++ {
		own.Holds[i].File = file.String()
	}
	c := l.config
	pins, components, holds := slices.Concat(c.Pins, own.Pins), slices.Concat(c.Components, own.Components), slices.Concat(c.Holds, own.Holds)
	if err := root.Decode(c); err != nil {
		return syntaxError(err)
	}
	c.Pins, c.Components, c.Holds = pins, components, holds
	for pair := range slices.Chunk(root.Content, 2) {
		if !isNull(pair[1]) {
			c.origins[pair[0].Value] = fmt.Sprintf("%s:%d", file, pair[0].Line)
		}
	}
	return nil
}
