package registry

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"github.com/bumper/bumper/registry/imagename"
)

// hubTimeout is short, since an inspection can do without the upload time.
const hubTimeout = 5 * time.Second

// hubTag is what Docker Hub's own API says of a tag. Either field may be null.
type hubTag struct {
	Digest string `json:"digest"`
	Pushed string `json:"tag_last_pushed"`
}

// pushedAt returns the upload time, unless it is that of another image.
func (t hubTag) pushedAt(digest string) time.Time {
	if t.Digest != "" && t.Digest != digest {
		return time.Time{}
	}
	return parseTime(t.Pushed)
}

// askHub starts to ask when a tag was pushed. The answer is zero for any other
// registry, behind a mirror, and after any failure.
func (c *Client) askHub(ctx context.Context, repo repository, tag string) <-chan hubTag {
	answer := make(chan hubTag, 1)
	if repo.host != imagename.DockerHub || repo.mirrored || !imagename.IsTag(tag) {
		close(answer)
		return answer
	}
	go func() {
		defer close(answer)
		ctx, cancel := context.WithTimeout(withReplyLimit(ctx, maxDocument), hubTimeout)
		defer cancel()
		address := &url.URL{Scheme: "https", Host: "hub.docker.com", Path: "/v2/repositories/" + repo.path + "/tags/" + tag}
		reply, err := fetch(ctx, c.HTTP().Transport, http.MethodGet, address, "application/json")
		if found := (hubTag{}); err == nil && json.Unmarshal(reply.body, &found) == nil {
			answer <- found
		}
	}()
	return answer
}
