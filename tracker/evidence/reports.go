package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// errNoReport keeps other JSON from passing for an image with no vulnerability.
var errNoReport = errors.New("its output is not a report")

var tools = []tool{
	{name: "trivy", insecure: "TRIVY_INSECURE=true", parse: parseTrivy, arguments: func(reference string) []string {
		return []string{"image", "--no-progress", "--format", "json", "--scanners", "vuln", "--image-src", "remote", "--exit-code", "0", "--", reference}
	}},
	{name: "grype", insecure: "GRYPE_REGISTRY_INSECURE_USE_HTTP=true", parse: parseGrype, arguments: func(reference string) []string {
		return []string{"--output", "json", "--by-cve", "registry:" + reference}
	}},
}

func parseTrivy(text []byte, log string) ([]Vulnerability, error) {
	var report struct {
		SchemaVersion int
		Results       []struct {
			Class           string
			Vulnerabilities []struct{ VulnerabilityID, PkgName, Severity string }
		}
	}
	if err := json.Unmarshal(text, &report); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoReport, err)
	}
	if report.SchemaVersion == 0 {
		return nil, errNoReport
	}
	var found []Vulnerability
	for _, result := range report.Results {
		// Of a release that its database lacks trivy reports nothing, which would pass for a fix of everything.
		if result.Class == "os-pkgs" && len(result.Vulnerabilities) == 0 && strings.Contains(log, "OS version is not on the EOL list") {
			return nil, errors.New("it does not know this release of the image's operating system; update trivy")
		}
		for _, v := range result.Vulnerabilities {
			found = append(found, Vulnerability{v.VulnerabilityID, v.Severity, []string{v.PkgName}})
		}
	}
	return found, nil
}

func parseGrype(text []byte, _ string) ([]Vulnerability, error) {
	var report struct {
		Matches []struct {
			Vulnerability struct{ ID, Severity string }
			Artifact      struct{ Name string }
		}
	}
	if err := json.Unmarshal(text, &report); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoReport, err)
	}
	if report.Matches == nil {
		return nil, errNoReport
	}
	var found []Vulnerability
	for _, m := range report.Matches {
		found = append(found, Vulnerability{m.Vulnerability.ID, m.Vulnerability.Severity, []string{m.Artifact.Name}})
	}
	return found, nil
}
