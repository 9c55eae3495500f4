package evidence

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
)

// fakeScanner writes a program that records how it is run, and then runs script.
func fakeScanner(t *testing.T, name, script string) (program, log string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the fake scanner is a shell script")
	}
	program = filepath.Join(t.TempDir(), name)
	text := "#!/bin/sh\n{ echo \"args: $*\"; echo \"files: $(ls -A).\"; env; } >>\"$0.log\"\n" + script
	if err := os.WriteFile(program, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return program, program + ".log"
}

func scannedBump() model.Bump {
	bump := bumpOf(manifests.Image, "quay.io/a/b", "1.0", "1.1")
	bump.Upstreams[0].To.Digest = "sha256:bb"
	bump.Upstreams[0].From.Platforms, bump.Upstreams[0].To.Platforms = []string{"linux/arm64"}, []string{"linux/amd64", "linux/arm64"}
	return bump
}

func collect(t *testing.T, program string, locate Locate, bumps ...model.Bump) (last Evidence) {
	t.Helper()
	scanner, err := NewScanner(program, os.Environ(), locate)
	if err != nil {
		t.Fatal(err)
	}
	collector := Collector{Scanner: scanner}
	for _, bump := range bumps {
		last = collector.Collect(t.Context(), bump)
	}
	return last
}

func TestScanners(t *testing.T) {
	for _, name := range []string{"GITHUB_TOKEN", "GITEA_TOKEN", "BUMPER_APP_KEY", "ACTIONS_RUNTIME_TOKEN", "GRYPE_FILE", "GRYPE_FAIL_ON_SEVERITY"} {
		t.Setenv(name, "hush")
	}
	t.Setenv("TRIVY_CACHE_DIR", "/kept")
	mirror := func(repository string) (string, bool) { return "127.0.0.1:5000/" + repository, true }
	for name, wanted := range map[string][]string{
		"trivy": {"remote --exit-code 0 -- 127.0.0.1:5000/quay.io/a/b:1.0\n", "127.0.0.1:5000/quay.io/a/b@sha256:bb\n", "TRIVY_INSECURE=true", "TRIVY_PLATFORM=linux/arm64", "TRIVY_TIMEOUT=10m"},
		"grype": {"registry:127.0.0.1:5000/quay.io/a/b:1.0\n", "registry:127.0.0.1:5000/quay.io/a/b@sha256:bb\n", "GRYPE_REGISTRY_INSECURE_USE_HTTP=true", "GRYPE_PLATFORM=linux/arm64"},
	} {
		reports, err := filepath.Abs("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		program, logFile := fakeScanner(t, name, fmt.Sprintf(`case "$*" in *:1.0) cat '%[1]s-old.json';; *) cat '%[1]s-new.json';; esac`, reports))
		e := collect(t, program, mirror, scannedBump(), scannedBump())
		want := "&{" + name + " [{CVE-2023-0009 critical [libcrypto3 libssl3]} {CVE-2023-0002 medium [stdlib]}] [{CVE-2024-0004 low [busybox]}]}"
		if got := fmt.Sprint(e.Scan); got != want || !e.Security() {
			t.Errorf("got %s, want %s; causes: %v", got, want, e.Causes)
		}
		content, err := os.ReadFile(logFile)
		if err != nil {
			t.Fatal(err)
		}
		log := string(content)
		for _, want := range append(wanted, "TRIVY_CACHE_DIR=/kept", "files: .\n") {
			if !strings.Contains(log, want) {
				t.Errorf("%s was run without %q", name, want)
			}
		}
		if strings.Contains(log, "hush") || strings.Count(log, "args: ") != 2 {
			t.Errorf("%s must run once for each image, and see no token:\n%s", name, log)
		}
	}
}

func TestAFailedScanClaimsNothing(t *testing.T) {
	for script, cause := range map[string]string{
		"echo starting >&2; echo 'FATAL no database' >&2; exit 1":                              "exit status 1: no database",
		"printf '[1] ERROR 2 errors:\\n\\t* no db\\n\\t* no image\\n' >&2; exit 1":             "exit status 1: 2 errors: * no db * no image]",
		"printf '[0]  WARN error updating db error=dial tcp\\n[1] ERROR no db\\n' >&2; exit 1": "error updating db error=dial tcp [1] ERROR no db; a later run may succeed",
		"echo starting >&2; echo panic >&2; exit 2":                                            "exit status 2: panic]",
		`case "$*" in *--quiet*) ;; *) echo 'ERROR the reason' >&2;; esac; exit 1`:             "exit status 1: the reason",
		"echo '<html>'": "not a report",
		"echo '{}'":     "not a report",
	} {
		for _, name := range []string{"trivy", "grype"} {
			program, _ := fakeScanner(t, name, script)
			e := collect(t, program, nil, scannedBump())
			if e.Scan != nil || !strings.Contains(fmt.Sprint(e.Causes), cause) || !strings.Contains(fmt.Sprint(e.Missing), name+" scan failed") ||
				e.Incomplete != strings.Contains(script, "dial tcp") {
				t.Errorf("%s, %s: %+v", name, script, e)
			}
		}
	}
}

func TestAScannersVerdictOutranksTheNotes(t *testing.T) {
	program, _ := fakeScanner(t, "trivy", `echo '{"SchemaVersion": 2}'`)
	e := collect(t, program, nil, scannedBump())
	if e.Notes.CVEs = []string{"CVE-2020-1234"}; e.Scan == nil || e.Security() {
		t.Errorf("got %+v", e)
	}
}

func TestChartsAreNotScanned(t *testing.T) {
	program, log := fakeScanner(t, "trivy", "")
	collect(t, program, nil, bumpOf(manifests.Chart, "ghcr.io/a/b", "1", "2"))
	if _, err := os.Stat(log); err == nil {
		t.Error("the scanner ran")
	}
}

func TestAnUnusableScannerIsRefusedAtStartUp(t *testing.T) {
	for program, remedy := range map[string]string{"clair": "name trivy or grype", filepath.Join(t.TempDir(), "grype"): "install grype"} {
		if _, err := NewScanner(program, nil, nil); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("%s: %v", program, err)
		}
	}
}
