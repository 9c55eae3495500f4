package registry

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/registry/netutil"
)

// listTagsCommand asks for the tags alone, in version 2 of git's protocol. Version 0 lists every
// reference, and a forge keeps one for each pull request that was ever opened.
const listTagsCommand = "0014command=ls-refs\n" + "0001" + "0009peel\n" + "001aref-prefix refs/tags/\n" + "0000"

var (
	// tagRef matches a tag's line in git's smart forms, with a space after the hash, and in the dumb one, with a tab.
	tagRef = regexp.MustCompile(`([0-9a-f]{40})[ \t]refs/tags/([^\s\x00^]+)(?: peeled:([0-9a-f]{40}))?`)
	// gitReply matches the first line of a reply in any of those forms.
	gitReply = regexp.MustCompile(`^(?:[0-9a-f]{4}(?:# service=git-upload-pack|version \d)|[0-9a-f]{40,}[ \t]|0000$)`)
	version2 = regexp.MustCompile(`^(?:0000)?000[de]version 2`)
)

// references is what a git server has sent.
type references struct {
	commits map[string]string // by tag
	// isGit is false of a page that a proxy sent in the server's place.
	isGit bool
	// awaitsCommand is true of a server that has only said that it speaks version 2.
	awaitsCommand bool
}

func (r *references) read(body io.Reader) error {
	*r = references{commits: map[string]string{}, isGit: true}
	lines := bufio.NewScanner(body)
	for n := 0; lines.Scan(); n++ {
		line := lines.Bytes()
		if n == 0 && !gitReply.Match(line) {
			r.isGit = false
			return nil
		}
		r.awaitsCommand = r.awaitsCommand || n < 2 && version2.Match(line)
		if !bytes.Contains(line, []byte("refs/tags/")) {
			continue
		}
		// An annotated tag has its commit after "peeled:", or on a second line as NAME^{}.
		if match := tagRef.FindSubmatch(line); match != nil && match[3] != nil {
			r.commits[string(match[2])] = string(match[3])
		} else if match != nil {
			r.commits[string(match[2])] = string(match[1])
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		r.isGit = false
		return nil
	}
	return lines.Err()
}

// listGitTags returns the commit of each tag. It sends no credentials.
func (c *Client) listGitTags(ctx context.Context, host, folder string) (map[string]string, error) {
	address, _ := c.mirrors.route(&url.URL{Scheme: "https", Host: host, Path: path.Join("/", folder, "info/refs"), RawQuery: "service=git-upload-pack"})
	var refs references
	ask := func(address *url.URL, protocol, command string) (reply, error) {
		req, err := http.NewRequestWithContext(withConsumer(publicOnly(ctx), refs.read), http.MethodGet, address.String(), strings.NewReader(command))
		if err != nil {
			return reply{}, withoutURL(err)
		}
		req.Header.Set("Accept", "*/*")
		req.Header.Set("User-Agent", netutil.GitAgent)
		req.Header.Set("Git-Protocol", protocol)
		if command != "" {
			req.Method = http.MethodPost
			req.Header.Set("Content-Type", "application/x-git-upload-pack-request")
		}
		answer, err := replyOf(followRedirects(c.hostClient(host).limiter, req))
		if err == nil && !refs.isGit {
			err = fmt.Errorf("%w: %s sent %w; check any proxy or login before it, or use --mirror", ErrUnreachable, answer.from.Host, ErrWebPage)
		}
		return answer, err
	}
	first, err := ask(address, "version=2", "")
	if err == nil && refs.awaitsCommand {
		// A mirror may pass on nothing but GET.
		if _, err = ask(first.from.ResolveReference(&url.URL{Path: "../git-upload-pack"}), "version=2", listTagsCommand); err != nil {
			_, err = ask(address, "version=0", "")
		}
	}
	if err == nil && refs.awaitsCommand {
		err = unexpectedReply(address.Host, "a list of git references")
	}
	if err != nil {
		return nil, err
	}
	return refs.commits, nil
}
