package finish

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

const (
	// maxSumDistance is how many lines from a version or its URL a checksum is looked for.
	maxSumDistance = 6
	maxHeaders     = 4
	commitLength   = 40
)

var (
	sumText    = regexp.MustCompile(`\bsha(?:256|512)-([A-Za-z0-9+/]{43,86}={1,2})|\b([0-9a-fA-F]{128}|[0-9a-fA-F]{64}|[0-9a-fA-F]{40}|[0-9a-fA-F]{32})\b`)
	saysSum    = regexp.MustCompile(`(?i)sha|sum|md5|hash`)
	saysCommit = regexp.MustCompile(`(?i)commit|rev\b|revision|ref\b|_sha\b|\d@$`)
	// sumWords say what a checksum is of, and not whose it is.
	sumWords = []string{"sha", "sha1", "sha256", "sha512", "sha256sum", "sha512sum", "md5", "checksum", "checksums", "sum", "sums", "hash", "hashes", "digest", "integrity",
		"commit", "rev", "revision", "ref", "archive", "binary", "bin", "url", "file", "tar", "tgz", "gz", "zip", "linux", "darwin", "windows", "x86", "64",
		"add", "run", "echo", "arg", "env", "export", "readonly", "local", "c", "check", "case", "in", "v"}
)

// sum is a checksum or a commit that may be derived from the version.
type sum struct {
	file    *source.File
	offset  int
	written string
	// value is in lower-case hexadecimal.
	value string
	// row is the line that starts its entry in a table by version, or 0.
	row int
	// isOurs is set when it is named for the component, or stands by it with no other's name.
	isOurs bool
}

func (s *sum) line() source.Line { return s.file.LineAt(s.offset) }

// spell writes another value as this one is written.
func (s *sum) spell(value string) string {
	switch {
	case len(s.written) != len(s.value):
		raw, _ := hex.DecodeString(value) // it was made by encoding
		return base64.StdEncoding.EncodeToString(raw)
	case s.written != s.value:
		return strings.ToUpper(value)
	}
	return value
}

// sumSearch finds the sums of one job.
type sumSearch struct {
	*Job
	names []string
	// downloads is set for a release, or a version that is in a URL.
	downloads bool
	// near has, by file, the lines that state the version or download it.
	near map[string][]int
}

