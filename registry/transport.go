package registry

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"

	"github.com/bumper/bumper/registry/netutil"
)

const maxRedirects = 10

var errPlainHTTP = errors.New("plain HTTP")

// baseTransport refuses plain HTTP except to insecure hosts and to loopback. An image's name has
// no scheme, and those hosts may speak either, so it tries TLS first and remembers which have none.
type baseTransport struct {
	next     http.RoundTripper
	guard    *guard
	insecure map[string]bool
	plain    sync.Map // hosts that turned out to have no TLS
}

func newBaseTransport(opts Options, mirrors mirrors) (*baseTransport, error) {
	b := &baseTransport{next: cmp.Or(opts.Transport, http.DefaultTransport), insecure: map[string]bool{}}
	for _, host := range opts.Insecure {
		u, ok := parseHost(host)
		if !ok {
			return nil, fmt.Errorf("insecure host %q must be HOST[:PORT]", host)
		}
		b.insecure[hostKey(u.Host)] = true
	}
	for _, target := range mirrors {
		if target.Scheme == "http" {
			b.insecure[hostKey(target.Host)] = true
		}
	}
	if standard, ok := b.next.(*http.Transport); ok {
		standard = standard.Clone()
		b.next = standard
		// One mirror carries the requests of many hosts, and the default keeps two connections.
		standard.MaxIdleConns, standard.MaxIdleConnsPerHost = 512, 256
		if err := netutil.Trust(standard, opts.CAFiles); err != nil {
			return nil, err
		}
	}
	var err error
	b.guard, err = newGuard(opts, mirrors, b.next)
	return b, err
}

func (b *baseTransport) allowsPlain(u *url.URL) bool {
	return isLoopback(u) || b.insecure[hostKey(u.Host)]
}

func (b *baseTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if b.guard.applies(req) {
		return b.guard.RoundTrip(req)
	}
	if !b.allowsPlain(req.URL) {
		if req.URL.Scheme != "https" {
			return nil, errPlainHTTP
		}
		return b.next.RoundTrip(req)
	}
	if _, plain := b.plain.Load(req.URL.Host); !plain {
		resp, err := b.next.RoundTrip(req)
		// With no port in the URL, a refusal on 443 says nothing of port 80.
		if !answeredPlainly(err) && (req.URL.Port() != "" || !failedToConnect(err)) {
			return resp, err
		}
	}
	again, err := netutil.Copy(req)
	if err != nil {
		return nil, err
	}
	again.URL.Scheme = "http"
	resp, err := b.next.RoundTrip(again)
	if !failedToConnect(err) {
		b.plain.Store(req.URL.Host, true)
	}
	return resp, err
}

func answeredPlainly(err error) bool {
	_, ok := errors.AsType[tls.RecordHeaderError](err)
	return ok
}

func failedToConnect(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && (failure.Op == "dial" || failure.Op == "proxyconnect")
}

func isLoopback(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || host == "localhost"
}

func followRedirects(via http.RoundTripper, req *http.Request) (*http.Response, error) {
	resp, err := (&http.Client{Transport: via, CheckRedirect: checkRedirect}).Do(req)
	if err != nil {
		return nil, withoutURL(err)
	}
	return resp, nil
}

// checkRedirect keeps a caller's credentials at their host, and a remote
// server from pointing a lookup at this machine or its metadata service.
func checkRedirect(req *http.Request, via []*http.Request) error {
	first := via[0].URL
	if err := limitRedirects(via); err != nil {
		return err
	}
	if req.URL.Host == first.Host {
		return nil
	}
	dropCredentials(req.Header)
	req.Header.Del("Referer")
	ip, _ := netip.ParseAddr(req.URL.Hostname())
	if ip.IsLinkLocalUnicast() || ip.IsUnspecified() || isLoopback(req.URL) && !isLoopback(first) {
		return unreachable(fmt.Sprintf("%s redirects to the local address %s", first.Host, req.URL.Host))
	}
	return nil
}

func limitRedirects(via []*http.Request) error {
	if len(via) >= maxRedirects {
		return unreachable(fmt.Sprintf("%s redirects more than %d times", via[0].URL.Host, maxRedirects))
	}
	return nil
}

func dropCredentials(header http.Header) {
	header.Del("Authorization")
	header.Del("Cookie")
}
