package inventory_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
)

func TestPlatformsHaveOCINamesAndTheirFirstPlace(t *testing.T) {
	inv := scan(t, treeOf(
		"Makefile", "ARCHS = amd64 x86_64 arm64 aarch64 arm armhf i386\n# ARCH = riscv64\n",
		"build.sh", "docker build --platform linux/arm/v6,linux/arm64/v8,linux/386 .\nARCH=armv5l\necho s390x\n",
		"pod.yaml", "- key: kubernetes.io/os\n  operator: In\n  values:\n  - windows\n",
	))
	want := []manifests.Platform{
		{Name: "linux/386", File: "Makefile", Line: 1},
		{Name: "linux/arm", File: "Makefile", Line: 1},
		{Name: "linux/arm/v5", File: "build.sh", Line: 2},
		{Name: "linux/arm/v6", File: "build.sh", Line: 1},
		{Name: "linux/arm/v7", File: "Makefile", Line: 1},
		{Name: "windows", File: "pod.yaml", Line: 4},
	}
	if diff := cmp.Diff(want, inv.Platforms(t.Context())); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