// sums returns those near an edit or a download, named for the component, or in a row for the old version.
func (j *Job) sums() (found []*sum) {
	if j.from() == j.To {
		return nil
	}
	s, uses := sumSearch{Job: j, names: j.names(), near: map[string][]int{}}, j.uses()
	s.downloads = len(uses) > 0 || j.Pins[0].Kind == manifests.Release
	hasOwnDigest := slices.ContainsFunc(j.Pins, func(pin *formats.Pin) bool { return pin.Digest != "" && !pin.Joined && pin.Kind != manifests.Action })
	files := j.editedFiles()
	for _, edit := range j.Edits {
		if s.downloads || hasOwnDigest || naming.RoleOf(edit.File) == naming.Code {
			s.near[edit.File] = append(s.near[edit.File], edit.Line)
		}
	}
	for _, use := range uses {
		if file := j.file(use.At.Path); file != nil {
			files, s.near[file.Path] = append(files, file.Path), append(s.near[file.Path], file.LineAt(use.At.Offset).Number)
		}
	}
	for _, other := range j.Others {
		files = append(files, other.File.Path)
	}
	for _, name := range append(s.names, "") {
		if s.downloads {
			files = append(files, j.namedFor()[name]...)
		}
	}
	slices.Sort(files)
	for _, name := range slices.Compact(files) {
		if naming.IsLive(name) && !j.tree.Frozen(name).IsSet() && j.Within(name) && j.file(name) != nil {
			found = append(found, s.in(j.file(name))...)
		}
	}
	return found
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

func (s *sumSearch) isNamedByPath(file string) bool {
	return slices.ContainsFunc(namesOfPath(file), func(name string) bool { return slices.Contains(s.names, name) })
}

// ownerOf returns whose sum a key holds, or "" if it does not say.
func ownerOf(key string) string {
	return naming.Owner(strings.Join(slices.DeleteFunc(naming.Words(key), func(word string) bool {
		return slices.Contains(sumWords, word) || imagename.Architecture(word) != ""
	}), " "))
}

func (s *sumSearch) in(file *source.File) (found []*sum) {
	for _, line := range s.linesWithSums(file) {
		for _, match := range sumText.FindAllStringSubmatchIndex(line.Text, -1) {
			start, end := max(match[2], match[4]), max(match[3], match[5])
			next := &sum{file: file, offset: line.Start + start, written: line.Text[start:end], value: strings.ToLower(line.Text[start:end])}
			if raw, err := base64.StdEncoding.DecodeString(next.written); match[2] >= 0 && err == nil {
				next.value = hex.EncodeToString(raw)
			}
			before := line.Text[:match[0]]
			isLabelled := len(next.value) > commitLength || saysSum.MatchString(before) || len(next.value) == commitLength && saysCommit.MatchString(before)
			if isLabelled && !s.digests()[next.value] && s.place(next, before, line.Text[end:]) {
				found = append(found, next)
			}
		}
	}
	return found
}

func hasLongWord(text string) bool {
	length := 0
	for i := 0; i < len(text) && length < 32; i++ {
		if length++; !imageref.IsAlphanumeric(text[i]) && text[i] != '+' && text[i] != '/' {
			length = 0
		}
	}
	return length == 32
}

// place works out a sum's row and whose it is, from its line and the blocks around it. It
// reports false for one of another version, or with nothing that ties it to this one.
func (s *sumSearch) place(candidate *sum, before, after string) bool {
	line := candidate.line()
	isNear := slices.ContainsFunc(s.near[candidate.file.Path], func(other int) bool { return max(other-line.Number, line.Number-other) <= maxSumDistance })
	owner, isNamed, hasVersion, isEdited := "", false, false, false
	for depth, text := 0, before+" "+after; depth <= maxHeaders && line.Text != ""; depth, line = depth+1, headerOf(candidate.file, line) {
		key := before
		if depth > 0 {
			key, text = line.Text, line.Text
		}
		if versions := firstVersion.FindAllString(text, -1); len(versions) > 0 && !hasVersion && (depth == 0 || versionKey.MatchString(line.Text)) {
			if !slices.Contains(versions, firstVersion.FindString(s.from())) {
				return false
			}
			if hasVersion, isEdited = true, s.editAt(candidate.file.Path, line.Start, line.Start+len(line.Text)) >= 0; !isEdited {
				candidate.row = line.Number
			}
			name, _, _ := strings.Cut(path.Base(strings.TrimSpace(after)), firstVersion.FindString(s.from()))
			isNamed = isNamed || slices.Contains(s.names, ownerOf(name))
		}
		owner = cmp.Or(owner, ownerOf(firstVersion.ReplaceAllString(key, "")))
	}
	isNamed = isNamed || slices.Contains(s.names, owner) || owner == "" && s.downloads && s.isNamedByPath(candidate.file.Path)
	candidate.isOurs = isNamed || isEdited || slices.Contains(s.movedSums, candidate.value) || isNear && owner == "" && candidate.row == 0
	return candidate.isOurs || isNear && !s.owners()[owner] || hasVersion
}

// versionKey starts a block that is about one version.
var versionKey = regexp.MustCompile(`^[\s-]*(?:(?:case|version:)\s+)?\[?["']?v?\d+\.\d[\w.+-]*["']?\]?\s*(?:[:=)]|$)`)

// headerOf returns the line that opens the block around a line, or an empty one.
func headerOf(file *source.File, line source.Line) source.Line {
	const farthest = 2000
	for number := line.Number - 1; number > max(0, line.Number-farthest) && line.Indent() > 0; number-- {
		if above := file.Line(number); above.Indent() < line.Indent() && strings.TrimSpace(above.Text) != "" && !above.IsComment() {
			return above
		}
	}
	return source.Line{}
}

// SumsToCheck returns the lines of the sums that may have to change, for a move that is not finished.
func (j *Job) SumsToCheck() (findings []companion.Finding) {
	for _, s := range j.sums() {
		if s.isOurs || s.row == 0 {
			findings = append(findings, companion.Finding{File: s.file, Offset: s.line().Start, Reason: reason.Checksum})
		}
	}
	return findings
}
