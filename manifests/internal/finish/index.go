package finish

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// Index is what the jobs of one tree share, each part worked out when it is first needed.
// It is safe for concurrent use.
type Index struct {
	tree    *source.Tree
	scanned *scan.Result

	madeFrom func() map[string][]string
	usesIn   func() map[fileLine][]*claim.Use
	// filesOfSums has every file of the tree that has a sum.
	filesOfSums func() []*sumFile
	// digestPlaces has where the pins' digests are written, by value.
	digestPlaces func() map[string][]source.Place
	digests      func() map[string]bool
	// versionLines has, by file, the lines that state or download a version.
	versionLines func() map[string][]int
	// pinsOf has the pins whose version is written in the tree, by upstream.
	pinsOf func() map[string][]*claim.Claim
	// pinsAt has the live pins by their version's number, and then by file.
	pinsAt func() map[string]map[string][]*claim.Claim
	// owners has whose the pins' variables are.
	owners func() map[string]bool
	// dependents has, by a local chart's folder, the files of the charts that depend on it.
	dependents func() map[string][]string
	chartLints func() []chartLint

	mu       sync.Mutex
	files    map[string]*source.File
	sumFiles map[string]*sumFile
	blocks   map[string][]markedBlock
}

// NewIndex reads nothing yet.
func NewIndex(tree *source.Tree, scanned *scan.Result) *Index {
	x := &Index{tree: tree, scanned: scanned, files: map[string]*source.File{}, sumFiles: map[string]*sumFile{}, blocks: map[string][]markedBlock{}}
	x.madeFrom, x.usesIn = sync.OnceValue(x.indexGenerated), sync.OnceValue(x.indexUses)
	x.filesOfSums, x.digestPlaces = sync.OnceValue(x.indexSums), sync.OnceValue(x.indexDigestPlaces)
	x.versionLines, x.pinsOf = sync.OnceValue(x.indexVersionLines), sync.OnceValue(x.indexUpstreams)
	x.digests, x.dependents = sync.OnceValue(x.indexDigests), sync.OnceValue(x.indexDependents)
	x.pinsAt, x.owners = sync.OnceValue(x.indexPins), sync.OnceValue(x.indexOwners)
	x.chartLints = sync.OnceValue(x.indexChartLints)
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

// sumFile is a file with its sums.
type sumFile struct {
	*source.File
	sums []*sum
	// squashed is its letters and digits, in which a name is found in any spelling.
	squashed func() string
}

func newSumFile(file *source.File) *sumFile {
	return &sumFile{file, readSums(file), sync.OnceValue(func() string { return naming.Squash(file.Text) })}
}

// isLockOfPackages tells a package manager's lock, whose many sums are of its libraries.
func (f *sumFile) isLockOfPackages() bool {
	const many = 20
	return len(f.sums) > many && f.Role == naming.ReadOnly
}

func (x *Index) sumsIn(file *source.File) *sumFile {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.sumFiles[file.Path] == nil {
		x.sumFiles[file.Path] = newSumFile(file)
	}
	return x.sumFiles[file.Path]
}

// linesWithSums returns the lines of a file that have one, outside comments.
func (x *Index) linesWithSums(file *source.File) (lines []source.Line) {
	for _, each := range x.sumsIn(file).sums {
		if !each.line().IsComment() {
			lines = append(lines, each.line())
		}
	}
	return lines
}

func (x *Index) indexSums() []*sumFile {
	// The scan has reported the files that cannot be read.
	files, _, _ := source.Collect(context.Background(), x.tree, func(string) bool { return true }, func(file *source.File) ([]*sumFile, error) {
		if found := newSumFile(file); len(found.sums) > 0 {
			return []*sumFile{found}, nil
		}
		return nil, nil
	})
	return files
}

type fileLine struct {
	path   string
	number int
}

func (x *Index) indexUses() map[fileLine][]*claim.Use {
	byLine := map[fileLine][]*claim.Use{}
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
func (x *Index) UsesAt(file string, start, end int) []*claim.Use {
	if len(x.usesIn()) == 0 || x.file(file) == nil {
		return nil
	}
	onLine := x.usesIn()[fileLine{file, x.file(file).LineAt(start).Number}]
	return slices.DeleteFunc(slices.Clone(onLine), func(use *claim.Use) bool { return !use.Has(file, start, end) })
}

func (x *Index) indexVersionLines() map[string][]int {
	lines := map[string][]int{}
	for _, pins := range [][]claim.Claim{x.scanned.Pins, x.scanned.Untracked} {
		for i := range pins {
			// A base image or an action has no checksum but its digest.
			if at := pins[i].Version(); at.File != nil && !pins[i].Joined && pins[i].Kind != manifests.Action {
				lines[at.File.Path] = append(lines[at.File.Path], at.File.LineAt(at.Offset).Number)
			}
		}
	}
	for _, use := range x.scanned.Uses {
		if file := x.file(use.At.Path); file != nil {
			lines[file.Path] = append(lines[file.Path], file.LineAt(use.At.Offset).Number)
		}
	}
	return lines
}

func (x *Index) indexUpstreams() map[string][]*claim.Claim {
	pins := map[string][]*claim.Claim{}
	for i := range x.scanned.Pins {
		if pin := &x.scanned.Pins[i]; pin.Version().File != nil {
			pins[pin.Upstream] = append(pins[pin.Upstream], pin)
		}
	}
	return pins
}

func (x *Index) indexDigestPlaces() map[string][]source.Place {
	places := map[string][]source.Place{}
	for i := range x.scanned.Pins {
		value := strings.TrimPrefix(x.scanned.Pins[i].Digest, "sha256:")
		for _, part := range x.scanned.Pins[i].DigestText {
			places[value] = append(places[value], part.Place())
		}
	}
	return places
}

func (x *Index) indexDigests() map[string]bool {
	digests := map[string]bool{}
	for i := range x.scanned.Pins {
		digests[strings.TrimPrefix(x.scanned.Pins[i].Digest, "sha256:")] = true
	}
	return digests
}

func (x *Index) indexPins() map[string]map[string][]*claim.Claim {
	byVersion := map[string]map[string][]*claim.Claim{}
	for i := range x.scanned.Pins {
		pin := &x.scanned.Pins[i]
		if file, version := pin.Version().File, version.FirstDotted(pin.Tag); file != nil && !pin.Skip.IsSet() {
			if byVersion[version] == nil {
				byVersion[version] = map[string][]*claim.Claim{}
			}
			byVersion[version][file.Path] = append(byVersion[version][file.Path], pin)
		}
	}
	return byVersion
}

func (x *Index) indexOwners() map[string]bool {
	owners := map[string]bool{}
	for _, pins := range [][]claim.Claim{x.scanned.Pins, x.scanned.Untracked} {
		for i := range pins {
			owners[naming.Owner(pins[i].Name)], owners[naming.Owner(pins[i].Version().Variable)] = true, true
		}
	}
	delete(owners, "")
	return owners
}
