package registry_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
)

const (
	etcdChart  = "https://charts.example/stable/etcd"
	chartIndex = `apiVersion: v1
entries:
  etcd-operator:
  - version: 9.0.0
  etcd:
  - annotations:
      images: |
        etcd:
        - name: etcd
      artifacthub.io/changes: |
        - Faster
    appVersion: 3.50
    deprecated: true
    kubeVersion: ">=1.25.0-0"
    created: "2025-04-01T00:00:00.000000000Z"
    digest: 2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae
    home: https://etcd.example
    sources:
    - https://github.com/etcd-io/etcd
    version: 1.2.0+up3.5

  # an older one
  - created: 2025-03-01T00:00:00Z
    annotations: {artifacthub.io/changes: [Slower]}
    version: 1.10
  - removed: true
    version: 1.0.0
  redis:
  - version: 7.0.0
generated: "2025-04-01T00:00:00Z"
`
)

func chartsOf(t *testing.T, index string) *registry.Charts {
	return newClient(t, registry.Options{Transport: internet(answer(200, index))}).Charts()
}

func TestChartIndexesInAnyLayout(t *testing.T) {
	for name, index := range map[string]string{
		"Helm's":        chartIndex,
		"Windows":       "\ufeff" + strings.ReplaceAll(chartIndex, "\n", "\r\n"),
		"wider":         strings.ReplaceAll(chartIndex, "\n  ", "\n    "),
		"quoted":        strings.Replace(chartIndex, "\n  etcd:", "\n  \"etcd\":", 1),
		"alias":         strings.NewReplacer("version: 9.0.0", "version: &v 1.10", "version: 1.10", "version: *v").Replace(chartIndex),
		"JSON":          `{"entries": {"etcd": [{"version": "1.2.0+up3.5"}, {"version": "1.10"}]}}`,
		"broken beside": strings.Replace(chartIndex, "- version: 7.0.0", "- version: {", 1),
	} {
		t.Run(name, func(t *testing.T) { wantTags(t, chartsOf(t, index), etcdChart, "1.2.0+up3.5", "1.10") })
	}
}

func TestAChartIndexPastTheLimitOfOneReply(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads 130 MB")
	}
	padding := strings.Repeat("words ", 170)
	for name, layout := range map[string][3]string{
		"YAML": {"entries:\n  etcd:\n", "  - description: " + padding + "\n    version: 1.%d.0\n", "  redis:\n  - version: 7.0.0\n"},
		"JSON": {`{"entries": {`, `"c%d": [{"description": "` + padding + `"}],`, `"redis": [{"version": "7.0.0"}]}}`},
	} {
		t.Run(name, func(t *testing.T) {
			charts := newClient(t, registry.Options{Transport: transportFunc(func(*http.Request) (*http.Response, error) {
				body, out := io.Pipe()
				go func() {
					fmt.Fprint(out, layout[0])
					for i := range 66_000 {
						fmt.Fprintf(out, layout[1], i)
					}
					fmt.Fprint(out, layout[2])
					out.Close()
				}()
				return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
			})}).Charts()
			wantTags(t, charts, strings.TrimSuffix(etcdChart, "etcd")+"redis", "7.0.0")
		})
	}
}

func TestInspectAChartOfAnIndex(t *testing.T) {
	got, err := chartsOf(t, chartIndex).Inspect(t.Context(), etcdChart, "1.2.0+up3.5")
	if err != nil {
		t.Fatal(err)
	}
	wantImage(t, got, registry.Image{Digest: digestOf("foo"), Created: april, Labels: map[string]string{
		"org.opencontainers.image.source": "https://github.com/etcd-io/etcd",
		"org.opencontainers.image.url":    "https://etcd.example",
	}, Chart: registry.ChartMetadata{AppVersion: "3.50", KubeVersion: ">=1.25.0-0", Deprecated: true, Changes: "- Faster\n"}})

	rewritten := strings.Replace(chartIndex, "2025-03-01T00:00:00Z", "2025-04-01T00:00:02Z", 1)
	if got, err := chartsOf(t, rewritten).Inspect(t.Context(), etcdChart, "1.10"); err != nil || !got.Created.IsZero() {
		t.Errorf("an index that was written afresh gave the date %v, %v", got.Created, err)
	}
}

