package registry_test

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/registry"
)

func TestDatabaseKeepsToTheMirrorAndReusesAConfirmedCopy(t *testing.T) {
	var asked []string
	content := "first"
	opts := registry.Options{CacheDir: t.TempDir(), Mirrors: map[string]string{"*": "mirror.example.com"}}
	opts.Transport = internet(func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.URL.String()+" "+r.Header.Get("If-None-Match")+r.Header.Get("Authorization"))
		w.Header().Set("ETag", strconv.Quote(content))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	})
	for _, content = range []string{"first", "first", "second"} {
		if got := must(newClient(t, opts).Database(t.Context(), must(url.Parse("https://user:secret@db.example.com/all.zip")))); string(got) != content {
			t.Errorf("got %s, want %s", got, content)
		}
	}
	const at = "https://mirror.example.com/db.example.com/all.zip "
	if want := []string{at, at + `"first"`, at + `"first"`}; !slices.Equal(asked, want) {
		t.Errorf("asked for %q", asked)
	}
}
