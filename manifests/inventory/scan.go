// Package inventory scans a tree for pins, and works out the byte edits that move them.
package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/counterpart"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/library"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Options adjust a Scan.
type Options struct {
	// Exclude has globs of files and folders to leave out.
	Exclude []string
	// Patterns describe pins that no rule can see.
	Patterns []manifests.Pattern
	// KeepApart has globs of files and folders. A version that one of them defines for a pin elsewhere
	// is a pin of its own, though another definition has the same version.
	KeepApart []string
	// History may be nil. It gives a whole log or an empty one, so a verdict does not depend on a clone's depth.
	History history.Reader
	// Tags lists the upstreams that are guessed from the tree, at most 100 and all at once. It is nil offline.
	Tags func([]manifests.Address) map[manifests.Address]manifests.Listing
	// Follow has globs of the files and upstreams that are bumped whoever they seem to belong to.
	Follow []string
	// Found is called, concurrently, with pins as the scan meets them. It is a
	// hint for starting lookups early: other files may yet change a pin.
	Found func(manifests.Pin)
}

// Inventory is the pins of one tree.
type Inventory struct {
	// Pins is sorted by file and line.
	Pins     []manifests.Pin
	Problems []manifests.Problem
	// Untracked is sorted by file and line.
	Untracked []manifests.Untracked
	// Unread are the programs that were not read whole: past the limit of size, or in a
	// syntax that their parser refuses. They are often data or templates, so that is no fault.
	Unread []manifests.Problem
	// IdlePatterns has the indexes of the options' patterns that matched nothing.
	IdlePatterns []int

	fsys     fs.FS
	patterns []manifests.Pattern
	tree     *source.Tree
	scanned  scan.Result
	index    *finish.Index
	// counterparts and libraries are read when they are first asked for.
	counterparts func() *counterpart.Index
	libraries    func() *library.Index
	// written leads from a Pin to its bytes. One Pin has several entries when
	// more than one file defines its variable.
	written map[pinKey][]*claim.Claim
	// along has the skipped claims that move with the pins of an upstream and a tag.
	along map[[2]string][]*claim.Claim
}

type pinKey struct {
	image, tag, digest, file string
	line                     int
	writtenIn                string
}

func keyOf(pin manifests.Pin) pinKey {
	if pin.Kind == manifests.Action && pin.Digest != "" {
		pin.Tag = "" // a lookup may have corrected what the comment says
	}
	pin.Tag = cmp.Or(pin.Range, pin.Tag)
	return pinKey{pin.Upstream, pin.Tag, pin.Digest, pin.File, pin.Line, pin.WrittenIn}
}

