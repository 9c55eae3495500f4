package registry

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/registry/netutil"
)

// Options configure a Client. The zero value is anonymous and keeps no cache.
type Options struct {
	// Transport defaults to http.DefaultTransport, which honours HTTPS_PROXY.
	// An *http.Transport is copied and tuned; any other is used as it is,
	// without CAFiles.
	Transport http.RoundTripper
	// Keychain has the credentials; authn.DefaultKeychain reads Docker's.
	Keychain authn.Keychain
	// Mirrors maps a host, or "*" for all others, to "[SCHEME://]HOST[/PATH]".
	// Under "*" the original host becomes the start of the path.
	Mirrors map[string]string
	// Insecure names the hosts beside loopback that may use plain HTTP.
	Insecure []string
	// Allowed names the hosts, beside mirrors and insecure ones, that may have a local or private
	// address although a repository's URL or git source names them.
	Allowed []string
	// Downloading is told how much of a file has arrived, and gets no name when it is over.
	Downloading func(file string, bytes int)
	// CAFiles hold PEM certificates to trust beside the system's.
	CAFiles []string
	// Signatures says that Signed will follow Inspect, which then learns meanwhile whether a registry has referrers.
	Signatures bool
	// CacheDir keeps manifests and configurations between runs.
	CacheDir string
	// PerHost is the most requests at a time for one host that pins name; 16 by default.
	PerHost int
	// Timeout ends an attempt that makes no progress; 20 seconds by default.
	Timeout time.Duration
	// Sleep replaces the pause between attempts.
	Sleep func(context.Context, time.Duration) error
}

// Client looks images up, each once: make a new one to see newer answers. It
// limits its own requests, so any number of goroutines may call it.
type Client struct {
	opts       Options
	mirrors    mirrors
	base       *baseTransport
	cache      cache
	hosts      netutil.Memo[*hostClient]
	largeSlots chan struct{}

	listings      netutil.Memo[listing]
	images        netutil.Memo[Image]
	digests       netutil.Memo[string]
	signatures    netutil.Memo[bool]
	referrerLists netutil.Memo[[]v1.Descriptor]
	// referrersAPIs says, by host, whether it has that API.
	referrersAPIs netutil.Memo[bool]
	charts        *Charts
	gitTags       *GitTags
	downloads     *Downloads
}

// New checks the options and returns a client. It makes no request.
func New(opts Options) (*Client, error) {
	if opts.PerHost < 0 || opts.Timeout < 0 {
		return nil, fmt.Errorf("requests per host (%d) and timeout (%s) cannot be negative", opts.PerHost, opts.Timeout)
	}
	opts.PerHost = cmp.Or(opts.PerHost, 16)
	opts.Timeout = cmp.Or(opts.Timeout, 20*time.Second)
	if opts.Sleep == nil {
		opts.Sleep = netutil.Sleep
	}
	if opts.Keychain == nil {
		opts.Keychain = authn.NewMultiKeychain()
	}
	mirrors, err := parseMirrors(opts.Mirrors)
	if err != nil {
		return nil, err
	}
	base, err := newBaseTransport(opts, mirrors)
	if err != nil {
		return nil, err
	}
	c := &Client{opts: opts, mirrors: mirrors, base: base, cache: cache{dir: opts.CacheDir}, largeSlots: make(chan struct{}, maxLargeReplies)}
	c.charts, c.gitTags, c.downloads = &Charts{client: c}, &GitTags{client: c}, &Downloads{client: c}
	return c, nil
}

// HTTP returns a client for other lookups, with the same mirrors, limits and
// retries. It adds no credentials, and the caller's reach neither a mirror nor
// the target of a redirect. A request that fails is repeated, whatever its method.
func (c *Client) HTTP() *http.Client {
	return &http.Client{Transport: roundTripFunc(func(req *http.Request) (*http.Response, error) {
		limiter := c.hostClient(req.URL.Host).limiter
		if target, mirrored := c.mirrors.route(req.URL); mirrored {
			req = req.Clone(req.Context())
			req.URL, req.Host = target, ""
			dropCredentials(req.Header)
		}
		return followRedirects(limiter, req)
	})}
}

// hostClient takes a host as pins name it, before mirrors.
func (c *Client) hostClient(host string) *hostClient {
	return c.hosts.Get(hostKey(host), func() *hostClient {
		return &hostClient{keychain: c.opts.Keychain, limiter: &hostLimiter{
			base: c.base, slots: make(chan struct{}, c.opts.PerHost), largeSlots: c.largeSlots, timeout: c.opts.Timeout, sleep: c.opts.Sleep,
		}}
	})
}

// reply is a successful answer.
type reply struct {
	from   *url.URL // after redirects
	header http.Header
	body   []byte
}

// fetch returns an error for any status but 200.
func fetch(ctx context.Context, via http.RoundTripper, method string, address *url.URL, accept string) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return reply{}, withoutURL(err)
	}
	req.Header.Set("Accept", accept)
	return replyOf(followRedirects(via, req))
}

func replyOf(resp *http.Response, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	defer resp.Body.Close()
	if err := statusError(resp); err != nil {
		return reply{}, err
	}
	body, err := io.ReadAll(resp.Body)
	return reply{from: resp.Request.URL, header: resp.Header, body: body}, err
}

// repository is a parsed name, and the address of its API.
type repository struct {
	client     *hostClient
	host, path string   // as the pin names it
	api        *url.URL // ends in /v2/NAME, at the mirror if there is one
	mirrored   bool
}

func (r repository) String() string { return r.host + "/" + r.path }

func (c *Client) locate(text string) (repository, error) {
	parsed, err := name.NewRepository(text)
	if err == nil && hostKey(parsed.RegistryStr()) == imagename.DockerHub {
		// Docker's configuration knows the Hub under one of its names only.
		parsed, err = name.NewRepository(imagename.DockerHub + "/" + parsed.RepositoryStr())
	}
	// Segments of dots would lead out of /v2/.
	if err != nil || slices.ContainsFunc(strings.Split(parsed.RepositoryStr(), "/"), func(s string) bool { return strings.Trim(s, ".") == "" }) {
		return repository{}, fmt.Errorf("%q is not the name of a repository: write HOST/PATH, with the path in lower case", text)
	}
	repo := repository{host: hostKey(parsed.RegistryStr()), path: parsed.RepositoryStr()}
	repo.client = c.hostClient(repo.host)
	repo.api, repo.mirrored = c.mirrors.route(&url.URL{Scheme: "https", Host: strings.ToLower(parsed.RegistryStr()), Path: "/" + repo.path})
	repo.api.Path, repo.api.RawPath = "/v2"+repo.api.Path, ""
	return repo, nil
}

// Locate tells another program, such as a scanner, where to read a repository:
// its name after mirrors, and whether plain HTTP is allowed there. A name that
// is not valid is returned as it is.
func (c *Client) Locate(repository string) (where string, insecure bool) {
	repo, err := c.locate(repository)
	if err != nil {
		return repository, false
	}
	return repo.api.Host + strings.TrimPrefix(repo.api.Path, "/v2"), c.base.allowsPlain(repo.api)
}
