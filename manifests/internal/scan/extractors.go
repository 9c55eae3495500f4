package scan

import (
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/extract/action"
	"github.com/bumper/bumper/manifests/internal/extract/baseimage"
	"github.com/bumper/bumper/manifests/internal/extract/build"
	"github.com/bumper/bumper/manifests/internal/extract/chart"
	"github.com/bumper/bumper/manifests/internal/extract/comment"
	"github.com/bumper/bumper/manifests/internal/extract/dependencies"
	"github.com/bumper/bumper/manifests/internal/extract/download"
	"github.com/bumper/bumper/manifests/internal/extract/embedded"
	"github.com/bumper/bumper/manifests/internal/extract/flux"
	"github.com/bumper/bumper/manifests/internal/extract/galaxy"
	"github.com/bumper/bumper/manifests/internal/extract/gitsource"
	"github.com/bumper/bumper/manifests/internal/extract/header"
	"github.com/bumper/bumper/manifests/internal/extract/imagekey"
	"github.com/bumper/bumper/manifests/internal/extract/kustomize"
	"github.com/bumper/bumper/manifests/internal/extract/operator"
	"github.com/bumper/bumper/manifests/internal/extract/parameter"
	"github.com/bumper/bumper/manifests/internal/extract/patch"
	"github.com/bumper/bumper/manifests/internal/extract/pattern"
	"github.com/bumper/bumper/manifests/internal/extract/script"
	"github.com/bumper/bumper/manifests/internal/extract/splitimage"
	"github.com/bumper/bumper/manifests/internal/extract/terraform"
	"github.com/bumper/bumper/manifests/internal/extract/tool"
	"github.com/bumper/bumper/manifests/internal/extract/variable"
	"github.com/bumper/bumper/manifests/internal/extract/vendored"
	"github.com/bumper/bumper/manifests/internal/extract/writer"
)

// extractors lists each folder of extract, in any order.
func extractors() []extract.Extractor {
	return []extract.Extractor{
		action.Extractor(),
		baseimage.Extractor(),
		chart.Extractor(),
		comment.Extractor(),
		dependencies.Extractor(),
		download.Extractor(),
		embedded.Extractor(),
		flux.Extractor(),
		gitsource.Extractor(),
		header.Extractor(),
		imagekey.Extractor(),
		kustomize.Extractor(),
		operator.Extractor(),
		parameter.Extractor(),
		patch.Extractor(),
		pattern.Extractor(),
		script.Extractor(),
		splitimage.Extractor(),
		terraform.Extractor(),
		tool.Extractor(),
		build.Extractor(),
		galaxy.Extractor(),
		vendored.Extractor(),
		writer.Extractor(),
		variable.Extractor(),
	}
}
