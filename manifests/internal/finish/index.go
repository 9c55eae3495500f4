package finish

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Index is what the jobs of one tree share, each part worked out when it is first needed.
// It is safe for concurrent use.
type Index struct {
	tree    *source.Tree
	scanned *formats.Result

	madeFrom func() map[string][]string
	usesIn   func() map[fileLine][]*formats.Use
	// namedFor has the files by each name that their paths give, and under "" those named for sums.
	namedFor func() map[string][]string
	digests  func() map[string]bool
	// pinsAt has the live pins by their version's number, and then by file.
	pinsAt func() map[string]map[string][]*formats.Pin
	// owners has whose the pins' variables are.
	owners func() map[string]bool
	// dependents has, by a local chart's folder, the files of the charts that depend on it.
	dependents func() map[string][]string

	mu       sync.Mutex
	files    map[string]*source.File
	sumLines map[string][]source.Line
}

// NewIndex reads nothing yet.
func NewIndex(tree *source.Tree, scanned *formats.Result) *Index {
	x := &Index{tree: tree, scanned: scanned, files: map[string]*source.File{}, sumLines: map[string][]source.Line{}}
	x.madeFrom, x.usesIn, x.namedFor = sync.OnceValue(x.indexGenerated), sync.OnceValue(x.indexUses), sync.OnceValue(x.indexNames)
	x.digests, x.dependents = sync.OnceValue(x.indexDigests), sync.OnceValue(x.indexDependents)
	x.pinsAt, x.owners = sync.OnceValue(x.indexPins), sync.OnceValue(x.indexOwners)
	return x
}

// file is nil for one that is absent or cannot be read, which the scan has reported.
func (x *Index) file(name string) *source.File {
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, known := x.files[name]; !known {
		x.files[name], _ = x.tree.Read(name)
	}
	return x.files[name]
}

// linesWithSums returns the lines of a file that may have one.
func (x *Index) linesWithSums(file *source.File) []source.Line {
	x.mu.Lock()
	defer x.mu.Unlock()
	lines, known := x.sumLines[file.Path]
	if known {
		return lines
	}
	for line := range file.Lines {
		if len(line.Text) <= source.MaxLineLength && hasLongWord(line.Text) && !strings.Contains(line.Text, "@sha256:") && !line.IsComment() && !file.Ignored(line) &&
			sumText.MatchString(line.Text) {
			lines = append(lines, line)
		}
	}
	x.sumLines[file.Path] = lines
	return lines
}

type fileLine struct {
	path   string
	number int
}

func (x *Index) indexUses() map[fileLine][]*formats.Use {
	byLine := map[fileLine][]*formats.Use{}
	for i := range x.scanned.Uses {
		use := &x.scanned.Uses[i]
		for _, part := range slices.Concat(use.URL, use.Tag) {
			if part.File == nil || !strings.ContainsAny(part.Text, "0123456789") {
				continue
			}
			for number := part.File.LineAt(part.Offset).Number; number <= part.File.LineAt(part.Offset+len(part.Text)-1).Number; number++ {
				byLine[fileLine{part.File.Path, number}] = append(byLine[fileLine{part.File.Path, number}], use)
			}
		}
	}
	return byLine
}

// UsesAt returns the URLs and git references that have any of the bytes between two offsets of one line.
func (x *Index) UsesAt(file string, start, end int) []*formats.Use {
	if len(x.usesIn()) == 0 || x.file(file) == nil {
		return nil
	}
	onLine := x.usesIn()[fileLine{file, x.file(file).LineAt(start).Number}]
	return slices.DeleteFunc(slices.Clone(onLine), func(use *formats.Use) bool { return !use.Has(file, start, end) })
}

func (x *Index) indexNames() map[string][]string {
	named := map[string][]string{}
	for _, file := range x.tree.Paths {
		for _, name := range namesOfPath(file) {
			named[name] = append(named[name], file)
		}
		if saysSum.MatchString(path.Base(file)) {
			named[""] = append(named[""], file)
		}
	}
	return named
}

// namesOfPath returns whose a file may be, going by its name and its folder's or its role's.
func namesOfPath(file string) []string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	names := []string{ownerOf(stem), naming.Squash(path.Base(path.Dir(file))), naming.Squash(path.Base(path.Dir(path.Dir(file))))}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (x *Index) indexDigests() map[string]bool {
	digests := map[string]bool{}
	for i := range x.scanned.Pins {
		digests[strings.TrimPrefix(x.scanned.Pins[i].Digest, "sha256:")] = true
	}
	return digests
}

func (x *Index) indexPins() map[string]map[string][]*formats.Pin {
	byVersion := map[string]map[string][]*formats.Pin{}
	for i := range x.scanned.Pins {
		pin := &x.scanned.Pins[i]
		if file, version := pin.Version().File, firstVersion.FindString(pin.Tag); file != nil && !pin.Skip.IsSet() {
			if byVersion[version] == nil {
				byVersion[version] = map[string][]*formats.Pin{}
			}
			byVersion[version][file.Path] = append(byVersion[version][file.Path], pin)
		}
	}
	return byVersion
}

func (x *Index) indexOwners() map[string]bool {
	owners := map[string]bool{}
	for _, pins := range [][]formats.Pin{x.scanned.Pins, x.scanned.Untracked} {
		for i := range pins {
			owners[naming.Owner(pins[i].Name)], owners[naming.Owner(pins[i].Version().Variable)] = true, true
		}
	}
	delete(owners, "")
	return owners
}
