package registrytest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var route = regexp.MustCompile(`^/v2/(.+)/(tags|manifests|blobs)/([^/]+)$`)

// Registry is an http.Handler. Set its fields before it serves.
type Registry struct {
	// Tokens makes it ask for an anonymous bearer token, as public registries do.
	Tokens bool
	// PageSize is the most tags on one page; 0 means 1000.
	PageSize int

	mu       sync.Mutex
	images   map[string]*repository // by the path that serves it
	charts   map[string]*repository
	requests []string
}

// New returns a registry that holds the catalog.
func New(catalog Catalog) *Registry {
	r := &Registry{images: map[string]*repository{}, charts: map[string]*repository{}}
	for name, tags := range catalog {
		r.Push(name, tags...)
	}
	return r
}

// Push adds tags to a repository, replacing those of the same name.
func (r *Registry) Push(name string, tags ...Tag) {
	r.mu.Lock()
	defer r.mu.Unlock()
	repos, served := r.repositoriesFor(name)
	repo := repos[served]
	if repo == nil {
		repo = &repository{name: name, tags: map[string]Tag{}, objects: map[string]object{}}
		repos[served] = repo
	}
	for _, tag := range tags {
		if repo.tags[tag.Name] = tag; tag.Signed {
			signature := strings.Replace(repo.build(tag), ":", "-", 1) + ".sig"
			repo.tags[signature] = Tag{Name: signature}
		}
	}
	repo.sorted = slices.Sorted(maps.Keys(repo.tags))
}

// Digest returns the digest of an image's tag, or "" if there is none. From
// then on the image is served by that digest too, even if the tag moves.
func (r *Registry) Digest(name, tag string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if repos, served := r.repositoriesFor(name); repos[served] != nil {
		if _, digest, ok := repos[served].find(tag); ok {
			return digest
		}
	}
	return ""
}

// Requests returns "METHOD /path" for each request since the last call.
func (r *Registry) Requests() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := r.requests
	r.requests = nil
	return requests
}

func (r *Registry) repositoriesFor(name string) (repos map[string]*repository, served string) {
	repos = r.images
	if _, rest, ok := strings.Cut(name, "://"); ok {
		repos, name = r.charts, rest
	}
	return repos, strings.ReplaceAll(name, ":", "-")
}

// ServeHTTP answers the read side of the OCI distribution API, and chart indexes.
func (r *Registry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, req.Method+" "+req.URL.Path)
	match := route.FindStringSubmatch(req.URL.Path)
	switch {
	case req.URL.Path == "/token":
		reply(w, map[string]string{"token": strings.Join(req.URL.Query()["scope"], ",") + ","})
	case path.Base(req.URL.Path) == "index.yaml":
		r.serveChartIndex(w, strings.TrimPrefix(path.Dir(req.URL.Path), "/"))
	case path.Ext(req.URL.Path) == ".tgz":
		r.serveArchive(w, strings.TrimPrefix(req.URL.Path, "/"))
	case req.URL.Path == "/v2/":
		if r.admit(w, req, "") {
			reply(w, struct{}{})
		}
	case match == nil:
		refuse(w, http.StatusNotFound, "UNSUPPORTED")
	case !r.admit(w, req, "repository:"+match[1]+":pull"):
	case r.images[match[1]] == nil:
		refuse(w, http.StatusNotFound, "NAME_UNKNOWN")
	case match[2] == "tags":
		r.serveTags(w, req, r.images[match[1]])
	default:
		serveObject(w, r.images[match[1]], match[3])
	}
}

// admit challenges a request whose token lacks the scope.
func (r *Registry) admit(w http.ResponseWriter, req *http.Request, scope string) bool {
	if !r.Tokens || strings.Contains(req.Header.Get("Authorization"), scope+",") {
		return true
	}
	scheme := "http"
	if req.TLS != nil || req.URL.Scheme == "https" {
		scheme = "https"
	}
	w.Header().Set("WWW-Authenticate",
		fmt.Sprintf(`Bearer realm="%s://%s/token",service="registrytest",scope=%q`, scheme, cmp.Or(req.Host, req.URL.Host), scope))
	refuse(w, http.StatusUnauthorized, "UNAUTHORIZED")
	return false
}

func (r *Registry) serveTags(w http.ResponseWriter, req *http.Request, repo *repository) {
	size := cmp.Or(r.PageSize, 1000)
	if n, _ := strconv.Atoi(req.URL.Query().Get("n")); n > 0 {
		size = min(size, n)
	}
	start, found := slices.BinarySearch(repo.sorted, req.URL.Query().Get("last"))
	if found {
		start++
	}
	page := repo.sorted[start:]
	if len(page) > size {
		page = page[:size]
		w.Header().Set("Link", fmt.Sprintf(`<%s?last=%s&n=%d>; rel="next"`, req.URL.Path, page[size-1], size))
	}
	uploads := map[string]map[string]string{}
	for _, name := range page {
		if tag := repo.tags[name]; !tag.Uploaded.IsZero() {
			uploads[repo.build(tag)] = map[string]string{"timeUploadedMs": strconv.FormatInt(tag.Uploaded.UnixMilli(), 10)}
		}
	}
	reply(w, map[string]any{"name": repo.name, "tags": page, "manifest": uploads})
}

func serveObject(w http.ResponseWriter, repo *repository, reference string) {
	found, digest, ok := repo.find(reference)
	if !ok {
		refuse(w, http.StatusNotFound, "MANIFEST_UNKNOWN")
		return
	}
	w.Header().Set("Content-Type", string(found.mediaType))
	w.Header().Set("Content-Length", strconv.Itoa(len(found.body)))
	w.Header().Set("Docker-Content-Digest", digest)
	_, _ = w.Write(found.body)
}

func reply(w http.ResponseWriter, document any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(document)
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"errors":[{"code":%q}]}`, code)
}
