package advisory

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/lists"
)

// DefaultURL is the whole Go Vulnerability Database. Asking for it tells nothing of what is pinned.
const DefaultURL = "https://vuln.go.dev/vulndb.zip"

// downloadTime keeps a source that does not answer from holding a run up for long.
const downloadTime = time.Minute

// Source is OSV records. It is read once, when the first component needs it, and is safe for concurrent use.
type Source struct {
	name string
	read func(context.Context, *reader) error

	loaded   netutil.Memo[*database]
	mu       sync.Mutex
	warnings []string
}

// AtPath takes a folder of records, a zip archive of them, or a JSON file.
func AtPath(path string) *Source {
	return &Source{name: path, read: func(ctx context.Context, r *reader) error { return r.readPath(ctx, path) }}
}

// AtURL takes a zip archive or a JSON file. Any other address is the root of a copy of Go's database.
func AtURL(address *url.URL, download func(context.Context, *url.URL) ([]byte, error)) *Source {
	if extension := strings.ToLower(path.Ext(address.Path)); extension != ".zip" && extension != ".json" {
		address = address.JoinPath(path.Base(DefaultURL))
	}
	name := address.Scheme + "://" + address.Host + "/" + strings.TrimPrefix(address.Path, "/") // the rest may be a credential
	return &Source{name: name, read: func(ctx context.Context, r *reader) error {
		limited, cancel := context.WithTimeout(ctx, downloadTime)
		defer cancel()
		content, err := download(limited, address)
		if err != nil {
			return err
		}
		return r.readFile(ctx, path.Base(address.Path), bytes.NewReader(content), int64(len(content)))
	}}
}

// Unavailable is a source that may not be asked, for this reason.
func Unavailable(name string, why error) *Source {
	return &Source{name: name, read: func(context.Context, *reader) error { return why }}
}

// Warnings name the records that were skipped, or say why the source could not be read.
func (s *Source) Warnings() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.warnings
}

func (s *Source) database(ctx context.Context) (*database, error) {
	return s.loaded.Do(ctx, "", func() (*database, error) {
		var r reader
		err := s.read(ctx, &r)
		if err == nil && len(r.records) == 0 {
			err = errors.New("it has no OSV record of a Go module")
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.warnings = r.warnings()
		if err != nil && ctx.Err() == nil {
			s.warnings = append(s.warnings, fmt.Sprintf("advisories are not checked: %s: %v", s.name, err))
		}
		return newDatabase(r.records), err
	})
}

// database has the records that stand, by the modules that they name.
type database struct{ byModule map[string][]*record }

// newDatabase keeps one record of each advisory. Where a source has both, Go's is kept and
// GitHub's dropped: Go's was made from that one, and knows about releases.
func newDatabase(records []*record) *database {
	isReplaced := map[string]bool{}
	for _, r := range records {
		for i := 0; i < len(r.aliases) && strings.HasPrefix(r.id, "GO-"); i++ {
			isReplaced[r.aliases[i]] = isReplaced[r.aliases[i]] || !strings.HasPrefix(r.aliases[i], "GO-")
		}
	}
	db := &database{map[string][]*record{}}
	for _, r := range records {
		if isReplaced[r.id] || r.isWithdrawn {
			continue
		}
		isReplaced[r.id] = true // a folder may hold a record twice
		for _, module := range lists.Union(lists.Map(r.spans, func(s span) string { return s.module })) {
			db.byModule[module] = append(db.byModule[module], r)
		}
	}
	return db
}

// about returns the records of the modules that match the globs, sorted by name.
func (db *database) about(globs []string) []entry {
	var records []*record
	for module, own := range db.byModule {
		if matchesAny(globs, module) {
			records = append(records, own...)
		}
	}
	slices.SortFunc(records, func(a, b *record) int { return cmp.Or(cmp.Compare(a.name(), b.name()), cmp.Compare(a.id, b.id)) })
	return lists.Map(slices.Compact(records), func(r *record) entry {
		return entry{r, slices.DeleteFunc(slices.Clone(r.spans), func(s span) bool { return !matchesAny(globs, s.module) })}
	})
}
