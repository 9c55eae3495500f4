package registry_test

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/bumper/bumper/registry"
)

const tool = "https://files.example/v1.0.0/tool"

func TestADownloadIsStreamedOnceInARunAndAgainInTheNext(t *testing.T) {
	content, requests := strings.Repeat("x", 3<<20), 0
	var progress []string
	opts := registry.Options{
		CacheDir:    t.TempDir(),
		Downloading: func(file string, bytes int) { progress = append(progress, fmt.Sprint(file, bytes>>20)) },
		Transport: internet(func(w http.ResponseWriter, _ *http.Request) {
			if requests++; requests == 1 {
				w.WriteHeader(http.StatusBadGateway)
			}
			_, _ = io.WriteString(w, content)
		}),
	}
	for _, build := range []string{"first", "second"} {
		content += build
		client := newClient(t, opts)
		want := []string{fmt.Sprintf("%x", sha256.Sum256([]byte(content))), fmt.Sprintf("%x", sha512.Sum512([]byte(content)))}
		for range 2 {
			if got, err := client.Downloads().Sums(t.Context(), tool); err != nil || !slices.Equal(got.Values[:2], want) || !got.IsText {
				t.Errorf("got %v, %v", got, err)
			}
		}
		if got, err := client.Downloads().Read(t.Context(), tool); err != nil || string(got) != content {
			t.Errorf("read %d bytes, %v", len(got), err)
		}
	}
	if requests != 5 || !slices.Equal(progress[:4], []string{"tool1", "tool2", "tool3", "0"}) {
		t.Errorf("%d requests, progress %q", requests, progress)
	}
}

func TestAPageOrAnEmptyReplyIsNoDownload(t *testing.T) {
	for reply, words := range map[string]string{
		"":                                     "empty",
		"\r\n":                                 "empty",
		"\ufeff\n<!DOCTYPE HTML><p>Gone":       "a web page",
		"<!-- login -->\n<html lang=en>":       "a web page",
		`<?xml version="1.0"?><Error></Error>`: "a web page",
	} {
		client := newClient(t, registry.Options{Transport: internet(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) })})
		_, err := client.Downloads().Sums(t.Context(), tool)
		wantError(t, err, registry.ErrNotFound, words)
		_, err = client.Downloads().Read(t.Context(), tool)
		wantError(t, err, registry.ErrNotFound, words)
	}
}

func TestAServerThatRefusesHEADDoesNotSayThatAFileExists(t *testing.T) {
	client := newClient(t, registry.Options{Transport: internet(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusMethodNotAllowed) })})
	if exists, err := client.Downloads().Exists(t.Context(), tool); exists || err == nil {
		t.Errorf("got %t, %v", exists, err)
	}
}

func TestDownloadsRefuseWhatARepositoryMustNotReach(t *testing.T) {
	for address, words := range map[string]string{
		"http://files.example/a":                              "only from https",
		"https://user:secret@files.example/a":                 "without a password",
		"https://127.0.0.1:8443/a":                            "--allow-host 127.0.0.1",
		"https://LOCALHOST./a":                                "private address",
		"https://[::ffff:10.0.0.1]/a":                         "private address",
		"https://files.example/to?https://169.254.0.1/a":      "--allow-host 169.254.0.1",
		"https://files.example/to?https://192.168.0.1:8443/a": "--allow-host 192.168.0.1",
		"https://files.example/to?http://other.example/a":     "plain HTTP",
		"https://files.example/huge":                          "over the limit of 1024 MiB",
	} {
		client := newClient(t, registry.Options{Transport: internet(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/to":
				http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
			case "/huge":
				w.Header().Set("Content-Length", "2000000000")
				w.WriteHeader(http.StatusOK)
			default:
				t.Errorf("%s led to %s", address, r.URL)
			}
		})})
		_, err := client.Downloads().Sums(t.Context(), address)
		wantError(t, err, nil, words)
	}
}

// connectedTo is a connection that leads nowhere, and claims an address.
type connectedTo struct {
	net.Conn
	address netip.AddrPort
	written *int
}

func (c connectedTo) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(c.address) }

func (c connectedTo) Write(p []byte) (int, error) {
	*c.written += len(p)
	return 0, io.ErrClosedPipe
}

func TestANameThatLeadsToAPrivateAddressIsRefusedUnlessAllowed(t *testing.T) {
	written := 0
	opts := registry.Options{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		conn, _ := net.Pipe()
		return connectedTo{conn, netip.MustParseAddrPort("10.0.0.7:443"), &written}, nil
	}}}
	client := newClient(t, opts)
	_, err := client.Downloads().Read(t.Context(), tool)
	wantError(t, err, registry.ErrDenied, "--allow-host files.example")
	_, err = client.GitTags().Tags(t.Context(), "git.example/team/app")
	wantError(t, err, registry.ErrDenied, "--allow-host git.example")
	if written > 0 {
		t.Errorf("%d bytes were sent", written)
	}
	opts.Allowed = []string{"FILES.example"}
	_, err = newClient(t, opts).Downloads().Read(t.Context(), tool)
	if wantError(t, err, registry.ErrUnreachable, "closed pipe"); written == 0 {
		t.Error("the allowed host got no request")
	}
}

type everyLogin struct{}

func (everyLogin) Resolve(authn.Resource) (authn.Authenticator, error) {
	return &authn.Basic{Username: "user", Password: "secret"}, nil
}

func TestDownloadsStayOnTheMirrorAndCarryNoCredentials(t *testing.T) {
	var asked []string
	client := newClient(t, registry.Options{Keychain: everyLogin{}, Mirrors: map[string]string{"*": "10.0.0.7"}, Transport: internet(func(w http.ResponseWriter, r *http.Request) {
		switch asked = append(asked, r.Method+" "+r.URL.String()+r.Header.Get("Authorization")); len(asked) {
		case 1:
			http.Redirect(w, r, "/moved", http.StatusFound)
		case 2:
			http.Redirect(w, r, "https://user:secret@storage.example/blob", http.StatusFound)
		default:
			w.Header().Set("WWW-Authenticate", `Basic realm="files"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	})})
	exists, err := client.Downloads().Exists(t.Context(), tool)
	want := []string{"HEAD https://10.0.0.7/files.example/v1.0.0/tool", "HEAD https://10.0.0.7/moved", "HEAD https://10.0.0.7/storage.example/blob"}
	if exists || err != nil || !slices.Equal(asked, want) {
		t.Errorf("got %t, %v after %q", exists, err, asked)
	}
}
