package advisory

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/mod/module"
)

// osvRecord is the part of the OSV schema that is read. The schema's own Go bindings are
// generated from protobuf, and would bring its runtime for these few fields.
type osvRecord struct {
	ID        string
	Aliases   []string
	Summary   string
	Withdrawn string
	Affected  []struct {
		Package  struct{ Name, Ecosystem string }
		Ranges   []osvRange
		Versions []string
		// Each ecosystem gives this its own shape.
		Specific json.RawMessage `json:"ecosystem_specific"`
	}
	Database struct {
		Review string `json:"review_status"`
	} `json:"database_specific"`
}

type osvRange struct {
	Type   string
	Events []osvEvent
}

type osvEvent struct {
	Introduced, Fixed string
	LastAffected      string `json:"last_affected"`
}

// record is an advisory for Go modules.
type record struct {
	id, summary string
	aliases     []string
	isWithdrawn bool
	// isUnreviewed marks what Go's database took over by a program, which leaves a range open when it cannot map the end.
	isUnreviewed bool
	spans        []span
}

// span is a run of affected versions of one module.
type span struct {
	// module is in lower case, and major is the N of the /vN that it was cut from, or 0.
	module string
	major  uint64
	// from is nil for a span that begins with the first version. to is nil for an open one.
	from, to *semver.Version
	// includesEnd is set where to is the last affected version, and not the fix.
	includesEnd bool
	// isUnreadable is set for an open span whose end is there, but is no release.
	isUnreadable bool
}

// identifier keeps all but plain names out of titles and terminals.
var identifier = regexp.MustCompile(`^[A-Za-z][\w.:-]{0,63}$`)

func parseRecord(data []byte) (*record, error) {
	const maxSummary, maxAliases, maxSpans = 200, 20, 1000
	var osv osvRecord
	if err := json.Unmarshal(data, &osv); err != nil {
		return nil, fmt.Errorf("it is no OSV record: %w", err)
	}
	if !identifier.MatchString(osv.ID) {
		return nil, errors.New("it is no OSV record: it has no id such as GO-2025-0001")
	}
	aliases := slices.DeleteFunc(osv.Aliases, func(alias string) bool { return !identifier.MatchString(alias) })
	r := &record{
		id: osv.ID, aliases: aliases[:min(len(aliases), maxAliases)], summary: fmt.Sprintf("%.*s", maxSummary, strings.Join(strings.Fields(osv.Summary), " ")),
		isWithdrawn: osv.Withdrawn != "", isUnreviewed: osv.Database.Review == "UNREVIEWED",
	}
	for _, affected := range osv.Affected {
		if affected.Package.Ecosystem != "Go" {
			continue
		}
		// Where a project's releases are not its module's versions, the true ranges are here.
		var specific struct {
			Ranges []osvRange `json:"custom_ranges"`
		}
		if len(affected.Specific) > 0 && json.Unmarshal(affected.Specific, &specific) != nil {
			return nil, errors.New("its custom_ranges are no list of ranges")
		}
		name, major := splitMajor(affected.Package.Name)
		for _, s := range spansOf(slices.Concat(affected.Ranges, specific.Ranges), affected.Versions) {
			s.module, s.major = name, major
			r.spans = append(r.spans, s)
		}
	}
	if len(r.spans) > maxSpans {
		return nil, fmt.Errorf("it is over the limit of %d ranges and versions", maxSpans)
	}
	return r, nil
}

// name is the record's first CVE, or else its ID.
func (r *record) name() string {
	if i := slices.IndexFunc(r.aliases, func(alias string) bool { return strings.HasPrefix(alias, "CVE-") }); i >= 0 {
		return r.aliases[i]
	}
	return r.id
}

func splitMajor(path string) (name string, major uint64) {
	name, suffix, _ := module.SplitPathVersion(strings.ToLower(path))
	major, _ = strconv.ParseUint(strings.TrimLeft(suffix, "/.v"), 10, 64) // none is 0
	return name, major
}

// spansOf gives an entry that states no release one unreadable span, so that it does not pass for harmless.
func spansOf(ranges []osvRange, versions []string) (spans []span) {
	for _, r := range ranges {
		if r.Type == "SEMVER" || r.Type == "ECOSYSTEM" {
			spans = append(spans, spansBetween(r.Events)...)
		}
	}
	for _, text := range versions {
		if v := parseRelease(text); v != nil {
			spans = append(spans, span{from: v, to: v, includesEnd: true})
		}
	}
	if len(spans) == 0 {
		return []span{{isUnreadable: true}}
	}
	return spans
}

// spansBetween sorts the events first, as the schema asks of a reader.
func spansBetween(events []osvEvent) (spans []span) {
	type placed struct {
		osvEvent
		at *semver.Version
	}
	var sorted []placed
	for _, event := range events {
		text := cmp.Or(event.Introduced, event.Fixed, event.LastAffected)
		if text == "0" {
			text = "0.0.0-0"
		}
		at, err := semver.NewVersion(text)
		if err == nil {
			sorted = append(sorted, placed{event, at})
		} else if text != "" { // an event may also be a limit, which is for commits
			return []span{{isUnreadable: true}}
		}
	}
	slices.SortStableFunc(sorted, func(a, b placed) int { return a.at.Compare(b.at) })
	isOpen := false
	for _, event := range sorted {
		switch {
		case event.Introduced == "0" && !isOpen:
			spans, isOpen = append(spans, span{}), true
		case event.Introduced != "" && !isOpen:
			spans, isOpen = append(spans, span{from: event.at}), true
		case event.Introduced == "" && isOpen:
			last := &spans[len(spans)-1]
			last.to, last.includesEnd, isOpen = parseRelease(event.at.Original()), event.Fixed == "", false
			last.isUnreadable = last.to == nil
		}
	}
	return spans
}

// parseRelease returns nil for what is no version, and for a pseudo-version: that names a
// commit, and does not tell which releases have it.
func parseRelease(text string) *semver.Version {
	v, err := semver.NewVersion(text)
	if err != nil || module.IsPseudoVersion("v"+v.String()) {
		return nil
	}
	return v
}
