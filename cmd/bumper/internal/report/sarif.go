package report

import (
	"io"
	"net/url"
	"strings"
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

// sarifRule has all that GitHub's code scanning requires of a rule.
type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID    string           `json:"ruleId"`
	Level     string           `json:"level"`
	Message   sarifText        `json:"message"`
	Locations [1]sarifLocation `json:"locations"`
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// SARIF writes SARIF 2.1.0.
func (check Check) SARIF(w io.Writer, toolVersion string) error {
	var run sarifRun
	run.Tool.Driver.Name = "bumper"
	run.Tool.Driver.Version = toolVersion
	rules := []rule{ruleOutdated, ruleStranded, ruleFailed, ruleUnreadable, ruleUnresolved, ruleGone, ruleVulnerable}
	run.Tool.Driver.Rules = each(rules, func(r rule) sarifRule {
		return sarifRule{r.id, sarifText{r.title}, sarifText{r.title + ". " + r.remedy}, sarifText{r.remedy}}
	})

	// Even plain SARIF text has links in brackets and placeholders in braces.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	run.Results = each(check.findings(), func(f finding) sarifResult {
		result := sarifResult{RuleID: f.rule.id, Level: f.rule.severity, Message: sarifText{literal.Replace(f.message)}}
		place := &result.Locations[0].PhysicalLocation
		place.ArtifactLocation.URI = (&url.URL{Path: f.file}).String()
		place.Region.StartLine = max(f.line, 1)
		return result
	})
	return writeJSON(w, sarifLog{
		Schema:  "https://json.schemastore.org/sarif-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}
