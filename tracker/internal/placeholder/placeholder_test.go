package placeholder

import (
	"strings"
	"testing"
)

func TestPlaceholders(t *testing.T) {
	for want, names := range map[bool]string{
		true: `registry.example.com/app example.org/a/b images.shop.example/app from-config.invalid/app hub.test:5000/app
			localhost/app localhost:5001/app 127.0.0.1:5000/app [::1]:5000/app 203.0.113.7/app kind-registry:5000/app
			http://charts.tools.svc/app registry.tools.svc.cluster.local/app host.docker.internal:5000/app
			your-registry.io/app myregistry.azurecr.io/app my.registry.com/app registry.mycompany.com/app https://<host>/charts/app
			docker.io/your-registry/app ghcr.io/yourusername/app gcr.io/my-project-id/app quay.io/shop/your-image github.com/<name>/tool
			docker.io/library/myapp docker.io/library/image-name docker.io/username/app docker.io/repo/app CHANGEME/CHANGEME`,
		false: `docker.io/library/mysql docker.io/library/registry docker.io/library/yourls ghcr.io/shop/my-app quay.io/shop/example
			registry.k8s.io/e2e-test-images/busybox gcr.io/google-samples/hello registry.corp.internal/app 10.0.0.7:5000/app
			notexample.com/app test.shop.io/app swr.myhuaweicloud.com/a/b https://charts.jetstack.io/cert-manager docker.io/localstack/localstack`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := InHost(name) || InPath(name); got != want {
				t.Errorf("%s: got %t", name, got)
			}
		}
	}
}
