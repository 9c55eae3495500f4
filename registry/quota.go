package registry

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/registry/netutil"
)

const (
	// reservedShare is the part of a quota that is left for the team's own pulls: a tenth.
	reservedShare = 10
	// pullsPerInspection are an index and one platform's manifest.
	pullsPerInspection = 2
)

// quota follows what a host says in RateLimit-Remaining, as Docker Hub does. It
// counts each GET of a manifest.
type quota struct {
	asked netutil.Memo[bool]

	mu                        sync.Mutex
	limit, remaining, running int // limit is 0 until the host states one
	// replied is closed by the next reply. It is nil while nothing waits for one.
	replied chan struct{}
}

// Quota returns how many more images of the repository's registry can be inspected,
// if that has a quota. Docker Hub is asked once, with a HEAD of the tag, which is free.
func (c *Client) Quota(ctx context.Context, repository, tag string) (inspections int, limited bool) {
	repo, err := c.locateReference(repository, tag)
	if err != nil {
		return 0, false
	}
	q := &repo.client.limiter.quota
	if repo.host == imagename.DockerHub {
		_, _ = q.asked.Do(ctx, "", func() (bool, error) {
			_, err := repo.head(ctx, tag)
			return true, err
		})
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.usable() / pullsPerInspection, q.limit > 0
}

func (q *quota) usable() int { return max(0, q.remaining-q.running-q.limit/reservedShare) }

// spend sends a request unless that would cut into the reserve.
func (q *quota) spend(req *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	if !strings.Contains(req.URL.Path, "/manifests/") {
		return send(req)
	}
	cost := 0
	if req.Method == http.MethodGet {
		cost = 1
	}
	if err := q.start(req.Context(), req.URL.Host, cost); err != nil {
		return nil, err
	}
	resp, err := send(req)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running -= cost
	if err == nil {
		q.read(resp.Header)
	}
	if q.replied != nil {
		close(q.replied)
		q.replied = nil
	}
	return resp, err
}

// start refuses only when no pull is running: the host may have counted one in
// another's reply already, so until its own has come it is counted twice.
func (q *quota) start(ctx context.Context, host string, cost int) error {
	q.mu.Lock()
	for q.limit > 0 && q.usable() < cost && q.running > 0 {
		if q.replied == nil {
			q.replied = make(chan struct{})
		}
		replied := q.replied
		q.mu.Unlock()
		select {
		case <-replied:
		case <-ctx.Done():
			return ctx.Err()
		}
		q.mu.Lock()
	}
	defer q.mu.Unlock()
	if q.limit > 0 && q.usable() < cost {
		return rateLimited(fmt.Sprintf("the last tenth of %s's %d pulls is left for your own, and the next run goes on from here", host, q.limit))
	}
	q.running += cost
	return nil
}

// read takes "76;w=21600". It ignores a quota whose window is short enough to wait out.
func (q *quota) read(header http.Header) {
	var limit, remaining, window int
	if _, err := fmt.Sscanf(header.Get("RateLimit-Limit")+" "+header.Get("RateLimit-Remaining"), "%d;w=%d %d", &limit, &window, &remaining); err != nil || window <= int(maxTotalWait.Seconds()) {
		return
	}
	if q.limit == 0 || remaining < q.remaining { // replies may arrive out of order
		q.limit, q.remaining = limit, remaining
	}
}
