package registry

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
)

var errLocalAddress = errors.New("a local or private address")

// otherPrivateRanges are those that netip has no word for: "this network", carrier-grade NAT,
// where some clouds keep their metadata service, protocol assignments, and site-local IPv6.
var otherPrivateRanges = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("fec0::/10"), netip.MustParsePrefix("64:ff9b:1::/48"),
}

// nat64 addresses end in the IPv4 address that they stand for.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

func isPrivate(ip netip.Addr) bool {
	if ip = ip.Unmap().WithZone(""); nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(otherPrivateRanges, func(r netip.Prefix) bool { return r.Contains(ip) })
}

type publicOnlyKey struct{}

// publicOnly marks the requests, with their redirects, for an address that a repository wrote.
func publicOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, publicOnlyKey{}, true)
}

// guard sends requests over HTTPS to public addresses only.
type guard struct {
	// allowed are the hosts that the operator named, with or without a port.
	allowed map[string]bool
	// direct has connections of its own, each checked when it was made.
	direct, proxied http.RoundTripper
	proxy           func(*http.Request) (*url.URL, error)
}

func newGuard(opts Options, mirrors mirrors, next http.RoundTripper) (*guard, error) {
	g := &guard{allowed: map[string]bool{}, direct: next, proxied: next}
	for _, host := range slices.Concat(opts.Allowed, opts.Insecure) {
		u, ok := parseHost(host)
		if !ok {
			return nil, fmt.Errorf("allowed host %q must be HOST[:PORT]", host)
		}
		g.allowed[hostKey(u.Host)] = true
	}
	for _, target := range mirrors {
		g.allowed[hostKey(target.Host)] = true
	}
	if standard, ok := next.(*http.Transport); ok {
		direct := standard.Clone()
		direct.Proxy, direct.DialContext = nil, (&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error { return checkPublic(address) }}).DialContext
		if opts.Transport != nil && standard.DialContext != nil {
			direct.DialContext = checkedAfterDialing(standard.DialContext)
		}
		g.direct, g.proxy = direct, standard.Proxy
	}
	return g, nil
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// checkedAfterDialing is for a caller's dialer, which shows its choice only once it has connected.
func checkedAfterDialing(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		if err := checkPublic(conn.RemoteAddr().String()); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
		return conn, nil
	}
}

func checkPublic(address string) error {
	if parsed, err := netip.ParseAddrPort(address); err != nil || isPrivate(parsed.Addr()) {
		return errLocalAddress
	}
	return nil
}

func (g *guard) applies(req *http.Request) bool {
	return req.Context().Value(publicOnlyKey{}) != nil && !g.allowed[hostKey(req.URL.Host)] && !g.allowed[hostKey(req.URL.Hostname())]
}

func (g *guard) RoundTrip(req *http.Request) (*http.Response, error) {
	host := strings.TrimSuffix(strings.ToLower(req.URL.Hostname()), ".")
	if ip, err := netip.ParseAddr(host); err == nil && isPrivate(ip) || strings.HasSuffix("."+host, ".localhost") {
		return nil, errLocalAddress
	}
	if req.URL.Scheme != "https" {
		return nil, errPlainHTTP
	}
	if g.proxy == nil {
		return g.direct.RoundTrip(req)
	}
	if proxy, err := g.proxy(req); proxy == nil && err == nil {
		return g.direct.RoundTrip(req)
	}
	// The proxy connects, and may be the only one that can resolve the name.
	if ips, _ := net.DefaultResolver.LookupNetIP(req.Context(), "ip", host); slices.ContainsFunc(ips, isPrivate) {
		return nil, errLocalAddress
	}
	return g.proxied.RoundTrip(req)
}
