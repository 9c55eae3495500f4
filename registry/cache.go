package registry

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

const (
	// cacheLayout changes when the meaning of the files does.
	cacheLayout = "registry-v1"
	// cacheLife is how long a file stays after its last use. It outlasts a monthly schedule.
	cacheLife = 60 * 24 * time.Hour
)

// cache keeps documents by digest. It needs no locks and reports no errors:
// what is read is checked against its digest, so a damaged or half-written
// file is only a miss.
type cache struct {
	dir    string // empty for none
	pruned sync.Once
}

func (c *cache) read(digest v1.Hash) ([]byte, bool) {
	file := c.path(digest.Algorithm, digest.Hex)
	if !c.touch(file) {
		return nil, false
	}
	body, err := os.ReadFile(file)
	return body, err == nil && matches(digest, body)
}

func (c *cache) write(digest v1.Hash, body []byte) {
	c.put(c.path(digest.Algorithm, digest.Hex), body)
}

// seen reports whether a reference was fetched before, so that its manifest is
// probably here. It never says what the reference points to.
func (c *cache) seen(reference string) bool { return c.touch(c.seenPath(reference)) }

// touch reports whether a file is fit to read, and keeps it from being pruned.
func (c *cache) touch(file string) bool {
	info, err := os.Stat(file)
	if c.dir == "" || err != nil || !info.Mode().IsRegular() || info.Size() > maxDocument {
		return false
	}
	_ = os.Chtimes(file, time.Time{}, time.Now())
	return true
}

func (c *cache) markSeen(reference string) { c.put(c.seenPath(reference), nil) }

func (c *cache) seenPath(reference string) string {
	return c.path("seen", fmt.Sprintf("%x", sha256.Sum256([]byte(reference))))
}

func (c *cache) path(folder, name string) string {
	return filepath.Join(c.dir, cacheLayout, folder, name)
}

// put keeps files private, since those of private images are.
func (c *cache) put(file string, body []byte) {
	if c.dir != "" && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		c.pruned.Do(c.prune) // only a run that writes makes the cache grow
		_ = os.WriteFile(file, body, 0o600)
	}
}

func (c *cache) prune() {
	_ = filepath.WalkDir(filepath.Join(c.dir, cacheLayout), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(file)
		}
		return nil
	})
}

func matches(digest v1.Hash, body []byte) bool {
	hasher, err := v1.Hasher(digest.Algorithm)
	if err != nil {
		return false
	}
	hasher.Write(body)
	return fmt.Sprintf("%x", hasher.Sum(nil)) == digest.Hex
}
