package role

import (
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

var (
	// sopsChecksum is in each of the forms that sops writes: YAML, JSON, dotenv and INI.
	sopsChecksum = regexp.MustCompile(`mac["']?\s*[:=]\s*["']?ENC\[AES256_GCM,`)
	// renderedFrom is the comment that helm template puts before each object.
	renderedFrom = regexp.MustCompile(`^# Source: ([\w.-]+)/(?:\S+/)?(?:templates|crds)/\S+\s*$`)
	// recordKey starts a bill of materials, or Terraform's state.
	recordKey    = regexp.MustCompile(`(?m)^\W*(?:bomFormat|spdxVersion|SPDXVersion|terraform_version"\s*:.*\s*"serial)["']?\s*:|xmlns="http://cyclonedx\.org/`)
	indexEntries = regexp.MustCompile(`(?m)^\s{0,2}"?entries"?:`)
)

// OfContent returns what a file's own text says of its role.
func OfContent(tree *source.Tree, file *source.File) (marks []claim.Mark) {
	if isEncrypted(file) {
		return []claim.Mark{{Path: file.Path, Role: claim.Encrypted, Evidence: claim.Evidence{Strength: claim.User, Reason: reason.Encrypted}}}
	}
	start := startOf(file)
	isRecord := naming.ContainsAny(start, "bomFormat", "spdxVersion", "SPDXVersion", "cyclonedx", `"serial"`) && recordKey.MatchString(start)
	switch {
	case isRecord || IsChartIndex(file):
		return []claim.Mark{claim.NewMark(file.Path, claim.Record, claim.Tree, "its format")}
	case strings.HasPrefix(path.Base(file.Path), ".argocd-source"), strings.Contains(start, "kind: ImagesLock"):
		marks = append(marks, claim.NewMark(file.Path, claim.Generated, claim.Name, "its format"))
	case strings.Contains(file.Path, ".clusterserviceversion.") && file.HasAny("operators.operatorframework.io/builder"):
		marks = append(marks, claim.NewMark(file.Path, claim.Generated, claim.Name, "the annotation of operator-sdk"))
	case IsGenerated(file):
		marks = append(marks, claim.NewMark(file.Path, claim.Generated, claim.Tree, "its header"))
	}
	if mark, mayBeCopy := packagedChart(tree, file); mayBeCopy {
		marks = append(marks, mark)
	}
	if file.Role != naming.Manifest {
		return marks
	}
	if strings.Contains(start, "generated") {
		if command := known.Generator(HeaderText(file)); command != "" {
			evidence := claim.Evidence{Strength: claim.Tree, Reason: reason.GeneratedInstall.With(command)}
			marks = append(marks, claim.Mark{Path: file.Path, Role: claim.Copied, Evidence: evidence, Command: command})
		}
	}
	// People also render a chart once and go on by hand, so this is weak.
	for line := range file.LinesWith("# Source: ") {
		if match := renderedFrom.FindStringSubmatch(line.Text); match != nil {
			mark := claim.NewMark(file.Path, claim.Generated, claim.Name, "the comments of helm template")
			mark.Chart = match[1]
			return append(marks, mark)
		}
	}
	return marks
}

// IsChartIndex tells the index of a chart repository.
func IsChartIndex(file *source.File) bool {
	return strings.HasPrefix(path.Base(file.Path), "index.") && indexEntries.MatchString(startOf(file)) && file.HasAny("urls")
}

// isEncrypted tells a file of sops or of Ansible Vault.
func isEncrypted(file *source.File) bool {
	isVault := strings.HasPrefix(startOf(file), "$ANSIBLE_VAULT;")
	return isVault || file.HasAny("ENC[AES256_GCM,") && sopsChecksum.MatchString(file.Text)
}
