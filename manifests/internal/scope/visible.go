package scope

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"sync"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

// namesakes are a document's definitions of one name. There may be thousands, each with a use.
type namesakes struct {
	all   []*outline.Definition
	index sync.Once
	// blocks are sorted by their start, and the outer one first.
	blocks []block
}

// block has the definitions that are in scope between the same offsets.
type block struct {
	from, to    int
	definitions []*outline.Definition
	// earliest has, for each definition, the first offset at which it or a later one holds.
	earliest []int
	// outlasting is the index of the nearest block before that ends later, or -1.
	outlasting int
}

func holdsFrom(d *outline.Definition) int {
	if d.IsOrdered {
		return d.Node.Offset + len(d.Node.Value)
	}
	return 0
}

func (n *namesakes) indexBlocks(size int) {
	end := func(d *outline.Definition) int { return cmp.Or(d.To, size+1) }
	own := slices.DeleteFunc(slices.Clone(n.all), func(d *outline.Definition) bool { return d.For != "" })
	slices.SortStableFunc(own, func(a, b *outline.Definition) int { return cmp.Or(a.From-b.From, end(b)-end(a)) })
	for len(own) > 0 {
		count := sort.Search(len(own), func(i int) bool { return own[i].From != own[0].From || end(own[i]) != end(own[0]) })
		b := block{from: own[0].From, to: end(own[0]), definitions: own[:count], earliest: make([]int, count), outlasting: len(n.blocks) - 1}
		earliest := size
		for i, d := range slices.Backward(b.definitions) {
			earliest = min(earliest, holdsFrom(d))
			b.earliest[i] = earliest
		}
		for b.outlasting >= 0 && n.blocks[b.outlasting].to <= b.to {
			b.outlasting = n.blocks[b.outlasting].outlasting
		}
		n.blocks, own = append(n.blocks, b), own[count:]
	}
}

// around yields the blocks that an offset is in, the innermost first.
func (n *namesakes) around(at int) iter.Seq[*block] {
	return func(yield func(*block) bool) {
		for i := sort.Search(len(n.blocks), func(i int) bool { return n.blocks[i].from > at }) - 1; i >= 0; {
			switch b := &n.blocks[i]; {
			case b.to < at:
				i = b.outlasting
			case !yield(b):
				return
			default:
				i--
			}
		}
	}
}

// visible returns the document's definitions that reach an offset.
func (d *Document) visible(name string, at int, exact bool) (found []definition) {
	candidates := d.spelled(name, exact)
	if candidates == nil {
		return nil
	}
	candidates.index.Do(func() { candidates.indexBlocks(len(d.File.Text)) })
	for b := range candidates.around(at) {
		for _, candidate := range slices.Backward(b.definitions[:sort.SearchInts(b.earliest, at+1)]) {
			if holdsFrom(candidate) > at {
				continue
			}
			found = append(found, definition{candidate, d})
			if replacesEarlier := candidate.IsOrdered && !candidate.IsConditional; replacesEarlier || len(found) > values.MaxAlternatives {
				break
			}
		}
		if slices.Reverse(found); len(found) > 0 {
			return found
		}
	}
	if d.Language == naming.Docker {
		return nil
	}
	// A function may run after an assignment that stands below it.
	for b := range candidates.around(at) {
		for _, candidate := range b.definitions[max(0, len(b.definitions)-values.MaxAlternatives-1):] {
			if candidate.Node.Offset > at {
				found = append(found, definition{candidate, d})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b definition) int { return b.Node.Offset - a.Node.Offset })
	return found
}

// spelled prefers the definitions that are spelled as the name is. It returns nil if there are none.
func (d *Document) spelled(name string, exact bool) *namesakes {
	d.index.Do(d.indexDefinitions)
	if same := d.byName[name]; exact || same != nil {
		return same
	}
	return d.byKey[key(name)]
}