// Scan finds the pins in fsys. A file that cannot be read is a Problem, not an
// error.
func Scan(ctx context.Context, fsys fs.FS, opts Options) (*Inventory, error) {
	tree, failures, err := source.List(ctx, fsys, opts.Exclude)
	if err != nil {
		return nil, err
	}
	inv := &Inventory{fsys: fsys, patterns: opts.Patterns, tree: tree, written: map[pinKey][]*claim.Claim{}, along: map[[2]string][]*claim.Claim{}}
	options := scan.Options{Follow: opts.Follow, Patterns: inv.patterns, Tags: opts.Tags}
	if opts.Found != nil {
		options.Early = func(pin *claim.Claim) { opts.Found(publicPin(pin)) }
	}
	var unread error
	options.History = func(query history.Query) history.Log {
		log, err := opts.History.Read(ctx, query)
		unread = cmp.Or(unread, err)
		return log
	}
	// A verdict that lacked its history would close pull requests, and the next run would open them again.
	if inv.scanned, err = scan.Find(ctx, tree, options); err != nil || unread != nil {
		return nil, cmp.Or(err, unread)
	}
	inv.index = finish.NewIndex(tree, &inv.scanned)
	inv.counterparts = sync.OnceValue(func() *counterpart.Index { return counterpart.Find(tree, &inv.scanned) })
	inv.libraries = sync.OnceValue(func() *library.Index { return library.Read(tree) })
	for i := range inv.patterns {
		if !slices.Contains(inv.scanned.Matched, i) {
			inv.IdlePatterns = append(inv.IdlePatterns, i)
		}
	}
	inv.Pins = slices.Grow(inv.Pins, len(inv.scanned.Pins))
	for i := range inv.scanned.Pins {
		pin := publicPin(&inv.scanned.Pins[i])
		if file := inv.scanned.Pins[i].Version().File; file != nil && file.Path != pin.File && source.Matches(opts.KeepApart, file.Path) {
			pin.WrittenIn = file.Path
		}
		key := keyOf(pin)
		if inv.written[key] == nil {
			inv.Pins = append(inv.Pins, pin)
		}
		inv.written[key] = append(inv.written[key], &inv.scanned.Pins[i])
		if at := [2]string{pin.Upstream, pin.Tag}; inv.scanned.Pins[i].MovesAlong {
			inv.along[at] = append(inv.along[at], &inv.scanned.Pins[i])
		}
	}
	slices.SortStableFunc(inv.Pins, func(a, b manifests.Pin) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	for _, version := range inv.scanned.Untracked {
		inv.Untracked = append(inv.Untracked, untrackedOf(&version))
	}
	slices.SortStableFunc(inv.Untracked, func(a, b manifests.Untracked) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	for _, failure := range append(failures, inv.scanned.Failures...) {
		if errors.Is(failure.Err, source.ErrTooLarge) && naming.RoleOf(failure.Path) == naming.Code {
			inv.Unread = append(inv.Unread, manifests.Problem{File: failure.Path, Err: fmt.Errorf("it is %w", failure.Err)})
		} else {
			inv.Problems = append(inv.Problems, problemOf(failure))
		}
	}
	for _, failure := range inv.scanned.Unparsed {
		problem := problemOf(failure)
		problem.Err = fmt.Errorf("it does not parse (%w), so only its plain assignments are read; mend it, or list it under exclude in .bumper.yaml", problem.Err)
		inv.Unread = append(inv.Unread, problem)
	}
	return inv, nil
}

// Followers returns the versions that state a pin's, by file and line.
func (inv *Inventory) Followers() (followers []manifests.Follower) {
	for _, f := range slices.Concat(inv.scanned.Followers, inv.scanned.Companions) {
		followers = append(followers, manifests.Follower{Version: f.Tag, File: f.File.Path, Line: f.Line().Number, Of: f.Of})
	}
	slices.SortStableFunc(followers, func(a, b manifests.Follower) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(followers)
}

// Aside returns the skipped versions that are no pins, by file and line.
func (inv *Inventory) Aside() (aside []manifests.Aside) {
	for _, c := range inv.scanned.Aside {
		aside = append(aside, manifests.Aside{
			Name: c.ByName, Version: c.Tag, File: c.File.Path, Line: c.Line().Number, Reason: c.Skip.String(), Cause: c.Skip.Cause(), Remedy: c.Skip.Remedy(),
		})
	}
	slices.SortStableFunc(aside, func(a, b manifests.Aside) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(aside)
}

func problemOf(failure source.Failure) manifests.Problem {
	problem := manifests.Problem{File: failure.Path, Err: failure.Err}
	if at, ok := errors.AsType[*source.LineError](failure.Err); ok {
		problem.Line = at.Line
	}
	return problem
}

// untrackedOf makes a pattern of what stands before the version: on its line, or from the
// line above that names its block.
func untrackedOf(version *claim.Claim) manifests.Untracked {
	const maxContext, maxLines = 200, 4
	line, end := version.Line(), version.Version().Offset
	start := line.Start
	if block, _, isField := strings.Cut(version.ByName, "."); isField {
		for number := line.Number; number >= max(1, line.Number-maxLines); number-- {
			if above := version.File.Line(number); strings.Contains(above.Text[:min(len(above.Text), maxContext)], block) {
				start = above.Start
				break
			}
		}
	}
	words := strings.Fields(strings.ToValidUTF8(strings.TrimLeft(version.File.Text[max(start, end-maxContext):end], "\ufeff \t-"), "") + "\x00")
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(words, " ")), " ", `\s+`)
	return manifests.Untracked{
		Name: version.ByName, Version: version.Tag, File: version.File.Path, Line: line.Number, Comment: version.Note,
		Candidates: upstreamsOf(version.Candidates), IsUnconfirmed: version.IsUnconfirmed, Reason: whyUntracked(version).String(),
		Pattern: strings.TrimSuffix(pattern, "\x00") + `(?P<version>v?\d[\w.+-]*)`,
	}
}

func upstreamsOf(addresses []manifests.Address) (upstreams []string) {
	for _, address := range addresses {
		upstreams = append(upstreams, address.Upstream)
	}
	return upstreams
}

func whyUntracked(c *claim.Claim) reason.Reason {
	switch fitting := strings.Join(upstreamsOf(c.Candidates), " and "); {
	case fitting == "":
		return reason.NoUpstream
	case c.IsUnconfirmed || len(c.Candidates) == 1:
		return reason.UnconfirmedUpstream.With(fitting)
	default:
		return reason.ManyUpstreams.With(fitting)
	}
}

func publicPin(pin *claim.Claim) manifests.Pin {
	why := cmp.Or(pin.Unresolved, pin.Skip)
	return manifests.Pin{
		Kind: pin.Kind, Upstream: pin.Upstream, Tag: pin.Tag, Digest: pin.Digest, File: pin.File.Path, Line: pin.Line().Number,
		FoundBy: pin.By.Name, Variable: pin.Variable(), Range: pin.Range, Constraint: pin.Constraint, Unresolved: pin.Unresolved.String(), Skip: pin.Skip.String(),
		Cause: why.Cause(), Remedy: why.Remedy(), Suggested: pin.By.Basis <= claim.ByText,
		Unused:  isUnused(pin),
		InTable: pin.Skip.Is(reason.InTable), TakesDigest: pin.TakesDigest(), TagPrefix: pin.TagPrefix, Name: pin.Name, Apart: pin.IsApart, Guessed: pin.IsGuess,
	}
}

// isUnused tells a skipped pin that is not what gets deployed. A copy or a generated file is.
func isUnused(pin *claim.Claim) bool {
	isNotDeployed := slices.ContainsFunc([]reason.Reason{reason.Overridden, reason.TestData, reason.ReleaseCopy, reason.ChartCopy, reason.OnTheSide}, pin.Skip.Is)
	isOnlySuggested := pin.IsDerived && pin.Skip.IsSet() && !pin.Skip.Is(reason.Ignored) && !pin.Skip.Is(reason.OwnImage)
	return isNotDeployed || isOnlySuggested || pin.Role == claim.Record
}
