package registrytest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"go.yaml.in/yaml/v3"
)

// Archive packs the files of a chart as helm package does.
func Archive(files map[string]string) []byte {
	var archive bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&archive, gzip.NoCompression) // so that no version of Go changes the digest
	entries := tar.NewWriter(packer)
	// Nothing fails in memory.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = entries.WriteHeader(&tar.Header{Name: "chart/" + name, Mode: 0o644, Size: int64(len(files[name]))})
		_, _ = entries.Write([]byte(files[name]))
	}
	_, _ = entries.Close(), packer.Close()
	return archive.Bytes()
}

// buildChart stores the documents of a chart in a registry, and returns the digest of its manifest.
func (r *repository) buildChart(tag Tag) string {
	const content = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	archive := Archive(tag.Files)
	r.objects[hash(archive).String()] = object{content, archive}
	return r.store(types.OCIManifestSchema1, v1.Manifest{
		SchemaVersion: 2, Config: r.store("application/vnd.cncf.helm.config.v1+json", struct{}{}),
		Layers:      []v1.Descriptor{{MediaType: content, Digest: hash(archive), Size: int64(len(archive))}},
		Annotations: map[string]string{"org.opencontainers.image.created": tag.created().Format(time.RFC3339)},
	}).Digest.String()
}

// serveArchive answers for REPOSITORY/NAME/NAME-VERSION.tgz.
func (r *Registry) serveArchive(w http.ResponseWriter, file string) {
	if chart := r.charts[path.Dir(file)]; chart != nil {
		version := strings.TrimPrefix(path.Base(file), path.Base(path.Dir(file))+"-")
		if tag := chart.tags[strings.TrimSuffix(version, ".tgz")]; tag.Files != nil && !tag.Missing {
			_, _ = w.Write(Archive(tag.Files))
			return
		}
	}
	refuse(w, http.StatusNotFound, "BLOB_UNKNOWN")
}

func (r *Registry) serveChartIndex(w http.ResponseWriter, folder string) {
	entries := map[string][]map[string]any{}
	for served, chart := range r.charts {
		if path.Dir(served) != folder {
			continue
		}
		for _, name := range chart.sorted {
			tag := chart.tags[name]
			entry := map[string]any{"digest": hash([]byte(served + name)).Hex}
			if tag.Files != nil {
				_ = yaml.Unmarshal([]byte(tag.Files["Chart.yaml"]), &entry) // a test may want a broken one
				entry["digest"], entry["urls"] = hash(Archive(tag.Files)).Hex, []string{fmt.Sprintf("%s/%[1]s-%s.tgz", path.Base(served), name)}
			}
			entry["version"], entry["created"] = name, tag.created()
			if source := tag.Labels["org.opencontainers.image.source"]; source != "" {
				entry["sources"] = []string{source}
			}
			entries[path.Base(served)] = append(entries[path.Base(served)], entry)
		}
	}
	if len(entries) == 0 {
		refuse(w, http.StatusNotFound, "NAME_UNKNOWN")
		return
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	_ = encoder.Encode(map[string]any{"apiVersion": "v1", "entries": entries})
}
