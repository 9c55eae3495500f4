package inventory

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Finishing has what it takes to finish a move: to renew its checksums, copies and archives, and
// the lines that moved with it before. The moves of one Trace share one.
type Finishing struct {
	// Upstream is nil offline. What needs it is then left as a Task.
	Upstream manifests.Upstream
	// History returns the recent revisions of some files, newest first. It may be nil.
	History func(ctx context.Context, files []string) ([]Revision, error)
}

// Download is a file that the tree fetches at a pin's version.
type Download struct {
	// URL is empty if a part of it is not known.
	URL string
	// The rest is set for an asset of a GitHub release.
	Repository, TagPrefix, Tag string
	name                       string
}

// At returns the same download at another version.
func (d Download) At(from, to string) Download {
	d.URL, d.Tag, d.name = finish.Renewed(d.URL, from, to), finish.Renewed(d.Tag, from, to), finish.Renewed(d.name, from, to)
	return d
}

// IsAmong reports whether a release with these assets has it.
func (d Download) IsAmong(assets map[string]string) bool {
	return len(finish.Matching(d.name, assets)) > 0
}

// String is an asset's name, with a star for what is left open, or else the URL.
func (d Download) String() string {
	return cmp.Or(strings.ReplaceAll(d.name, values.HoleMark, "*"), d.URL)
}

// Downloads returns what the tree fetches at the version of some pins. It is safe for concurrent use.
func (inv *Inventory) Downloads(pins []manifests.Pin) (downloads []Download) {
	var versions []values.Part
	for _, pin := range pins {
		for _, written := range inv.written[keyOf(pin)] {
			versions = append(versions, written.Version())
		}
	}
	for _, follower := range inv.scanned.Followers {
		if follower.Of == pins[0].Upstream && finish.IsSameVersion(follower.Version().Text, pins[0].Tag) {
			versions = append(versions, follower.Version())
		}
	}
	for _, version := range versions {
		place := version.Place()
		for _, use := range inv.index.UsesAt(place.Path, place.Offset, place.Offset+len(version.Text)) {
			download := Download{URL: cmp.Or(finish.Filled(use.URL)...), name: finish.AssetName(use)}
			if download.name != "" {
				download.Repository, download.TagPrefix, download.Tag = use.Repository, use.TagPrefix, use.Tag.String()
			}
			if (download.name != "" || strings.HasPrefix(download.URL, "https://") && use.IsFile()) && !slices.Contains(downloads, download) {
				downloads = append(downloads, download)
			}
		}
	}
	return downloads
}

// promoteByHistory makes edits of the findings that moved with their pins before. A move whose
// history cannot be read fails, since its change would differ from one run to the next.
func promoteByHistory(ctx context.Context, jobs []*finish.Job, moves []Move, changes []manifests.Change) {
	var asking []int
	var wanted finish.HistoryFiles
	for i, job := range jobs {
		if job != nil && moves[i].Finish != nil && moves[i].Finish.History != nil && wanted.Add(job) {
			asking = append(asking, i)
		}
	}
	if len(asking) == 0 {
		return
	}
	revisions, unread := moves[asking[0]].Finish.History(ctx, wanted.Sorted())
	history := finish.NewHistory(revisions)
	for _, i := range asking {
		if err := cmp.Or(unread, jobs[i].Recall(history)); err != nil {
			changes[i], jobs[i] = manifests.Change{Err: err}, nil
		}
	}
}

// derive adds what follows from a move's edits, and returns the checksums that may or may not.
func (inv *Inventory) derive(ctx context.Context, job *finish.Job, move Move) (unsure []companion.Finding, err error) {
	if move.Published != "" && move.Pins[0].Kind == manifests.Release {
		job.FollowSpelling(move.Published)
	}
	if move.Finish == nil {
		unsure = job.SumsToCheck()
	} else if unsure, err = job.Checksums(ctx); err == nil {
		err = job.MergeCopies(ctx)
	}
	if move.RaiseChartVersion {
		inv.raiseChartVersions(job)
	}
	job.FollowLocks()
	if move.Finish != nil && err == nil {
		job.NameGenerated()
		err = job.FollowArchives(ctx, func(name string) ([]byte, error) { return fs.ReadFile(inv.fsys, name) })
	}
	return unsure, err
}

// Revision is what one commit did to one file.
type Revision = finish.Revision
