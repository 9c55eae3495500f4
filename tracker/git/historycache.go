package git

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/bumper/bumper/manifests/history"
)

const (
	// historyLayout changes when the meaning of the cached data does.
	historyLayout = "history-v2"
	// maxCacheSize is where a repository's cache starts afresh, since nothing else shrinks it.
	maxCacheSize = 64 << 20
	// cacheLife is how long a repository's cache stays after its last change.
	cacheLife = 60 * 24 * time.Hour
)

// historyCache is what has been read of one repository. Its keys are git's IDs, so it is never
// out of date. It needs no lock and reports no errors: gzip's checksum makes a damaged or
// half-written file only a miss.
type historyCache struct {
	Commits map[string]record
	Diffs   map[blobs]history.Diff

	file      string // empty for none
	isChanged bool
}

// record is a commit with all that it changed, by paths from the root.
type record struct {
	history.Commit
	Changes []fileChange
}

// blobs is a file before and after a commit. A side on which it is absent is empty.
type blobs struct{ Old, New string }

func (b blobs) isEdit() bool { return b.Old != "" && b.New != "" }

func loadHistoryCache(cacheDir, gitDir string) *historyCache {
	cache := &historyCache{Commits: map[string]record{}, Diffs: map[blobs]history.Diff{}}
	if cacheDir == "" {
		return cache
	}
	cache.file = filepath.Join(cacheDir, historyLayout, fmt.Sprintf("%.12x", sha256.Sum256([]byte(gitDir))))
	if info, err := os.Stat(cache.file); err != nil || !info.Mode().IsRegular() || info.Size() > maxCacheSize {
		return cache
	}
	packed, _ := os.ReadFile(cache.file) // what is not read has no gzip header
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return cache
	}
	if encoded, err := io.ReadAll(reader); err == nil {
		_ = gob.NewDecoder(bytes.NewReader(encoded)).Decode(cache) // a whole file is one that save wrote
	}
	return cache
}

func (c *historyCache) addCommit(commit history.Commit, changes []fileChange) {
	commit.Changed = len(changes)
	for _, change := range changes {
		if change.Old == "" {
			commit.Added++
		} else if change.New == "" {
			commit.Removed++
		}
	}
	c.Commits[commit.ID], c.isChanged = record{commit, changes}, true
}

func (c *historyCache) addDiff(of blobs, diff history.Diff) { c.Diffs[of], c.isChanged = diff, true }

// save keeps the file private, since it has lines of the repository's files.
func (c *historyCache) save() {
	if c.file == "" || !c.isChanged || os.MkdirAll(filepath.Dir(c.file), 0o700) != nil {
		return
	}
	c.isChanged = false
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	if gob.NewEncoder(writer).Encode(c) == nil && writer.Close() == nil {
		_ = os.WriteFile(c.file, packed.Bytes(), 0o600)
	}
	c.pruneOthers()
}

func (c *historyCache) pruneOthers() {
	folder := filepath.Dir(c.file)
	entries, _ := os.ReadDir(folder) // what cannot be listed stays
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
