// Package gitea is the forge for Gitea and Forgejo.
package gitea

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

const (
	pageSize = 50 // the default maximum; a server may send fewer
	// bodyLimit is ours: Gitea stores more, but nobody reads more.
	bodyLimit = 65536
)

// Options say where Gitea is and who asks.
type Options struct {
	URL   string // the web address, or the API's
	Token string
	forge.Network
}

type host struct {
	web    *url.URL
	token  string
	client *http.Client
	sleep  func(context.Context, time.Duration) error
	user   netutil.Memo[string]
}

// New returns the Host and makes no request.
func New(opts Options) (forge.Host, error) {
	web, err := api.ParseURL(opts.URL)
	if err != nil {
		return nil, err
	}
	web.Path = strings.TrimSuffix(web.Path, "/api/v1")
	var header string
	if opts.Token != "" {
		header = "token " + opts.Token
	}
	server := api.NewServer(web, opts.Network)
	return &host{web: web, token: opts.Token, client: server.Client(api.Fixed(header)), sleep: server.Sleep}, nil
}

// Serves reports whether the server at address says that it is a Gitea. It asks with no token.
func Serves(ctx context.Context, address string, network forge.Network) bool {
	network.Sleep = func(context.Context, time.Duration) error { return errors.ErrUnsupported } // one try is enough for a guess
	h, err := New(Options{URL: address, Network: network})
	if err != nil {
		return false
	}
	var reply struct{ Version string }
	_, err = h.(*host).call(ctx, http.MethodGet, "version", nil, &reply)
	return reply.Version != "" || api.AsError(err).Says("only signed in user")
}

// call sends request and decodes into reply; either may be nil.
func (h *host) call(ctx context.Context, method, path string, request, reply any) (http.Header, error) {
	var body io.Reader
	if request != nil {
		encoded, err := json.Marshal(request)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(escapeNonASCII(encoded))
	}
	req, err := http.NewRequestWithContext(ctx, method, h.web.String()+"/api/v1/"+path, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := h.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	if reply != nil {
		err = json.NewDecoder(resp.Body).Decode(reply)
	}
	return resp.Header, err
}

// escapeNonASCII rewrites JSON with \u escapes. Gitea 1.25 garbles a character
// whose bytes arrive in two reads.
func escapeNonASCII(encoded []byte) []byte {
	escaped := make([]byte, 0, len(encoded))
	for _, unit := range utf16.Encode(bytes.Runes(encoded)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// pages asks by number. Some lists have only a total, and a link assumes the
// limit that we asked for, not the server's.
func pages[T any](h *host, path string, query url.Values) api.Page[T] {
	number, count := 1, 0
	return func(ctx context.Context) (items []T, more bool, err error) {
		header, err := h.call(ctx, http.MethodGet, fmt.Sprintf("%s?page=%d&limit=%d&%s", path, number, pageSize, query.Encode()), nil, &items)
		if err != nil {
			return nil, false, err
		}
		number, count = number+1, count+len(items)
		total, _ := strconv.Atoi(header.Get("X-Total-Count"))
		_, hasNext := netutil.NextLink(header)
		return items, hasNext || len(items) > 0 && count < total, nil
	}
}

// login is empty without a token, or for one that may not ask whose it is.
func (h *host) login(ctx context.Context) (string, error) {
	return h.user.Try(ctx, "", func() (string, error) {
		if h.token == "" {
			return "", nil
		}
		var self user
		if _, err := h.call(ctx, http.MethodGet, "user", nil, &self); !errors.Is(err, forge.ErrRefused) {
			return self.Login, err
		}
		return "", nil
	})
}

type user struct{ Login string }

type repository struct {
	FullName                      string `json:"full_name"`
	DefaultBranch                 string `json:"default_branch"`
	DefaultMergeStyle             string `json:"default_merge_style"`
	HasIssues                     bool   `json:"has_issues"`
	Archived, Mirror, Fork, Empty bool
}

func (h *host) toRepository(r repository) forge.Repository {
	// Not the server's clone_url, which may name a host that the token was not given for.
	page := h.web.JoinPath(r.FullName).String()
	return forge.Repository{
		Name:          r.FullName,
		DefaultBranch: r.DefaultBranch,
		URL:           page,
		CloneURL:      page + ".git",
		Archived:      r.Archived || r.Mirror,
		Fork:          r.Fork,
		Empty:         r.Empty,
		HasIssues:     r.HasIssues,
	}
}

func (h *host) Repositories(ctx context.Context, owner string) ([]forge.Repository, error) {
	list := func(kind string) ([]repository, error) {
		return api.All(ctx, pages[repository](h, kind+url.PathEscape(owner)+"/repos", nil), func(r repository) string { return r.FullName })
	}
	found, err := list("orgs/")
	if api.AsError(err).Status == http.StatusNotFound {
		found, err = list("users/")
	}
	return lists.Map(found, h.toRepository), api.Doing(err, "list the repositories of %s", owner)
}

func (h *host) Repo(name string) forge.Repo { return &repo{host: h, name: name} }

type repo struct {
	host    *host
	name    string
	details netutil.Memo[repository]
	// blocksOutdated says, by base, whether a branch must be up to date to merge.
	blocksOutdated netutil.Memo[bool]

	labelsMu sync.Mutex
	labels   *labels // nil until they are read
}

func (r *repo) path(format string, args ...any) string {
	return "repos/" + r.name + fmt.Sprintf(format, args...)
}

func (r *repo) call(ctx context.Context, method, path string, request, reply any) error {
	_, err := r.host.call(ctx, method, path, request, reply)
	return err
}

// create returns the ID of what it has made.
func (r *repo) create(ctx context.Context, path string, request any) (int64, error) {
	var created struct{ ID int64 }
	err := r.call(ctx, http.MethodPost, path, request, &created)
	return created.ID, err
}

func (r *repo) BodyLimit() int                        { return bodyLimit }
func (r *repo) Token(context.Context) (string, error) { return r.host.token, nil }

func (r *repo) Info(ctx context.Context) (forge.Repository, error) {
	details, err := r.get(ctx)
	if err != nil {
		return forge.Repository{}, err
	}
	return r.host.toRepository(details), nil
}

func (r *repo) get(ctx context.Context) (repository, error) {
	return r.details.Try(ctx, "", func() (details repository, err error) {
		err = r.call(ctx, http.MethodGet, r.path(""), nil, &details)
		return details, api.Doing(err, "look up %s", r.name)
	})
}
