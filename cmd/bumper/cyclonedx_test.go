package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bumper/bumper/tracker/lists"
)

func billOfSample(t *testing.T) []byte {
	t.Helper()
	digest := "sha256:" + strings.Repeat("a", 64)
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"pod.yaml":          {Data: []byte("kind: Pod\nspec:\n  containers:\n    - image: nginx:1.27.0\n    - image: nginx:1.27.0\n    - image: quay.io/a/b:1.0.0@" + digest + "\n    - image: registry.k8s.io/etcd:3.5.27-0\n")},
		"testdata/pod.yaml": {Data: []byte("kind: Pod\nspec:\n  containers:\n    - image: redis:7.0.0\n")},
		"get.sh":            {Data: []byte("RUNC_VERSION=v1.3.2\n")},
		"chart/Chart.yaml":  {Data: []byte("apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies:\n  - {name: db, version: 2.0.0, repository: 'https://bot:secret@charts.corp.net/stable'}\n  - {name: web, version: ^3.1.0, repository: 'oci://ghcr.io/a'}\n")},
	}); err != nil {
		t.Fatal(err)
	}
	var out, problems bytes.Buffer
	a := &app{stdout: &out, stderr: &problems, getenv: func(string) string { return "" }, now: time.Now, dir: dir}
	if code := a.run(t.Context(), []string{"scan", "-o", "cyclonedx"}); code != exitDone || strings.Contains(out.String(), "secret") {
		t.Fatalf("exit code %d\n%s%s", code, &out, &problems)
	}
	return out.Bytes()
}

func TestBillOfMaterialsHasEachPinAndItsPlaces(t *testing.T) {
	var bom cdx.BOM
	if err := json.Unmarshal(billOfSample(t), &bom); err != nil {
		t.Fatal(err)
	}
	got := lists.Map(*bom.Components, func(c cdx.Component) string {
		if c.Evidence == nil {
			return c.PackageURL
		}
		places := lists.Map(*c.Evidence.Occurrences, func(o cdx.EvidenceOccurrence) string { return fmt.Sprint(o.Location, ":", *o.Line) })
		return fmt.Sprint(c.PackageURL, " ", c.Scope, " ", places)
	})
	want := []string{
		"pkg:docker/etcd@3.5.27-0?repository_url=registry.k8s.io required [pod.yaml:7]",
		"pkg:docker/library/nginx@1.27.0 required [pod.yaml:4 pod.yaml:5]",
		"pkg:docker/library/redis@7.0.0 excluded [testdata/pod.yaml:4]",
		"pkg:generic/db@2.0.0?repository_url=https:%2F%2Fcharts.corp.net%2Fstable required [chart/Chart.yaml:5]",
		"pkg:github/opencontainers/runc@v1.3.2 required [get.sh:1]",
		"pkg:oci/b@sha256:" + strings.Repeat("a", 64) + "?repository_url=quay.io%2Fa%2Fb&tag=1.0.0 required [pod.yaml:6]",
		"pkg:oci/web?repository_url=ghcr.io%2Fa%2Fweb required [chart/Chart.yaml:6]",
		"pkg:golang/github.com/opencontainers/runc@v1.3.2",
		"pkg:golang/go.etcd.io/etcd/v3@v3.5.27",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// The format's library carries the published schema, and those that it refers to.
func TestBillOfMaterialsFitsThePublishedSchema(t *testing.T) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go").Output()
	if err != nil {
		t.Fatal(err)
	}
	const base = "http://cyclonedx.org/schema/"
	compiler := jsonschema.NewCompiler()
	for name, file := range map[string]string{"bom-1.6.schema.json": "", "spdx.schema.json": "", "jsf-0.82.schema.json": "jsf-0.82.schemax.json"} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(readText(t, filepath.Join(strings.TrimSpace(string(module)), "schema", cmp.Or(file, name)))))
		if err = errors.Join(err, compiler.AddResource(base+name, document)); err != nil {
			t.Fatal(err)
		}
	}
	bom, err := jsonschema.UnmarshalJSON(bytes.NewReader(billOfSample(t)))
	if err = errors.Join(err, compiler.MustCompile(base+"bom-1.6.schema.json").Validate(bom)); err != nil {
		t.Error(err)
	}
}

func TestTrivyReadsTheBillOfMaterials(t *testing.T) {
	if _, err := exec.LookPath("trivy"); err != nil {
		t.Skip("no trivy on the PATH: .ci/run installs it")
	}
	file := filepath.Join(t.TempDir(), "bom.cdx.json")
	if err := os.WriteFile(file, billOfSample(t), 0o600); err != nil {
		t.Fatal(err)
	}
	// Reading licences needs no database, and so no network.
	trivy := exec.Command("trivy", "sbom", "--quiet", "--scanners", "license", "--list-all-pkgs", "--format", "json",
		"--offline-scan", "--skip-db-update", "--skip-version-check", "--disable-telemetry", "--cache-dir", t.TempDir(), file)
	out, err := trivy.CombinedOutput()
	for _, module := range []string{"pkg:golang/github.com/opencontainers/runc@v1.3.2", "pkg:golang/go.etcd.io/etcd/v3@v3.5.27"} {
		if err != nil || !bytes.Contains(out, []byte(module)) {
			t.Fatalf("no %s: %v\n%s", module, err, out)
		}
	}
}
