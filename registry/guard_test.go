package registry

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
)

func TestPrivateAddresses(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1": true, "::1": true, "0.0.0.0": true, "0.1.2.3": true, "10.1.2.3": true, "172.16.0.1": true, "192.168.1.1": true,
		"169.254.0.1": true, "100.64.0.1": true, "fd00::1": true, "fe80::1%eth0": true, "224.0.0.1": true,
		"::ffff:10.0.0.1": true, "64:ff9b::10.0.0.1": true,
		"203.0.113.1": false, "172.32.0.1": false, "2001:db8::1": false, "64:ff9b::203.0.113.1": false,
	} {
		if got := isPrivate(netip.MustParseAddr(address)); got != want {
			t.Errorf("%s: private is %t", address, got)
		}
	}
}

func TestTheDefaultDialerChecksTheAddressBeforeItConnects(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()
	g, err := newGuard(Options{}, nil, http.DefaultTransport)
	if err != nil {
		t.Fatal(err)
	}
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	resp, err := g.direct.RoundTrip(req)
	if err == nil {
		_ = resp.Body.Close()
	}
	if !errors.Is(err, errLocalAddress) {
		t.Errorf("got %v", err)
	}
}
