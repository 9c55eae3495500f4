package finish

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// sumWords say what a checksum is of, and not whose it is.
var sumWords = []string{"sha", "sha1", "sha256", "sha384", "sha512", "sha256sum", "sha512sum", "md5", "md5sum", "checksum", "checksums", "sum", "sums", "hash", "hashes", "digest", "integrity",
	"commit", "rev", "revision", "ref", "archive", "binary", "bin", "url", "file", "tar", "tgz", "gz", "zip", "linux", "darwin", "windows", "x86", "64",
	"add", "run", "echo", "arg", "env", "export", "readonly", "local", "c", "check", "case", "in", "v"}

// tie is what the tree alone says of whose a sum is. It decides what becomes of a sum that
// matches no file: the value is stronger evidence.
type tie int

const (
	// anothers is named for another component, or is of another version. Nothing is fetched for it.
	anothers tie = iota
	// untied has nothing in common with the component.
	untied
	// maybeOurs shares its block with the component and with something else.
	maybeOurs
	// ours is named for the component, or shares its block with the component alone.
	ours
)

// candidate is a sum, and what one job knows of it.
type candidate struct {
	*sum
	tie tie
}

// sumSearch weighs the sums of the tree for one job.
type sumSearch struct {
	*Job
	names []string
	// downloads is set for a release, or a version that is in a URL.
	downloads bool
	// fileNames match what the tree downloads.
	fileNames []*regexp.Regexp
	// variables are the words of the blocks that download, among which is the name of the sum that they check.
	variables map[string]bool
	// moving has, by file, the lines that are edited or that download the new version.
	moving map[string][]int
	// staying are the component's pins that the job leaves as they are.
	staying []*claim.Claim
}

func (j *Job) newSumSearch() *sumSearch {
	s, uses := &sumSearch{Job: j, names: j.names(), moving: map[string][]int{}, variables: map[string]bool{}}, j.uses()
	s.downloads = len(uses) > 0 || j.Pins[0].Kind == manifests.Release
	for _, edit := range j.Edits {
		s.moving[edit.File] = append(s.moving[edit.File], edit.Line)
	}
	for _, use := range uses {
		if file := j.file(use.At.Path); file != nil {
			line := file.LineAt(use.At.Offset)
			s.moving[file.Path] = append(s.moving[file.Path], line.Number)
			s.addVariables(file, line)
		}
		if name := path.Base(use.URL.String()); len(use.URL) > 0 && ownerOf(name) != "" {
			s.fileNames = append(s.fileNames, namePattern(name))
		}
	}
	for _, pin := range j.pinsOf()[j.Pins[0].Upstream] {
		if at := pin.Version(); j.editAt(at.File.Path, at.Offset, at.Offset+len(at.Text)) < 0 {
			s.staying = append(s.staying, pin)
		}
	}
	return s
}

var (
	reference  = regexp.MustCompile(`(?:\$[{(]?|\{\{-?\s*)([A-Za-z_]\w+)`)
	definition = regexp.MustCompile(`(\w+)["']?\s*[:?]?[:=]`)
)

// addVariables takes those of the smallest block of several lines around a download.
func (s *sumSearch) addVariables(file *source.File, download source.Line) {
	blocks := blocksAround(file, download)
	if around := blocks[min(1, len(blocks)-1)]; around.last-around.first <= largestRecord {
		for _, match := range reference.FindAllStringSubmatch(around.text(file), -1) {
			s.variables[match[1]] = true
		}
	}
}

func (s *sumSearch) isUsedByADownload(each *sum) bool {
	if len(s.variables) == 0 || !s.isMaintained(each.file.Path) {
		return false
	}
	key := definition.FindStringSubmatch(each.before())
	return key != nil && s.variables[key[1]] && !s.isForStayingPin(each)
}

