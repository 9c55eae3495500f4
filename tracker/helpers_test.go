package tracker

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/config"
)

var now = time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)

func pod(images ...string) string {
	text := "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n"
	var containers strings.Builder
	for _, image := range images {
		containers.WriteString("    - image: " + image + "\n")
	}
	return text + containers.String()
}

// files is the text of each file in a tree.
type files map[string]string

func (f files) tree() fs.FS {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func (f files) configured(text string) files {
	with := maps.Clone(f)
	with[config.FileName] = text
	return with
}

// catalog has each repository's tags, apart by spaces. After a tag, !missing,
// !amd64, !s390x, !new, !old and !undated change its image.
type catalog map[string]string

func imagesOf(list string) (images []registrytest.Tag) {
	for word := range strings.FieldsSeq(list) {
		name, note, _ := strings.Cut(word, "!")
		tag := registrytest.Tag{Name: name, Missing: note == "missing"}
		switch note {
		case "amd64":
			tag.Platforms = []string{"linux/amd64"}
		case "s390x":
			tag.Platforms = []string{"linux/amd64", "linux/arm64", "linux/s390x"}
		case "new":
			tag.Created = now.Add(-time.Hour)
		case "old":
			tag.Created = now.AddDate(-5, 0, 0)
		case "undated":
			tag.Created = time.Unix(0, 0)
		}
		images = append(images, tag)
	}
	return images
}

// serve returns options that lead to a registry with the catalog.
func (c catalog) serve(t *testing.T) (Options, *registrytest.Registry) {
	t.Helper()
	contents := registrytest.Catalog{}
	for name, list := range c {
		contents[name] = imagesOf(list)
	}
	served := registrytest.New(contents)
	server := httptest.NewServer(served)
	t.Cleanup(server.Close)
	client, err := registry.New(registry.Options{Mirrors: map[string]string{"*": server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	return Options{Now: now, Sources: map[manifests.Kind]model.Source{manifests.Image: client, manifests.Chart: client.Charts()}}, served
}

// spy notes what a source is asked, and fails for one reference.
type spy struct {
	model.Source
	failing string

	mu    sync.Mutex
	asked []string
}

func spyOn(options *Options) *spy {
	s := &spy{Source: options.Sources[manifests.Image]}
	options.Sources[manifests.Image] = s
	return s
}

func (s *spy) note(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, what)
	slices.Sort(s.asked)
}

func (s *spy) Tags(ctx context.Context, repository string) ([]string, error) {
	s.note(repository)
	return s.Source.Tags(ctx, repository)
}

func (s *spy) Inspect(ctx context.Context, repository, reference string) (registry.Image, error) {
	if s.note(repository + ":" + reference); reference == s.failing {
		return registry.Image{}, registry.ErrRateLimited
	}
	return s.Source.Inspect(ctx, repository, reference)
}

func mustCheck(t *testing.T, tree files, options Options) *Plan {
	t.Helper()
	plan, err := Check(t.Context(), tree.tree(), options)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func mustScan(t *testing.T, tree files, options Options) *Plan {
	t.Helper()
	plan, err := Scan(t.Context(), tree.tree(), options)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// outline has one line for each component: its name, tag and status, then
// +UPDATE, ->BUMP and -PASSED for each of those.
func outline(plan *Plan) (lines []string) {
	for _, c := range plan.Components {
		line := fmt.Sprint(c.Name, " ", c.Current, " ", c.Status)
		for _, update := range c.Updates {
			line += " +" + update.Tag
		}
		for _, bump := range c.Bumps {
			line += " ->" + bump.To
		}
		for _, passed := range c.PassedOver {
			line += " -" + passed.Tag
		}
		lines = append(lines, line)
	}
	return lines
}

// applied returns the tree after the bumps.
func applied(t *testing.T, tree files, plan *Plan, bumps []model.Bump) files {
	t.Helper()
	changes, err := plan.Trace(t.Context(), bumps)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range changes {
		if change.Err != nil {
			t.Fatal(change.Err)
		}
	}
	written, err := plan.Rewrite(changes...)
	if err != nil {
		t.Fatal(err)
	}
	after := maps.Clone(tree)
	for _, file := range written {
		after[file.Path] = string(file.New)
	}
	return after
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func expectText(t *testing.T, got any, part string) {
	t.Helper()
	if text := fmt.Sprint(got); !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}
