package registry

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/registry/imagename"
)

const (
	// maxIndex is many times the largest public index.
	maxIndex = 1 << 30
	// maxParsedIndex bounds what is parsed at once: YAML takes some thirty times
	// its size in memory.
	maxParsedIndex = 16 << 20
)

var chartSource = regexp.MustCompile(`(?i)\b(charts?|helm)\b`)

type chartVersion struct {
	Version string   `yaml:"version"`
	Created string   `yaml:"created"`
	Digest  string   `yaml:"digest"`
	Home    string   `yaml:"home"`
	Sources []string `yaml:"sources"`
	URLs    []string `yaml:"urls"`
	Removed bool     `yaml:"removed"`

	AppVersion  string `yaml:"appVersion"`
	KubeVersion string `yaml:"kubeVersion"`
	Deprecated  string `yaml:"deprecated"`
	Annotations struct {
		Changes lenientText `yaml:"artifacthub.io/changes"`
	} `yaml:"annotations"`
}

// lenientText is empty for a list, which some publishers write in place of its text.
type lenientText string

func (t *lenientText) UnmarshalYAML(node *yaml.Node) error {
	*t = lenientText(node.Value)
	return nil
}

func (v chartVersion) image() Image {
	image := Image{Created: parseTime(v.Created), Labels: map[string]string{}}
	image.Chart = ChartMetadata{v.AppVersion, v.KubeVersion, strings.EqualFold(v.Deprecated, "true"), string(v.Annotations.Changes)}
	if digest, err := v1.NewHash("sha256:" + strings.TrimPrefix(v.Digest, "sha256:")); err == nil {
		image.Digest = digest.String()
	}
	// These are the annotations that Helm gives the same chart in a registry, except that
	// Helm takes the first source, which is often the application's.
	if len(v.Sources) > 0 {
		image.Labels["org.opencontainers.image.source"] = v.Sources[max(0, slices.IndexFunc(v.Sources, chartSource.MatchString))]
	}
	if v.Home != "" {
		image.Labels["org.opencontainers.image.url"] = v.Home
	}
	return image
}

type chartEntries map[string][]chartVersion

// chartIndex is an index.yaml. Public ones reach a hundred megabytes, so it is kept
// compressed and in sections, and only those of a wanted chart are parsed.
type chartIndex struct {
	host     string
	sections []indexSection
	// whole serves an index whose sections cannot be read apart, as with anchors.
	whole func() (chartEntries, error)
}

func (x *chartIndex) parseWhole() (chartEntries, error) {
	var text []byte
	for _, section := range x.sections {
		if text = append(text, section.text()...); len(text) > maxParsedIndex {
			return nil, fmt.Errorf("the chart is not where Helm would write it in the index of %s, which is over the limit of %d MiB for other layouts; check the chart's name",
				x.host, maxParsedIndex>>20)
		}
	}
	var index struct {
		Entries chartEntries `yaml:"entries"`
	}
	if yaml.Unmarshal(text, &index) != nil || index.Entries == nil {
		return nil, unexpectedReply(x.host, "a chart index")
	}
	return index.Entries, nil
}

func (x *chartIndex) versions(name string) ([]chartVersion, error) {
	versions := x.parseSections(name)
	if versions == nil {
		entries, err := x.whole()
		if err != nil {
			return nil, err
		}
		if versions = slices.Clone(entries[name]); versions == nil {
			return nil, notFound(fmt.Sprintf("the index has no chart %q", name))
		}
	}
	versions = slices.DeleteFunc(versions, func(v chartVersion) bool { return v.Removed || !imagename.IsTag(chartTag(v.Version)) })
	if shareOneDate(versions) {
		for i := range versions {
			versions[i].Created = ""
		}
	}
	return versions, nil
}

// parseSections returns nil unless all of a chart's sections can be read.
func (x *chartIndex) parseSections(name string) (versions []chartVersion) {
	for _, section := range x.sections {
		if section.chart != name {
			continue
		}
		var more []chartVersion
		if yaml.Unmarshal(asYAML(section.text()), &more) != nil {
			return nil
		}
		versions = append(versions, more...)
	}
	return versions
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// asYAML respells the strings of JSON, since YAML refuses surrogate pairs and some raw control characters.
func asYAML(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	return jsonString.ReplaceAllFunc(text, func(quoted []byte) []byte {
		var s string
		_ = json.Unmarshal(quoted, &s) // it is valid
		return strconv.AppendQuoteToASCII(nil, s)
	})
}

// shareOneDate spots an index that was written afresh, as "helm repo index"
// does without --merge. Its dates are those of the index, so that no version
// would ever grow old enough.
func shareOneDate(versions []chartVersion) bool {
	return len(versions) > 1 && !slices.ContainsFunc(versions, func(v chartVersion) bool {
		return parseTime(v.Created).Sub(parseTime(versions[0].Created)).Abs() > time.Minute
	})
}
