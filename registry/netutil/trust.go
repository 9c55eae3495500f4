package netutil

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"strings"
)

// Trust makes t trust the certificates in these PEM files, beside the system's.
func Trust(t *http.Transport, caFiles []string) error {
	if len(caFiles) == 0 {
		return nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return fmt.Errorf("read the system's certificates: %w", err)
	}
	for _, file := range caFiles {
		pem, err := os.ReadFile(file)
		if err != nil {
			return fmt.Errorf("read the CA file: %w", err)
		}
		if !roots.AppendCertsFromPEM([]byte(strings.TrimPrefix(string(pem), "\ufeff"))) {
			return fmt.Errorf("CA file %s holds no PEM certificate; convert it with openssl x509 -outform pem", file)
		}
	}
	t.TLSClientConfig = cmp.Or(t.TLSClientConfig, &tls.Config{MinVersion: tls.VersionTLS12})
	t.TLSClientConfig.RootCAs = roots
	return nil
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
