package finish

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Revision is what one commit did to one file.
type Revision struct {
	Commit, File string
	// Read returns nil for a side on which the file is absent.
	Read func() (before, after []byte, err error)
}

// History has recent revisions by file, newest first.
type History map[string][]Revision

// maxPinsTraced bounds the pins whose last bump is looked for. They mostly have the same one.
const maxPinsTraced = 3

// HistoryFiles returns the files whose history Promote needs: none, if no finding may follow.
func HistoryFiles(pins []*formats.Pin, findings []companion.Finding) (files []string) {
	for _, f := range findings {
		if f.MayFollow && !f.Sure {
			files = append(files, f.File.Path)
		}
	}
	for _, pin := range pins {
		if file := pin.Version().File; file != nil && len(files) > 0 {
			files = append(files, file.Path)
		}
	}
	return files
}

// Promote turns into edits the findings whose lines went from one version to the other in the
// commit that last moved a pin.
func (h History) Promote(pins []*formats.Pin, findings []companion.Finding) error {
	byFile := map[string][]*companion.Finding{}
	for i := range findings {
		if f := &findings[i]; f.MayFollow && !f.Sure {
			byFile[f.File.Path] = append(byFile[f.File.Path], f)
		}
	}
	seen := map[string]bool{}
	for _, pin := range pins {
		version := pin.Version()
		if version.File == nil || seen[version.File.Path] || len(byFile) == 0 || len(seen) == maxPinsTraced {
			continue
		}
		seen[version.File.Path] = true
		commit, previous, err := h.lastBump(version)
		if err != nil {
			return err
		}
		for _, file := range slices.Sorted(maps.Keys(byFile)) {
			if i := slices.IndexFunc(h[file], func(r Revision) bool { return r.Commit == commit }); i >= 0 && previous != "" {
				if err := promote(h[file][i], previous, byFile[file]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// lastBump returns the commit that wrote a version, and the number that stood there before, if any.
func (h History) lastBump(version values.Part) (commit, previous string, err error) {
	line, revisions := version.File.LineAt(version.Offset), h[version.File.Path]
	written := strings.TrimSpace(version.File.Text[line.Start : version.Offset+len(version.Text)])
	count := strings.Count(version.File.Text, written)
	// A search by halves reads few revisions of a file that changes every day.
	i := sort.Search(len(revisions), func(i int) bool {
		before, _, failure := read(revisions[i])
		err = cmp.Or(err, failure)
		return err != nil || strings.Count(before.Text, written) < count
	})
	if err != nil || i == len(revisions) {
		return "", "", err
	}
	changed, err := changesOf(revisions[i])
	if earlier := changed.earlier(placeOf(version.File, version.Offset)); len(earlier) > 0 {
		previous = earlier[0]
	}
	return revisions[i].Commit, previous, err
}

func promote(revision Revision, previous string, findings []*companion.Finding) error {
	changed, err := changesOf(revision)
	alike := map[place]int{}
	for _, f := range findings {
		alike[placeOf(f.File, f.Offset)]++
	}
	for _, f := range findings {
		at := placeOf(f.File, f.Offset)
		others := slices.DeleteFunc(changed.earlier(at), func(number string) bool { return number != previous })
		// Of lines that look the same, all have moved or none is known to.
		if len(others) >= alike[at] {
			f.Sure, f.Reason = true, reason.MovedBefore.With(revision.Commit[:min(len(revision.Commit), 8)])
		}
	}
	return err
}

// place is a number in a line, whatever the line's other numbers are.
type place struct {
	skeleton string
	index    int
	number   string
}

func placesOf(line string) (places []place) {
	if len(line) > source.MaxLineLength {
		return nil
	}
	shape := skeleton(line)
	for i, number := range numberOrHash.FindAllString(line, -1) {
		places = append(places, place{shape, i, number})
	}
	return places
}

// placeOf returns the first number from an offset on.
func placeOf(file *source.File, offset int) place {
	line := file.LineAt(offset)
	if places := placesOf(line.Text); len(places) > 0 {
		return places[min(len(numberOrHash.FindAllString(line.Text[:offset-line.Start], -1)), len(places)-1)]
	}
	return place{}
}

// changes counts the numbers that a revision added, and takes off those that it removed.
type changes map[place]int

func changesOf(revision Revision) (changes, error) {
	before, after, err := read(revision)
	lines := map[string]int{}
	for line := range after.Lines {
		lines[line.Text]++
	}
	for line := range before.Lines {
		lines[line.Text]--
	}
	changed := changes{}
	for line, count := range lines {
		if count == 0 {
			continue
		}
		for _, at := range placesOf(line) {
			changed[at] += count
		}
	}
	return changed, err
}

// earlier returns, once for each line that gained the number at a place, one that was lost there.
func (c changes) earlier(at place) (numbers []string) {
	for other, count := range c {
		if other.skeleton == at.skeleton && other.index == at.index && count < 0 && c[at] > 0 {
			numbers = append(numbers, slices.Repeat([]string{other.number}, min(-count, c[at]))...)
		}
	}
	// Where one commit moved several such lines, the nearest number is the likeliest.
	slices.SortFunc(numbers, func(a, b string) int {
		return cmp.Or(sharedStart(b, at.number)-sharedStart(a, at.number), cmp.Compare(a, b))
	})
	return numbers
}

func sharedStart(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// read gives an empty file for a side that is absent or no text.
func read(revision Revision) (before, after *source.File, err error) {
	old, changed, err := revision.Read()
	decode := func(content []byte) *source.File {
		file, _ := source.Decode(revision.File, content)
		return cmp.Or(file, &source.File{})
	}
	return decode(old), decode(changed), err
}
