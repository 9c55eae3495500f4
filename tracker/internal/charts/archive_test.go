package charts

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/bumper/bumper/registry/registrytest"
)

type content = map[string]string

func pack(c content) []byte {
	named := content{"Chart.yaml": "name: app\n"}
	maps.Copy(named, c)
	return registrytest.Archive(named)
}

func open(t *testing.T, c content) *Chart {
	t.Helper()
	chart, err := Open(pack(c))
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

// zeros packs entries that hold nothing else.
func zeros(t *testing.T, headers ...tar.Header) []byte {
	t.Helper()
	var archive bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&archive, gzip.BestSpeed)
	entries := tar.NewWriter(packer)
	for _, header := range headers {
		if err := entries.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
		_, _ = entries.Write(make([]byte, header.Size))
	}
	entries.Close()
	packer.Close()
	return archive.Bytes()
}

func TestArchivesThatAreRefused(t *testing.T) {
	var large []tar.Header
	for i := range 9 {
		large = append(large, tar.Header{Name: fmt.Sprint("app/", i), Size: maxFile})
	}
	half := string(zeros(t, large[:5]...))
	aliases := "name: app\ndependencies:\n" + strings.Repeat("- {name: sub, alias: again}\n", maxCharts)
	for name, c := range map[string]struct {
		archive []byte
		want    string
	}{
		"a page":          {[]byte("<html>Sign in</html>"), "no .tgz"},
		"cut short":       {pack(nil)[:200], "EOF"},
		"no chart":        {pack(content{"Chart.yaml": ""}), "no Chart.yaml"},
		"a way out":       {zeros(t, tar.Header{Name: "app/../../x"}), "no plain file"},
		"a link":          {zeros(t, tar.Header{Name: "app/x", Typeflag: tar.TypeSymlink, Linkname: "y"}), "no plain file"},
		"a large file":    {zeros(t, tar.Header{Name: "app/x", Size: maxFile + 1}), "8 MiB"},
		"many of them":    {zeros(t, large...), "64 MiB"},
		"in subcharts":    {pack(content{"charts/a.tgz": half, "charts/b.tgz": half}), "64 MiB"},
		"many aliases":    {pack(content{"Chart.yaml": aliases, "charts/sub/Chart.yaml": "name: sub"}), "300 subcharts"},
		"deep conditions": {pack(content{"templates/a.yaml": strings.Repeat("{{if 1}}", maxActions+1)}), "50000 template actions"},
		"broken defaults": {pack(content{"values.yaml": "a: ["}), "values.yaml"},
		"endless":         {pack(content{"values.yaml": "a: &a [*a]"}), "too deep"},
	} {
		if _, err := Open(c.archive); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestDefaultsAreJoinedAsHelmDoes(t *testing.T) {
	chart := open(t, content{
		"Chart.yaml":       "\ufeffname: app\r\nappVersion: 1.10\r\ndependencies: [{name: redis, alias: cache}]\r\n",
		"values.yaml":      "cache: {size: 2}\ntls: yes\nport: 1\nport: 2\nbase: &base {a: 1, b: 1}\nmore: {<<: *base, b: 2}\n",
		"charts/redis.tgz": string(pack(content{"Chart.yaml": "name: redis", "values.yaml": "{size: 1, mode: single}"})),
	})
	const want = `{"base":{"a":1,"b":1},"cache":{"mode":"single","size":2},"more":{"a":1,"b":2},"port":2,"tls":true}`
	if got := spell(chart.defaults); got != want || chart.Metadata.AppVersion != "1.10" {
		t.Errorf("got %s at %s", got, chart.Metadata.AppVersion)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("a: {b: 1}", "{{ with .Values.a }}{{ include \"x\" (dict \"v\" .b) }}{{ end }}", `{"properties": {"a": {"type": "array"}}}`, "a: {b: [2]}")
	f.Add("image: {tag: 1}", "kind: Secret\nmetadata: {name: x}\ndata: {a: Yg==}", `{"$ref": "#"}`, "image: {tag: 2}")
	f.Fuzz(func(t *testing.T, defaults, template, schema, ours string) {
		old := open(t, content{"values.yaml": "{a: {b: 1, c: 2}, image: {tag: 1}}"})
		chart, err := Open(pack(content{"values.yaml": defaults, "templates/a.yaml": template, "crds/a.yaml": template, schemaFile: schema}))
		values, faulty := decodeValues([]byte(ours), nil, nil)
		if err != nil || faulty != nil {
			return
		}
		var c Comparison
		c.Add(chart, chart, installationOf(values), &Rendering{From: []byte(template), To: []byte(template)})
		if found := c.Result(); len(found.Defaults)+len(found.CRDs)+len(found.Cautions) > 0 || found.Diff != "" {
			t.Errorf("a chart differs from itself: %+v", found)
		}
		c.Add(old, chart, installationOf(values), &Rendering{From: []byte(defaults), To: []byte(template)})
	})
}
