package forge

import (
	"context"
	"net/http"
	"os"
	"strings"
	"time"
)

// Network is how a Host reaches its server. The zero value is ready for use.
type Network struct {
	Transport http.RoundTripper
	// Timeout is for one try of one request, reply included: a minute unless set.
	Timeout time.Duration
	Now     func() time.Time
	Sleep   func(context.Context, time.Duration) error
	// Waiting, if set, is told of each pause that a rate limit forces.
	Waiting func(time.Duration)
}

// PipelineCA returns the GitLab that runs this job, and the file in which its runner has put that
// server's certificates. The runner tells only its own git of them. Both are empty without such a file.
func PipelineCA(getenv func(string) string) (server, file string) {
	server, file = strings.TrimRight(getenv("CI_SERVER_URL"), "/"), getenv("CI_SERVER_TLS_CA_FILE")
	if pem, _ := os.ReadFile(file); !strings.HasPrefix(server, "https://") || !strings.Contains(string(pem), "-----BEGIN CERTIFICATE-----") {
		return "", ""
	}
	return server, file
}
