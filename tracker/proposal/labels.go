package proposal

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// loadLabels compiles the configured labels that are templates, and tries each.
func (w *Writer) loadLabels(cfg *config.Config) (err error) {
	w.labels = map[string]*textTemplate{}
	labels := slices.Clone(cfg.PullRequests.Labels)
	for _, entry := range cfg.Components {
		labels = append(labels, entry.Labels...)
	}
	for _, label := range labels {
		if strings.Contains(label, "{{") && w.labels[label] == nil {
			if w.labels[label], err = compile(source{text: label, file: config.FileName, key: "the label " + label, oneLine: true}); err != nil {
				return err
			}
		}
	}
	for _, sample := range samples() {
		if _, err := w.expand(labels, sample, Proposal{}); err != nil {
			return err
		}
	}
	return nil
}

// withLabels adds the configured labels. Those of a component see it alone, even in a group.
func (w *Writer) withLabels(req Request, p Proposal) (Proposal, error) {
	labels, err := w.expand(w.settings.Labels, req, p)
	for i := 0; err == nil && i < len(req.Bumps); i++ {
		alone := Request{Bumps: req.Bumps[i : i+1], Group: req.Group, Base: req.Base}
		var own []string
		own, err = w.expand(req.Bumps[i].Rule.Labels, alone, p)
		labels = append(labels, own...)
	}
	p.Labels = lists.Union(p.Labels, labels)
	return p, err
}

// expand leaves out a label whose template gives nothing.
func (w *Writer) expand(labels []string, req Request, p Proposal) (expanded []string, err error) {
	const maxLabel = 50 // GitHub's limit
	for _, label := range labels {
		if template := w.labels[label]; template != nil {
			if label, err = template.execute(w.describe(req, p), plainBudget, maxOutput); err != nil {
				return nil, template.explain(err)
			}
			label = model.Clip(strings.Join(strings.Fields(label), " "), maxLabel)
		}
		if label != "" {
			expanded = append(expanded, label)
		}
	}
	return expanded, nil
}
