package inventory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
)

// Finishing has what it takes to finish a move: to renew its checksums, copies and archives, and
// the lines that moved with it before. The moves of one Trace share one.
type Finishing struct {
	// Upstream is nil offline. What needs it is then left as a Task.
	Upstream manifests.Upstream
	// History may be nil.
	History history.Reader
	// Copies merges the copies of a release's manifests.
	Copies Merger
	// IsPublished tells whether a download exists. It is nil offline.
	IsPublished func(context.Context, Download) (bool, error)
}

// Merger merges a copy, and judges the pins that upstream brings in.
type Merger = finish.Merger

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
	d.URL, d.Tag, d.name = version.RenewedURL(d.URL, from, to), version.Renewed(d.Tag, from, to), version.RenewedURL(d.name, from, to)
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
		if follower.Of == pins[0].Upstream && version.SameNumber(follower.Version().Text, pins[0].Tag) {
			versions = append(versions, follower.Version())
		}
	}
	for _, version := range versions {
		place := version.Place()
		for _, use := range inv.index.UsesAt(place.Path, place.Offset, place.Offset+len(version.Text)) {
			if download, isFile := downloadOf(use); isFile && !slices.Contains(downloads, download) {
				downloads = append(downloads, download)
			}
		}
	}
	return downloads
}

// downloadOf also reports whether the use is of a file that can be asked for.
func downloadOf(use *claim.Use) (Download, bool) {
	download := Download{URL: cmp.Or(finish.Filled(use.URL)...), name: finish.AssetName(use)}
	if download.name == "" {
		return download, strings.HasPrefix(download.URL, "https://") && use.IsFile()
	}
	download.Repository, download.TagPrefix, download.Tag = use.Repository, use.TagPrefix, use.Tag.String()
	return download, true
}

// checkDownloads leaves a move unfinished if one of the URLs that it changes had a file, and then has none.
// The plan has asked only for the downloads of the pins themselves, and not even for those of a forced version.
func checkDownloads(ctx context.Context, job *finish.Job, move Move) {
	for _, use := range job.ChangedURLs() {
		old, isFile := downloadOf(use)
		changed, _ := downloadOf(job.AfterEdits(use))
		if !isFile || changed == old {
			continue
		}
		has, err := move.Finish.IsPublished(ctx, changed)
		if has {
			continue
		}
		// An address that does not answer for the old version either, such as a private one, shows nothing.
		if had, _ := move.Finish.IsPublished(ctx, old); had && err == nil {
			job.LeaveAt(use.At, "Correct this download: there is no %s.", changed)
		} else if had {
			job.LeaveAt(use.At, "Check that there is a %s: the request for it failed.", changed)
		}
	}
}

// promoteByHistory makes edits of the findings that moved with their pins before. A move whose
// history cannot be read fails, since its change would differ from one run to the next.
func promoteByHistory(ctx context.Context, jobs []*finish.Job, moves []Move, changes []manifests.Change) {
	var asking []int
	var recall finish.Recall
	for i, job := range jobs {
		if job != nil && moves[i].Finish != nil && moves[i].Finish.History != nil && recall.Add(job) {
			asking = append(asking, i)
		}
	}
	if len(asking) == 0 {
		return
	}
	if err := recall.Run(ctx, moves[asking[0]].Finish.History); err != nil {
		for _, i := range asking {
			changes[i], jobs[i] = manifests.Change{Err: err}, nil
		}
	}
}

// derive adds what follows from a move's edits, and returns the checksums that may or may not.
func (inv *Inventory) derive(ctx context.Context, job *finish.Job, move Move) (unsure []companion.Finding, err error) {
	job.FollowGenerated()
	if move.Published != "" && move.Pins[0].Kind == manifests.Release {
		job.FollowSpelling(move.Published)
	}
	job.CompleteURLs(lineFilter(move.Exclude))
	if move.Finish != nil && move.Finish.IsPublished != nil {
		checkDownloads(ctx, job, move)
	}
	if move.Finish == nil {
		unsure = job.SumsToCheck()
	} else if unsure, err = job.Checksums(ctx); err == nil {
		err = job.MergeCopies(ctx, move.Finish.Copies)
	}
	if job.RaisesChart != nil {
		job.RaiseChartVersions()
	}
	job.FollowChartDocs()
	job.FollowSnapshots()
	job.FollowLocks()
	if move.Finish != nil && err == nil {
		err = job.FollowArchives(ctx, inv.fsys)
	}
	return unsure, err
}
