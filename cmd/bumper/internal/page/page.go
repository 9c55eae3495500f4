// Package page draws a check as one HTML page that needs no other file.
package page

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
)

// chartRows keeps the chart to one screen. The table has every component.
const chartRows = 15

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed sort.js
	script string
)

// Page is one check of one repository.
type Page struct {
	Repository string
	Time       time.Time
	Components []model.Component
	// Problems are the files that could not be read.
	Problems []manifests.Problem
	// Files is the address below which the repository's files can be seen. When
	// it is empty, links are relative to the page.
	Files string
}

// view is what the layout sees.
type view struct {
	Page
	Rows, Chart []row
	Behind      int  // how many components are
	Dated       bool // whether the days of any are known
	Tallies     []tally
	Style       template.CSS
	Script      template.JS
	ScriptHash  string
}

type row struct {
	model.Component
	Newest model.Update
	Notes  []string
	Places []place
	// The lengths of its bars, in percent of the longest.
	ReleasesBar, DaysBar float64
}

type place struct{ Label, URL string }

type tally struct {
	Status model.Status
	Count  int
}

// Write renders the page.
func (p Page) Write(w io.Writer) error {
	rows := p.rows()
	behind := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Behind.Releases == 0 })
	t, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	// Browsers hash a script with its line ends as LF, however it was checked out.
	hash := sha256.Sum256([]byte(strings.ReplaceAll(script, "\r\n", "\n")))
	var html strings.Builder
	err = t.Execute(&html, view{
		Page: p, Rows: rows, Tallies: p.tallies(),
		Chart: scaled(behind[:min(len(behind), chartRows)]), Behind: len(behind),
		Dated: slices.ContainsFunc(behind, func(r row) bool { return r.Behind.Days > 0 }),
		Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	})
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, model.WithoutCredentials(html.String()))
	return err
}

// rows puts the tags that are gone first, then what is furthest behind, and then what needs a look.
func (p Page) rows() []row {
	var rows []row
	for _, c := range p.Components {
		r := row{Component: c, Notes: notes(c)}
		if len(c.Updates) > 0 {
			r.Newest = c.Updates[len(c.Updates)-1]
		}
		for _, pin := range c.Pins {
			r.Places = append(r.Places, p.place(pin))
		}
		r.Places = slices.Compact(r.Places)
		rows = append(rows, r)
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		switch {
		case a.Missing != nil && b.Missing == nil:
			return -1
		case a.Missing == nil && b.Missing != nil:
			return 1
		}
		return cmp.Or(cmp.Compare(b.Behind.Releases, a.Behind.Releases), cmp.Compare(b.Behind.Days, a.Behind.Days),
			cmp.Compare(slices.Index(statuses, a.Status), slices.Index(statuses, b.Status)))
	})
	return rows
}

var statuses = []model.Status{model.Gone, model.Outdated, model.Failed, model.Held, model.Current, model.Skipped}

func (p Page) tallies() []tally {
	counts := map[model.Status]int{}
	for _, c := range p.Components {
		counts[c.Status]++
	}
	var all []tally
	for _, status := range statuses {
		if counts[status] > 0 {
			all = append(all, tally{status, counts[status]})
		}
	}
	return all
}

func (p Page) place(pin manifests.Pin) place {
	file := url.URL{Path: pin.File}
	return place{
		Label: fmt.Sprintf("%s:%d", pin.File, pin.Line),
		URL:   fmt.Sprintf("%s/%s#L%d", cmp.Or(p.Files, "."), file.EscapedPath(), pin.Line),
	}
}

func notes(c model.Component) []string {
	var all []string
	if c.Reason != "" {
		all = append(all, c.Reason)
	}
	if c.Missing != nil && c.Status != model.Gone {
		all = append(all, c.Missing.String())
	}
	if names := model.NamesOf(model.AdvisoriesOf(&c)); len(names) > 0 {
		all = append(all, "Vulnerable: "+strings.Join(names, ", "))
	}
	if c.Stranded != nil {
		homes := slices.Compact(slices.Sorted(maps.Values(c.Stranded.Homes)))
		all = append(all, "Stranded; now at "+strings.Join(homes, ", "))
	}
	return all
}

func scaled(rows []row) []row {
	mostReleases, mostDays := 1, 1
	for _, r := range rows {
		mostReleases, mostDays = max(mostReleases, r.Behind.Releases), max(mostDays, r.Behind.Days)
	}
	for i, r := range rows {
		rows[i].ReleasesBar = 100 * float64(r.Behind.Releases) / float64(mostReleases)
		rows[i].DaysBar = 100 * float64(r.Behind.Days) / float64(mostDays)
	}
	return rows
}
