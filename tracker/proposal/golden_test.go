package proposal

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/evidence"
)

func TestWholeProposals(t *testing.T) {
	kubernetes := files{
		".github/PULL_REQUEST_TEMPLATE.md": "```release-note\r\n\r\n```\r\n",
		"OWNERS":                           "reviewers: [Alice, bob]\nlabels: [sig/etcd]\n",
	}
	onReleaseBranch := etcdBump()
	onReleaseBranch.Base = "release-1.10"
	generated := together("platform", etcdBump(), dnsBump(), chartBump())
	generated.Generated = []string{"rendered/all.yaml"}

	for name, test := range map[string]struct {
		repo files
		req  Request
		scan *evidence.Scan
	}{
		"image":             {req: etcdBump()},
		"chart":             {req: chartBump()},
		"release":           {req: releaseBump()},
		"group":             {req: generated},
		"kubernetes":        {repo: kubernetes, req: onReleaseBranch},
		"kubernetes-digest": {repo: kubernetes, req: digestBump()},
		"digest": {req: digestBump(), scan: &evidence.Scan{
			Scanner: "trivy",
			Removed: []evidence.Vulnerability{{ID: "CVE-2023-4863", Severity: "critical", Packages: []string{"libwebp7"}}},
			Added:   []evidence.Vulnerability{{ID: "CVE-2024-0001", Severity: "low", Packages: []string{"libc-bin", "libc6"}}},
		}},
		"moves": {req: together("",
			move("coredns", "1.7.0", "v1.7.1", "k8s.gcr.io/coredns", "registry.k8s.io/coredns/coredns"),
			move("pause", "3.1", "3.1", "k8s.gcr.io/pause", "registry.k8s.io/pause"))},
	} {
		t.Run(name, func(t *testing.T) {
			req := researched(t, &evidence.Collector{Releases: upstream()}, test.req)
			req.Evidence[0].Scan = test.scan
			p := write(t, test.repo, req)
			checkFile(t, "testdata/"+name+".golden", fmt.Sprintf("Title: %s\nLabels: [%s]\nReviewers: [%s]\n\n-- commit --\n%s\n-- body --\n%s",
				p.Title, strings.Join(p.Labels, " "), strings.Join(p.Reviewers, " "), p.CommitMessage, p.Body))
		})
	}
}