// names are what variables call the component.
func (j *Job) names() (names []string) {
	for _, pin := range j.Pins {
		names = append(names, naming.ImageNames(pin.Upstream, func(string) bool { return false })...)
		names = append(names, naming.Owner(pin.Name), naming.Owner(pin.Version().Variable))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// candidates weighs the sums of some files. It leaves out those that the job has edited, that
// the user excludes, or that are another pin's digest.
func (s *sumSearch) candidates(files []*sumFile) (found []*candidate) {
	for _, file := range files {
		isRelated := s.isRelated(file)
		for _, each := range file.sums {
			if s.isSpokenFor(each) {
				continue
			}
			next := &candidate{each, untied}
			if isRelated {
				next.tie = s.tieOf(each)
			} else if file.isLockOfPackages() && !s.isBesideVersion(each) {
				next.tie = anothers
			}
			if next.tie == untied && s.moving[file.Path] == nil && s.isUsedByADownload(each) {
				next.tie = maybeOurs
			}
			found = append(found, next)
		}
	}
	return found
}

func (s *sumSearch) isBesideVersion(each *sum) bool {
	text := each.file.Text
	return strings.Contains(text[max(0, each.offset-maxContext):min(len(text), each.offset+maxContext)], version.Bare(s.from()))
}

// versionBeforeHash starts a tag that ends in a commit, such as v1.2.3-1700000000-HASH.
var versionBeforeHash = regexp.MustCompile(`\d+\.\d[\w.+-]*[-+]$`)

func (s *sumSearch) isSpokenFor(each *sum) bool {
	path := each.file.Path
	isEdited := s.moving[path] != nil && s.editAt(path, each.offset, each.offset+len(each.written)) >= 0
	isDigest := func(at source.Place) bool {
		return at.Path == path && each.file.LineAt(at.Offset).Number == each.line().Number
	}
	tag := versionBeforeHash.FindString(each.before())
	endsOtherTag := tag != "" && !version.SameNumber(tag, s.from())
	return isEdited || endsOtherTag || slices.ContainsFunc(s.digestPlaces()[each.value], isDigest) || s.Excludes != nil && s.Excludes(path, each.line().Text)
}

// isRelated tells whether a sum in a file can be the component's by anything but its value.
func (s *sumSearch) isRelated(file *sumFile) bool {
	if !s.isMaintained(file.Path) {
		return false
	}
	hasName := slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(file.squashed(), name) })
	return hasName || s.moving[file.Path] != nil || s.downloads && (s.isNamedByPath(file.Path) || isListOfSums(file.Path))
}

// isMaintained is true of the files that programs read and people keep up.
func (s *sumSearch) isMaintained(file string) bool {
	return (naming.IsLive(file) || isListOfSums(file)) && !s.tree.Frozen(file).IsSet()
}

func (s *sumSearch) isNamedByPath(file string) bool {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	names := []string{ownerOf(stem), naming.Squash(path.Base(path.Dir(file))), naming.Squash(path.Base(path.Dir(path.Dir(file))))}
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(s.names, name) })
}

func (s *sumSearch) tieOf(each *sum) tie {
	if slices.Contains(s.movedSums, each.value) {
		return ours
	}
	row := s.rowOf(each)
	if each.line().InComment(each.offset) || row.isOfAnotherVersion || s.isForStayingPin(each) {
		return anothers
	}
	key := keyOf(each)
	switch owner := ownerOf(key); {
	case slices.Contains(s.names, owner), s.isOfADownload(each):
		return ours
	case s.owners()[owner]:
		return anothers
	case s.downloads && s.isNamedInPart(key):
		return ours
	case owner != "" && !row.exists() && versionKey.MatchString(each.before()):
		return anothers // a row of a table that is named for something else
	case row.exists():
		if s.downloads && owner == "" && s.isNamedByPath(each.file.Path) {
			return ours
		}
		return max(s.tieByBlock(each, owner == ""), maybeOurs)
	default:
		return s.tieByBlock(each, owner == "")
	}
}

// keyOf returns the nearest words that say whose a sum is: those before it, the name of its
// file, or a header above it.
func keyOf(each *sum) string {
	before := each.before()
	// One line may set several variables.
	if earlier := sumText.FindAllStringIndex(before, -1); len(earlier) > 0 {
		before = before[earlier[len(earlier)-1][1]:]
	}
	keys := []string{before, path.Base(each.fileName())}
	for _, header := range headersOf(each.file, each.line()) {
		keys = append(keys, header.Text[:min(len(header.Text), maxContext)])
	}
	for _, key := range keys {
		if key = versionText.ReplaceAllString(key, " "); ownerOf(key) != "" {
			return key
		}
	}
	return ""
}

// ownerOf returns whose sum a key holds, or "" if it does not say.
func ownerOf(key string) string {
	return naming.Owner(strings.Join(slices.DeleteFunc(naming.Words(key), func(word string) bool {
		return slices.Contains(sumWords, word) || imagename.Architecture(word) != ""
	}), " "))
}

