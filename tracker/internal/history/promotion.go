package history

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/naming"
	"github.com/bumper/bumper/tracker/model"
)

// maxStays bounds the search for a part that is far behind: each stay costs a scan.
const maxStays = 20

// Revision is a commit, and the files as it left them.
type Revision struct {
	Commit   string
	Time     time.Time
	ReadFile func(name string) ([]byte, error)
}

// Promoter finds what the part before a component's has had.
type Promoter struct {
	Config *config.Config
	// Tree and Pins are those of the present.
	Tree fs.FS
	Pins []manifests.Pin
	Now  time.Time
	// FilesOf returns the files that state the version of some pins, and Revisions
	// the commits that changed those, newest first.
	FilesOf   func([]manifests.Pin) ([]string, error)
	Revisions func(files []string) iter.Seq2[Revision, error]
}

// Of returns nil for a component that no earlier part has.
func (p *Promoter) Of(ctx context.Context, c *model.Component) *model.Promotion {
	order := c.Rule.Promote.Order
	// A slip in a name would let production take what staging has never had.
	if i := slices.IndexFunc(order, func(part string) bool { return c.Rule.Split[part] == nil }); i >= 0 {
		return &model.Promotion{Err: fmt.Errorf("promote names the part %q, which its split lacks: correct %s", order[i], config.FileName)}
	}
	for _, part := range slices.Backward(order[:max(0, slices.Index(order, c.Keys[0].Part))]) {
		if pins := p.lowest(c, part, p.Pins); len(pins) > 0 {
			stays, err := p.stays(ctx, c, part, pins)
			if err != nil {
				err = fmt.Errorf("its promotion needs the history of %s: %w", part, err)
			}
			markRollbacks(stays)
			return &model.Promotion{Part: part, Stays: stays, Err: err}
		}
	}
	return nil
}

// lowest returns a part's pins of c at the lowest version that they have, on c's major line if they have that.
func (p *Promoter) lowest(c *model.Component, part string, all []manifests.Pin) (pins []manifests.Pin) {
	current := version.Parse(c.Current)
	for _, pin := range all {
		if pin.Kind != c.Kind || pin.Unresolved+pin.Skip != "" || naming.PartOf(c.Rule.Split, pin.File) != part {
			continue
		}
		home, flavour := naming.LastHome(p.Config, pin.Kind, pin.Upstream), version.Parse(pin.Tag).Flavour()
		if slices.ContainsFunc(c.Keys, func(key model.Key) bool {
			return key.Image == home && key.Program == model.ProgramOf(pin) && key.Flavour == flavour
		}) {
			pins = append(pins, pin)
		}
	}
	isElsewhere := func(pin manifests.Pin) bool {
		return model.LevelOf(&c.Rule, current, version.Parse(pin.Tag)) == version.Major
	}
	if onLine := slices.DeleteFunc(slices.Clone(pins), isElsewhere); len(onLine) > 0 {
		pins = onLine
	}
	slices.SortStableFunc(pins, func(a, b manifests.Pin) int { return version.Compare(version.Parse(a.Tag), version.Parse(b.Tag)) })
	if i := slices.IndexFunc(pins, func(pin manifests.Pin) bool { return pin.Tag != pins[0].Tag }); i >= 0 {
		return pins[:i]
	}
	return pins
}

