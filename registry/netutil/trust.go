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