func TestChartErrors(t *testing.T) {
	charts := chartsOf(t, chartIndex)
	_, err := charts.Tags(t.Context(), etcdChart+"-absent")
	wantError(t, err, registry.ErrNotFound, `no chart "etcd-absent"`)
	_, err = charts.Digest(t.Context(), etcdChart, "1.0.0")
	wantError(t, err, registry.ErrNotFound, `no version "1.0.0"`)
	_, err = charts.Tags(t.Context(), "http://charts.example/etcd")
	wantError(t, err, registry.ErrUnreachable, "--insecure-registry charts.example")
	_, err = charts.Tags(t.Context(), "s3://bucket/etcd")
	wantError(t, err, registry.ErrUnreachable, "only https and oci")
	_, err = chartsOf(t, "<html>Sign in</html>").Tags(t.Context(), etcdChart)
	wantError(t, err, registry.ErrUnreachable, "other than a chart index")
	_, err = chartsOf(t, strings.Repeat("[", 17<<20)).Tags(t.Context(), etcdChart)
	wantError(t, err, nil, "limit of 16 MiB")
}

func TestChartsOfOnePrivateRepositoryShareItsIndex(t *testing.T) {
	catalog := registrytest.Catalog{etcdChart: registrytest.Tags("1.0.0"), etcdChart + "2": registrytest.Tags("1.0.0")}
	server := registrytest.New(catalog)
	host := serve(t, http.HandlerFunc(requireBasic(server)))
	charts := newClient(t, registry.Options{Mirrors: map[string]string{"*": host}, Keychain: loginFor(host, botLogin)}).Charts()
	for chart := range catalog {
		wantTags(t, charts, chart, "1.0.0")
	}
	if requests := server.Requests(); len(requests) != 1 {
		t.Errorf("got the requests %q", requests)
	}
}

func TestOCIChartsSpellPlusAsUnderscore(t *testing.T) {
	server := appRegistry("1.2.0_up3.5")
	client := mirroredBy(t, server, registry.Options{})
	wantTags(t, client.Charts(), app, "1.2.0+up3.5")
	wantTags(t, client, app, "1.2.0_up3.5")
	digest, err := client.Charts().Digest(t.Context(), app, "1.2.0+up3.5")
	image, _ := client.Charts().Inspect(t.Context(), app, "1.2.0+up3.5")
	if want := server.Digest(app, "1.2.0_up3.5"); err != nil || digest != want || image.Digest != want {
		t.Errorf("got the digests %q and %q, %v", digest, image.Digest, err)
	}
}

func TestOneHostMayGuardChartsAndImagesDifferently(t *testing.T) {
	images, charts := teamRegistry(true), requireBasic(answer(200, chartIndex))
	client := newClient(t, registry.Options{Keychain: loginFor("quay.io", botLogin), Transport: internet(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/index.yaml" {
			charts(w, r)
		} else {
			images.ServeHTTP(w, r)
		}
	})})
	wantTags(t, client.Charts(), "https://quay.io/redis", "7.0.0")
	wantTags(t, client, app, "1.0")
}

func TestAChartsOwnSourceComesBeforeItsApplications(t *testing.T) {
	const own = "https://github.com/etcd-io/helm-charts"
	index := strings.Replace(chartIndex, "etcd-io/etcd\n", "etcd-io/etcd\n    - "+own+"\n", 1)
	got, err := chartsOf(t, index).Inspect(t.Context(), etcdChart, "1.2.0+up3.5")
	if source := got.Labels["org.opencontainers.image.source"]; err != nil || source != own {
		t.Errorf("got %q, %v", source, err)
	}
}

func TestAJSONIndexMayUseAllOfJSONsEscapes(t *testing.T) {
	index := `{"entries": {"etcd": [{"version": "1.0.0", "annotations": {"artifacthub.io/changes": "\ud83d\ude00 \\ud83d \ud83d \"a\/b\"` + "\x7f" + `"}}]}}`
	got, err := chartsOf(t, index).Inspect(t.Context(), etcdChart, "1.0.0")
	if want := "😀 \\ud83d \ufffd \"a/b\"\x7f"; err != nil || got.Chart.Changes != want {
		t.Errorf("got %q, %v", got.Chart.Changes, err)
	}
}