// isNamedInPart is true of SHIM_SHA256_MUSL, unless the tree has a version for a longer name in it.
func (s *sumSearch) isNamedInPart(key string) bool {
	words, longest := naming.Words(key), ""
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			if name := strings.Join(words[start:end], ""); len(name) > len(longest) && (s.owners()[name] || slices.Contains(s.names, name)) {
				longest = name
			}
		}
	}
	return slices.Contains(s.names, longest)
}

func (s *sumSearch) isOfADownload(each *sum) bool {
	name := path.Base(each.fileName())
	return slices.ContainsFunc(s.fileNames, func(pattern *regexp.Regexp) bool { return pattern.MatchString(name) })
}

// tieByBlock goes by the smallest block around a sum that has a version or a download in it.
func (s *sumSearch) tieByBlock(each *sum, isAnonymous bool) tie {
	file := each.file
	hasOwnDigest := slices.ContainsFunc(s.Pins, func(pin *claim.Claim) bool { return pin.Digest != "" && !pin.Joined && pin.Kind != manifests.Action })
	if !s.downloads && !hasOwnDigest && file.Role != naming.Code {
		return untied
	}
	moving := s.moving[file.Path]
	for _, around := range blocksAround(file, each.line()) {
		isShared := slices.ContainsFunc(s.versionLines()[file.Path], func(number int) bool { return around.has(number) && !slices.Contains(moving, number) })
		isWholeFile := around == block{1, file.LineCount()}
		switch {
		case around.hasAny(moving) && !isShared && isAnonymous && (s.downloads || !isWholeFile):
			return ours
		case around.hasAny(moving):
			return maybeOurs
		case isShared:
			return untied
		case s.downloads && s.isNamedByField(file, around):
			return ours
		case s.downloadsSomethingElse(file, around):
			return untied
		}
	}
	if s.downloads && isAnonymous && s.isNamedByPath(file.Path) {
		return ours
	}
	return untied
}

var webAddress = regexp.MustCompile(`https?://\S+`)

// downloadsSomethingElse is for a small block whose URLs the scan could not work out.
func (s *sumSearch) downloadsSomethingElse(file *source.File, around block) bool {
	if around.last-around.first > largestRecord {
		return false
	}
	urls := naming.Squash(strings.Join(webAddress.FindAllString(trailingComment.ReplaceAllString(around.text(file), ""), -1), " "))
	return urls != "" && !slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(urls, name) })
}

var namingField = regexp.MustCompile(`(?im)^[\s-]*"?(name|repo|urls?)"?\s*[:=](.*)`)

// isNamedByField tells whether a block is a record whose only name, or whose URL, is the component's.
func (s *sumSearch) isNamedByField(file *source.File, record block) bool {
	if record.last-record.first > largestRecord {
		return false
	}
	fields := namingField.FindAllStringSubmatch(record.text(file), -1)
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(field []string) bool { return !s.isNamedInPart(field[2]) })
}

// isForStayingPin tells whether a sum is nearer to a pin of the component that stays than to any that moves.
func (s *sumSearch) isForStayingPin(each *sum) bool {
	if len(s.staying) == 0 {
		return false
	}
	toMoving, toStaying := 0, 0
	for file := range s.moving {
		toMoving = max(toMoving, source.Closeness(each.file.Path, file))
	}
	var lines []int
	for _, pin := range s.staying {
		at := pin.Version()
		if toStaying = max(toStaying, source.Closeness(each.file.Path, at.File.Path)); at.File.Path == each.file.Path {
			lines = append(lines, at.File.LineAt(at.Offset).Number)
		}
	}
	for _, around := range blocksAround(each.file, each.line()) {
		if around.hasAny(s.moving[each.file.Path]) {
			return false
		} else if around.hasAny(lines) {
			return true
		}
	}
	return toStaying > toMoving
}

// SumsToCheck returns the lines of the sums that may have to change, for a move that is not
// finished. It reads only the files that state the version.
func (j *Job) SumsToCheck() (findings []companion.Finding) {
	if j.from() == j.To {
		return nil
	}
	names := j.editedFiles()
	for _, other := range j.Others {
		names = append(names, other.File.Path)
	}
	var files []*sumFile
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if file := j.file(name); file != nil && len(j.sumsIn(file).sums) > 0 {
			files = append(files, j.sumsIn(file))
		}
	}
	if len(files) == 0 {
		return nil
	}
	for _, c := range j.newSumSearch().candidates(files) {
		if c.tie >= maybeOurs {
			findings = append(findings, c.mention())
		}
	}
	return findings
}

func (s *sum) mention() companion.Finding {
	return companion.Finding{File: s.file, Offset: s.line().Start, Reason: reason.Checksum}
}
