package report

import (
	"io"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Claims is what bumper made of one line.
type Claims struct{ tracker.PlaceExplanation }

// noClaimRemedy is the way to make a pin of any line.
const noClaimRemedy = "To make it a pin, name its upstream in a comment, as in # bumper: image=NAME, or under pins in " + config.FileName + "."

func (all Claims) headline() string {
	if len(all.Claims) == 0 {
		return Place(all.File, all.Line) + ": no claim"
	}
	return Place(all.File, all.Line) + ": " + string(all.Claims[0].Verdict)
}

func (all Claims) answers() []answer {
	if len(all.Claims) == 0 {
		return []answer{{"Why", []string{all.WhyNone, noClaimRemedy}}}
	}
	return each(all.Claims, func(c manifests.Claim) answer {
		subject := strings.Join(strings.Fields(string(c.Kind)+" "+c.Upstream+" "+c.Tag), " ")
		if c.File != all.File || c.Line != all.Line {
			subject += " at " + Place(c.File, c.Line)
		}
		lines := each(c.Evidence, func(e manifests.Evidence) string {
			if e.IsFor {
				return "For (" + e.Source + "): " + e.Text
			}
			return "Against (" + e.Source + "): " + e.Text
		})
		lines = append(lines, strings.TrimSuffix("Verdict: "+string(c.Verdict)+": "+c.Why, ": "))
		if c.Remedy != "" {
			lines = append(lines, "To overrule: "+c.Remedy)
		}
		return answer{subject + ", found by " + c.FoundBy, lines}
	})
}

func (all Claims) text(s *term.Screen) {
	s.Paragraph(term.Bold, "", all.headline())
	for _, answer := range all.answers() {
		s.Blank()
		s.Paragraph(term.Bold, "", answer.question)
		for _, line := range answer.lines {
			s.Item(line)
		}
	}
}

func (all Claims) markdown(m *document) {
	m.paragraph("## " + inert.Text(all.headline()))
	for _, answer := range all.answers() {
		m.list(inert.Text(answer.question), each(answer.lines, inert.Text))
	}
}

type claimJSON struct {
	FoundBy  string         `json:"foundBy"`
	Kind     string         `json:"kind,omitempty"`
	Name     string         `json:"name"`
	Version  string         `json:"version"`
	File     string         `json:"file"`
	Line     int            `json:"line"`
	Evidence []evidenceJSON `json:"evidence"`
	Verdict  string         `json:"verdict"`
	Reason   string         `json:"reason,omitempty"`
	Overrule string         `json:"overrule,omitempty"`
}

type evidenceJSON struct {
	IsFor  bool   `json:"for"`
	Source string `json:"source"`
	Text   string `json:"text"`
}

func (all Claims) json(w io.Writer) error {
	return writeJSON(w, struct {
		Version int         `json:"version"`
		Claims  []claimJSON `json:"claims"`
		Reason  string      `json:"reason,omitempty"`
	}{jsonVersion, each(all.Claims, func(c manifests.Claim) claimJSON {
		evidence := each(c.Evidence, func(e manifests.Evidence) evidenceJSON { return evidenceJSON(e) })
		return claimJSON{c.FoundBy, string(c.Kind), c.Upstream, c.Tag, c.File, c.Line, evidence, string(c.Verdict), c.Why, c.Remedy}
	}), all.WhyNone})
}
