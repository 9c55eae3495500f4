package git

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests/history"
)

const (
	// historyLayout changes when the meaning of the cached data does.
	historyLayout = "history-v3"
	// maxCacheSize is where a repository's cache starts afresh, since nothing else shrinks it.
	maxCacheSize = 128 << 20
	// cacheLife is how long a repository's cache stays after its last change.
	cacheLife = 60 * 24 * time.Hour
)

// historyCache is what has been read of one repository. Its keys are git's IDs, so it is never
// out of date. It needs no lock and reports no errors: a checksum makes a damaged or
// half-written file only a miss.
type historyCache struct {
	Commits map[string]*record
	// Diffs has the count of removed lines, and then a number and an index of Lines for each line:
	// the removed ones, and each added one with the one that it replaced.
	Diffs map[blobs][]int
	// Each path and line is stored once, since loading the cache is part of every scan.
	Paths, Lines table
	// AtTip has, by path, the checksum of a content that does not differ from that in the commit Tip.
	// A work tree that still has it needs no git to compare the two.
	Tip   string
	AtTip map[string][sha256.Size]byte

	file      string // empty for none
	isChanged bool
}

// record is a commit with all that it changed, by paths from the root.
type record struct {
	history.Commit
	// Files are indexes of the cache's Paths. Objects has the old and the new ID of each, in
	// binary, with zeros for a side on which it is absent.
	Files   []int
	Objects []byte
}

// blobsOf returns those of the i-th file.
func (r *record) blobsOf(i int) blobs {
	size := len(r.ID) / 2
	id := func(raw []byte) string {
		if len(bytes.TrimLeft(raw, "\x00")) == 0 {
			return ""
		}
		return hex.EncodeToString(raw)
	}
	return blobs{id(r.Objects[2*i*size:][:size]), id(r.Objects[(2*i+1)*size:][:size])}
}

// blobs is a file before and after a commit. A side on which it is absent is empty.
type blobs struct{ Old, New string }

func (b blobs) isEdit() bool { return b.Old != "" && b.New != "" }

func loadHistoryCache(cacheDir, gitDir string) *historyCache {
	cache := &historyCache{Commits: map[string]*record{}, Diffs: map[blobs][]int{}, AtTip: map[string][sha256.Size]byte{}}
	if cacheDir == "" {
		return cache
	}
	cache.file = filepath.Join(cacheDir, historyLayout, fmt.Sprintf("%.12x", sha256.Sum256([]byte(gitDir))))
	if info, err := os.Stat(cache.file); err != nil || !info.Mode().IsRegular() || info.Size() > maxCacheSize {
		return cache
	}
	content, _ := os.ReadFile(cache.file) // what is not read has no checksum
	if end := len(content) - crc32.Size; end > 0 && crc32.ChecksumIEEE(content[:end]) == binary.BigEndian.Uint32(content[end:]) {
		_ = gob.NewDecoder(bytes.NewReader(content[:end])).Decode(cache) // a whole file is one that save wrote
	}
	return cache
}

func (c *historyCache) addCommit(commit history.Commit, changes []fileChange) {
	r := &record{Commit: commit}
	r.Changed = len(changes)
	for _, change := range changes {
		if change.Old == "" {
			r.Added++
		} else if change.New == "" {
			r.Removed++
		}
		r.Files = append(r.Files, c.Paths.indexOf(change.Path))
		for _, id := range []string{change.Old, change.New} {
			raw := make([]byte, len(commit.ID)/2)
			_, _ = hex.Decode(raw, []byte(id)) // git wrote it
			r.Objects = append(r.Objects, raw...)
		}
	}
	c.Commits[commit.ID], c.isChanged = r, true
}

// table numbers texts.
type table struct {
	Texts   []string
	indexes map[string]int
}

func (t *table) indexOf(text string) int {
	if t.indexes == nil {
		t.indexes = make(map[string]int, len(t.Texts))
		for i, known := range t.Texts {
			t.indexes[known] = i
		}
	}
	if _, isKnown := t.indexes[text]; !isKnown {
		text = strings.Clone(text) // it would keep its whole file in memory
		t.indexes[text], t.Texts = len(t.Texts), append(t.Texts, text)
	}
	return t.indexes[text]
}

func (c *historyCache) addDiff(of blobs, diff history.Diff) {
	stored := []int{len(diff.Removed)}
	for _, line := range diff.Removed {
		stored = append(stored, line.Number, c.Lines.indexOf(line.Text))
	}
	for _, line := range diff.Added {
		stored = append(stored, line.Number, c.Lines.indexOf(line.Text), line.Old.Number, c.Lines.indexOf(line.Old.Text))
	}
	c.Diffs[of], c.isChanged = stored, true
}

func (c *historyCache) diff(of blobs) (diff history.Diff, isKnown bool) {
	stored, isKnown := c.Diffs[of]
	if !isKnown {
		return diff, false
	}
	lineAt := func(i int) history.Line { return history.Line{Number: stored[i], Text: c.Lines.Texts[stored[i+1]]} }
	firstAdded := 1 + 2*stored[0]
	diff.Removed, diff.Added = slices.Grow(diff.Removed, stored[0]), slices.Grow(diff.Added, (len(stored)-firstAdded)/4)
	for i := 1; i < firstAdded; i += 2 {
		diff.Removed = append(diff.Removed, lineAt(i))
	}
	for i := firstAdded; i < len(stored); i += 4 {
		diff.Added = append(diff.Added, history.NewLine{Line: lineAt(i), Old: lineAt(i + 2)})
	}
	return diff, true
}

// save keeps the file private, since it has lines of the repository's files.
func (c *historyCache) save() {
	if c.file == "" || !c.isChanged || os.MkdirAll(filepath.Dir(c.file), 0o700) != nil {
		return
	}
	c.isChanged = false
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(c) == nil {
		_ = os.WriteFile(c.file, binary.BigEndian.AppendUint32(encoded.Bytes(), crc32.ChecksumIEEE(encoded.Bytes())), 0o600)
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
