package tracker

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/model"
)

func TestOnlyPlatformsInUseHoldATagBack(t *testing.T) {
	const refused = "it drops the platform linux/s390x"
	for name, test := range map[string]struct{ file, content, refusal string }{
		"nothing names it":   {"notes.yaml", "# arch: s390x\ndescription: also runs on s390x\n", ""},
		"a node selector":    {"node.yaml", "nodeSelector:\n  kubernetes.io/arch: s390x\n", refused + " (named in node.yaml:2)"},
		"an affinity":        {"node.yaml", "- key: kubernetes.io/arch\n  operator: In\n  values:\n  - amd64\n  - s390x\n", refused + " (named in node.yaml:5)"},
		"an anti-affinity":   {"node.yaml", "- key: kubernetes.io/arch\n  operator: NotIn\n  values: [s390x]\n", ""},
		"a build":            {"Makefile", "ALL_ARCH = amd64 s390x\n", refused + " (named in Makefile:1)"},
		"the configuration":  {".bumper.yaml", "platforms: [linux/s390x]\n", refused},
		"another one in use": {"Makefile", "\tdocker buildx build --platform linux/ppc64le .\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			options, _ := catalog{"ghcr.io/x/app": "1.0.0!s390x 1.0.1"}.serve(t)
			c := mustCheck(t, files{"pod.yaml": pod("ghcr.io/x/app:1.0.0"), test.file: test.content}, options).Components[0]
			if test.refusal == "" {
				expectText(t, c.Bumps[0].Cautions, "drops the platform linux/s390x")
			} else {
				expect(t, c.PassedOver, []model.PassedOver{{Tag: "1.0.1", Reason: test.refusal}})
			}
		})
	}
}

func TestATagThatIsGone(t *testing.T) {
	options, _ := catalog{
		"docker.io/bitnami/redis": "latest", "ghcr.io/x/pruned": "1.0.1",
		"gcr.io/kubebuilder/kube-rbac-proxy": "latest", "quay.io/brancz/kube-rbac-proxy": "v0.16.0",
	}.serve(t)
	plan := mustCheck(t, files{"pod.yaml": pod("bitnami/redis:7.2.4", "ghcr.io/x/pruned:1.0.0", "gcr.io/kubebuilder/kube-rbac-proxy:v0.16.0")}, options)
	var got []string
	for _, c := range plan.Components {
		got = append(got, strings.TrimSpace(fmt.Sprint(c.Name, " ", c.Status, " ", c.Missing.Tag, " ", c.Missing.Home)))
	}
	expect(t, got, []string{
		"kube-rbac-proxy gone v0.16.0 quay.io/brancz/kube-rbac-proxy",
		"pruned outdated 1.0.0",
		"redis gone 7.2.4 docker.io/bitnamilegacy/redis",
	})
}

func TestYoungTagsHideNoOlderOne(t *testing.T) {
	for _, young := range []int{5, 10, 11, 12, 60} {
		tags := "1.0.0 1.0.1!new 1.1.0 1.2.0 1.3.0!missing"
		for i := range young {
			tags += fmt.Sprintf(" 1.%d.0!new", 4+i)
		}
		options, _ := catalog{"example.com/app": tags}.serve(t)
		asked := spyOn(&options)
		plan := mustCheck(t, files{"app.yaml": pod("example.com/app:1.0.0")}, options)
		expectText(t, outline(plan), "->1.2.0 ")
		expectText(t, outline(plan), " -1.4.0 -1.3.0")
		if len(asked.asked) > 22 {
			t.Errorf("%d young tags took %d lookups", young, len(asked.asked))
		}
	}
}

// labelled is a source whose images state their version. It takes every digest for one of version 2.0.0.
type labelled struct{ model.Source }

func (l labelled) Inspect(ctx context.Context, repository, reference string) (registry.Image, error) {
	if strings.HasPrefix(reference, "sha256:") {
		reference = "2.0.0"
	}
	image, err := l.Source.Inspect(ctx, repository, reference)
	image.Labels = map[string]string{"org.opencontainers.image.version": reference}
	return image, err
}

func TestATagThatLagsTakesNoDigestBack(t *testing.T) {
	options, _ := catalog{"example.com/app": "1.0.0 1.0.1 2.0.0"}.serve(t)
	options.Sources[manifests.Image] = labelled{options.Sources[manifests.Image]}
	plan := mustCheck(t, files{"app.yaml": pod("example.com/app:1.0.0@sha256:" + strings.Repeat("a", 64))}, options)
	expect(t, len(plan.Bumps()), 0)
	expectText(t, plan.Components[0].PassedOver, "the pinned digest is of the later version 2.0.0")
}
