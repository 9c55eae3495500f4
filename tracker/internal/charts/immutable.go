package charts

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// immutableFields are, by kind, the fields whose update the API server refuses. After "="
// stands the value that it gives to one that is left out.
var immutableFields = map[string][]string{
	"Deployment":            {"spec.selector"},
	"DaemonSet":             {"spec.selector"},
	"ReplicaSet":            {"spec.selector"},
	"StatefulSet":           {"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy=OrderedReady"},
	"Job":                   {"spec.selector", "spec.template"},
	"Service":               {"spec.clusterIP"},
	"PersistentVolumeClaim": {"spec.accessModes", "spec.storageClassName", "spec.selector", "spec.volumeMode=Filesystem"},
	"RoleBinding":           {"roleRef.kind", "roleRef.name"},
	"ClusterRoleBinding":    {"roleRef.kind", "roleRef.name"},
	"Secret":                {"type=Opaque"},
	"StorageClass":          {"provisioner", "parameters", "reclaimPolicy=Delete", "volumeBindingMode=Immediate"},
	"PriorityClass":         {"value"},
	"IngressClass":          {"spec.controller"},
	"CSIDriver":             {"spec.attachRequired=true"},
}

// upgradeCautions names what the API server would refuse, and what would lose data.
func upgradeCautions(before, after objects, conceal concealer) (cautions []string) {
	for _, id := range idsOf(before, after) {
		was, is, name := before[id], after[id], conceal.text(id.String())
		annotations := at(was, "metadata", "annotations")
		switch {
		case was == nil, at(annotations, "helm.sh/hook") != nil: // a hook is made anew
		case is == nil && id.kind == "PersistentVolumeClaim" && at(annotations, "helm.sh/resource-policy") != "keep":
			cautions = append(cautions, fmt.Sprintf("`%s` is no longer rendered, so the upgrade deletes it and may delete its data.", name))
		case is == nil && id.kind == "StatefulSet" && at(was, "spec", "volumeClaimTemplates") != nil:
			cautions = append(cautions, fmt.Sprintf("`%s` is no longer rendered, and what replaces it does not get its volumes.", name))
		case is != nil:
			if fields := immutableChanges(id.kind, was, is); len(fields) > 0 {
				cautions = append(cautions, fmt.Sprintf("`%s` changes the immutable %s: the upgrade fails unless the object is deleted first.", name, someOf(fields)))
			}
			const size = "spec.resources.requests.storage"
			if a, b := spell(field(was, size)), spell(field(is, size)); id.kind == "PersistentVolumeClaim" && bytesOf(b) < bytesOf(a) {
				cautions = append(cautions, fmt.Sprintf("`%s` shrinks from %s to %s, which Kubernetes refuses.", name, conceal.text(a), conceal.text(b)))
			}
		}
	}
	return cautions
}

func field(object mapping, path string) any { return at(object, strings.Split(path, ".")...) }

func immutableChanges(kind string, before, after mapping) (changed []string) {
	fields := immutableFields[kind]
	if before["immutable"] == true && kind == "ConfigMap" {
		fields = []string{"data", "binaryData"}
	}
	for _, entry := range fields {
		path, usual, _ := strings.Cut(entry, "=")
		normal := func(object mapping) string {
			value := without(field(object, path), func(key []string, value any) bool {
				// The server fills these in for a claim's template.
				return isEmpty(value) || slices.Contains([]string{"apiVersion", "kind"}, dotted(key)) || dotted(key) == "spec.volumeMode" && value == "Filesystem"
			})
			if isEmpty(value) {
				return usual
			}
			return spell(value)
		}
		if normal(before) != normal(after) {
			changed = append(changed, path)
		}
	}
	return changed
}

var quantity = regexp.MustCompile(`^([\d.]+)([KkMGTPE]?)(i?)$`)

// bytesOf is not a number for what is no quantity, and so neither less nor more than any.
func bytesOf(size string) float64 {
	match := quantity.FindStringSubmatch(size)
	if match == nil {
		return math.NaN()
	}
	number, _ := strconv.ParseFloat(match[1], 64)
	base := 1000.0
	if match[3] != "" {
		base = 1024
	}
	return number * math.Pow(base, float64(strings.Index(" KMGTPE", strings.ToUpper(match[2]))))
}