// stays goes back until the part had what c has now, or less.
func (p *Promoter) stays(ctx context.Context, c *model.Component, part string, pins []manifests.Pin) ([]model.Stay, error) {
	stays := []model.Stay{p.stayOf(c, pins)}
	if stays[0].Since = p.Now; p.hasReached(c, stays[0]) {
		return stays, nil
	}
	files, err := p.FilesOf(pins)
	if err != nil {
		return nil, err
	}
	var last []string
	for revision, err := range p.Revisions(files) {
		then := overlay{p.Tree, map[string][]byte{}}
		for i := 0; err == nil && i < len(files); i++ {
			if then.files[files[i]], err = revision.ReadFile(files[i]); errors.Is(err, fs.ErrNotExist) {
				err = nil
			}
		}
		if err != nil {
			return nil, err
		}
		// Most commits to these files are about something else, and are not worth a scan.
		if newer := stays[len(stays)-1]; last == nil || !slices.Equal(then.linesWith(files, newer), last) {
			found, err := inventory.Scan(ctx, then, p.Config.ScanOptions())
			if err != nil {
				return nil, err
			}
			older := p.stayOf(c, p.lowest(c, part, found.Pins))
			if last = then.linesWith(files, older); !isSameState(older, newer) {
				if older.Tag == "" || p.hasReached(c, older) || len(stays) == maxStays {
					break
				}
				older.Until = newer.Since
				stays = append(stays, older)
			}
		}
		stays[len(stays)-1].Commit, stays[len(stays)-1].Since = revision.Commit, revision.Time
	}
	return stays, nil
}

// stayOf leaves the digests out for a component that takes none.
func (p *Promoter) stayOf(c *model.Component, pins []manifests.Pin) model.Stay {
	stay := model.Stay{Digests: map[string]string{}}
	for _, pin := range pins {
		if stay.Tag = pin.Tag; pin.Digest != "" && model.TracksDigests(c) {
			stay.Digests[naming.LastHome(p.Config, pin.Kind, pin.Upstream)] = pin.Digest
		}
	}
	return stay
}

func isSameState(a, b model.Stay) bool { return a.Tag == b.Tag && maps.Equal(a.Digests, b.Digests) }

// hasReached reports whether a stay has nothing to give to c.
func (p *Promoter) hasReached(c *model.Component, stay model.Stay) bool {
	if tag, current := version.Parse(stay.Tag), version.Parse(c.Current); !version.Same(tag, current) {
		return version.Compare(tag, current) < 0
	}
	return !slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool {
		digest := stay.Digests[naming.LastHome(p.Config, pin.Kind, pin.Upstream)]
		return digest != "" && digest != pin.Digest && model.TracksDigestOf(c, pin)
	})
}

// markRollbacks finds the stays after which the part went lower, or back to what it had before.
func markRollbacks(stays []model.Stay) {
	for i := range stays {
		stays[i].RolledBack = slices.ContainsFunc(stays[:i], func(newer model.Stay) bool {
			return version.Compare(version.Parse(newer.Tag), version.Parse(stays[i].Tag)) < 0 ||
				slices.ContainsFunc(stays[i+1:], func(older model.Stay) bool { return isSameState(older, newer) })
		})
	}
}

// overlay is the present tree with some files as they once were. One that was not there is empty.
type overlay struct {
	fs.FS
	files map[string][]byte
}

func (o overlay) Open(name string) (fs.File, error) {
	content, ok := o.files[name]
	if !ok {
		return o.FS.Open(name)
	}
	info, err := fs.Stat(o.FS, name)
	if err != nil {
		return nil, err
	}
	return earlierFile{info, bytes.NewReader(content)}, nil
}

// earlierFile is its own FileInfo.
type earlierFile struct {
	fs.FileInfo
	content *bytes.Reader
}

func (f earlierFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f earlierFile) Size() int64                { return f.content.Size() }
func (f earlierFile) Read(p []byte) (int, error) { return f.content.Read(p) }
func (f earlierFile) Close() error               { return nil }

// linesWith returns the lines that have a stay's numbers or a digest, each with its place.
// Where a file spells the version in another way, all of its lines count.
func (o overlay) linesWith(files []string, stay model.Stay) (lines []string) {
	for _, file := range files {
		content, numbers := string(o.files[file]), version.Parse(stay.Tag).Core()
		isSpelt := strings.Contains(content, numbers)
		for i, line := range strings.Split(content, "\n") {
			if !isSpelt || strings.Contains(line, numbers) || hexadecimal.MatchString(line) {
				lines = append(lines, fmt.Sprint(file, i, line))
			}
		}
	}
	return lines
}

var hexadecimal = regexp.MustCompile(`[0-9a-f]{40}`)
