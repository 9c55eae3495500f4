package finish

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/source"
)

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

func changesOf(diff history.Diff) changes {
	lines := map[string]int{}
	for _, line := range diff.Added {
		lines[line.Text]++
	}
	for _, line := range diff.Removed {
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
	return changed
}

// sumsWith returns the sums that replaced others, unless another version went too and may be theirs.
func (c changes) sumsWith(previous string) (sums []string) {
	for at, count := range c {
		switch {
		case count < 0 && strings.Contains(at.number, ".") && at.number != previous:
			return nil
		case count > 0 && hexWord.MatchString(at.number) && len(c.earlier(at)) > 0:
			sums = append(sums, strings.ToLower(at.number))
		}
	}
	return sums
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
