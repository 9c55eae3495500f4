package report

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/model"
)

// jsonVersion goes up only if a field is removed or changes its meaning.
const jsonVersion = 1

// writeJSON writes one indented document.
func writeJSON[T any](w io.Writer, document T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(w, model.WithoutCredentials(text.String()))
	return err
}

// each converts a list, and never returns nil, which JSON would show as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func texts(list []string) []string { return append([]string{}, list...) }

type pinJSON struct {
	Image      string `json:"image"`
	Tag        string `json:"tag"`
	Range      string `json:"range,omitempty"`
	Digest     string `json:"digest,omitempty"`
	Kind       string `json:"kind"`
	File       string `json:"file"`
	Line       int    `json:"line"`
	Component  string `json:"component,omitempty"`
	FoundBy    string `json:"foundBy,omitempty"`
	Unresolved string `json:"unresolved,omitempty"`
	Skipped    string `json:"skipped,omitempty"`
	TagPrefix  string `json:"tagPrefix,omitempty"`
	Guessed    bool   `json:"guessed,omitempty"`
}

func newPinJSON(pin manifests.Pin) pinJSON {
	return pinJSON{
		Image: pin.Upstream, Tag: pin.Tag, Range: pin.Range, Digest: pin.Digest, Kind: string(pin.Kind),
		File: pin.File, Line: pin.Line, Unresolved: pin.Unresolved, Skipped: pin.Skip,
		TagPrefix: pin.TagPrefix, Guessed: pin.Guessed,
	}
}

type asideJSON struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Reason  string `json:"reason"`
	Remedy  string `json:"remedy,omitempty"`
}

func newAsideJSON(a manifests.Aside) asideJSON {
	return asideJSON{a.Name, a.Version, a.File, a.Line, a.Reason, a.Remedy}
}

type followerJSON struct {
	Version string `json:"version"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Of      string `json:"follows"`
}

type untrackedJSON struct {
	Name       string   `json:"name"`
	Version    string   `json:"version"`
	File       string   `json:"file"`
	Line       int      `json:"line"`
	Pattern    string   `json:"pattern"`
	Candidates []string `json:"candidates,omitempty"`
}

func newUntrackedJSON(version manifests.Untracked) untrackedJSON {
	return untrackedJSON{version.Name, version.Version, version.File, version.Line, version.Pattern, version.Candidates}
}

type problemJSON struct {
	File      string `json:"file"`
	Line      int    `json:"line,omitempty"`
	Component string `json:"component,omitempty"`
	Message   string `json:"message"`
}

func newProblemJSON(problem manifests.Problem) problemJSON {
	return problemJSON{File: problem.File, Line: problem.Line, Message: problem.Err.Error()}
}

type componentJSON struct {
	Name       string           `json:"name"`
	Kind       string           `json:"kind"`
	Images     []string         `json:"images"`
	Current    string           `json:"current"`
	Status     string           `json:"status"`
	Reason     string           `json:"reason,omitempty"`
	Updates    []updateJSON     `json:"updates"`
	Proposed   *bumpJSON        `json:"proposed,omitempty"`
	PassedOver []passedOverJSON `json:"passedOver"`
	Stranded   *strandedJSON    `json:"stranded,omitempty"`
	Deprecated bool             `json:"deprecated,omitempty"`
	Missing    *missingJSON     `json:"missing,omitempty"`
	Behind     behindJSON       `json:"behind,omitzero"`
	Advisories exposureJSON     `json:"advisories"`
	Pins       []pinJSON        `json:"pins"`
}

type updateJSON struct {
	Tag     string `json:"tag"`
	Level   string `json:"level"`
	Checked bool   `json:"checked"`
}

type passedOverJSON struct {
	Tag    string    `json:"tag"`
	Reason string    `json:"reason"`
	Until  time.Time `json:"until,omitzero"`
	Source string    `json:"source,omitempty"`
	Remedy string    `json:"remedy,omitempty"`
}

func newPassedOverJSON(p model.PassedOver) passedOverJSON {
	out := passedOverJSON{Tag: p.Tag, Reason: p.Reason, Until: p.Until.UTC()}
	if p.HeldBy != nil {
		out.Source, out.Remedy = p.HeldBy.Source, p.HeldBy.Remedy
	}
	return out
}

type strandedJSON struct {
	Homes  map[string]string `json:"homes"`
	Newest string            `json:"newest,omitempty"`
}

type missingJSON struct {
	Upstream string `json:"image"`
	Tag      string `json:"tag"`
	Home     string `json:"home,omitempty"`
}

type behindJSON struct {
	Releases int `json:"releases"`
	Days     int `json:"days,omitempty"`
}

func newComponentJSON(c model.Component) componentJSON {
	out := componentJSON{
		Name: c.Name, Kind: string(c.Kind), Images: texts(c.Upstreams), Current: c.Current,
		Status: string(c.Status), Reason: c.Reason,
		Updates: each(c.Updates, func(u model.Update) updateJSON {
			return updateJSON{Tag: u.Tag, Level: u.Level.String(), Checked: u.Checked}
		}),
		PassedOver: each(c.PassedOver, newPassedOverJSON),
		Behind:     behindJSON{Releases: c.Behind.Releases, Days: c.Behind.Days},
		Pins:       each(c.Pins, newPinJSON),
		Advisories: newExposureJSON(c.Exposure),
		Missing:    (*missingJSON)(c.Missing),
		Deprecated: c.Deprecated,
	}
	if len(c.Bumps) > 0 {
		out.Proposed = new(newBumpJSON(c.Bumps[0]))
	}
	if c.Stranded != nil {
		out.Stranded = &strandedJSON{Homes: c.Stranded.Homes, Newest: c.Stranded.Newest}
	}
	return out
}

type bumpJSON struct {
	Name     string            `json:"name"`
	From     string            `json:"from"`
	To       string            `json:"to"`
	Level    string            `json:"level,omitempty"`
	Images   []bumpedImageJSON `json:"images"`
	Cautions []string          `json:"cautions"`
	Fixes    []string          `json:"fixes,omitempty"`
}

type bumpedImageJSON struct {
	Name    string `json:"name"`
	MovesTo string `json:"movesTo,omitempty"`
	Digest  string `json:"digest,omitempty"`
}

func newBumpJSON(bump model.Bump) bumpJSON {
	out := bumpJSON{Name: bump.Name, From: bump.From, To: bump.To, Level: bump.Level.String(), Cautions: texts(bump.Cautions), Fixes: model.NamesOf(bump.Fixes)}
	out.Images = each(bump.Upstreams, func(image model.BumpedUpstream) bumpedImageJSON {
		converted := bumpedImageJSON{Name: image.Name, Digest: image.To.Digest}
		if image.NewName != image.Name {
			converted.MovesTo = image.NewName
		}
		return converted
	})
	return out
}
