package charts

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bumper/bumper/manifests/chartvalues"
	"github.com/bumper/bumper/tracker/model"
)

func installationOf(values mapping) chartvalues.Installation {
	use := chartvalues.Installation{File: "f", Values: values}
	visit(values, nil, func(key []string, _ any) {
		if _, found := lookUp(values, key...); found && len(key) > 0 && len(mappingOf(at(values, key...))) == 0 {
			use.Settings = append(use.Settings, chartvalues.Setting{Key: key, File: "f", Line: 1})
		}
	})
	return use
}

func compare(t *testing.T, from, to content, ours string, rendering *Rendering) model.ChartComparison {
	t.Helper()
	values, err := decodeValues([]byte(ours), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	var c Comparison
	c.Add(open(t, from), open(t, to), installationOf(values), rendering)
	return c.Result()
}

// chartOf takes the defaults, and then a template.
func chartOf(text string) content {
	defaults, template, _ := strings.Cut(text, " | ")
	return content{"values.yaml": defaults, "templates/a.yaml": template}
}

func wantLines(t *testing.T, name string, got []string, want ...string) {
	t.Helper()
	want = slices.DeleteFunc(want, func(line string) bool { return line == "" })
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func TestValuesThatWeSet(t *testing.T) {
	const gone = "` (f:1) is gone from the chart."
	const helper = `{{ define "pod" }}{{ .part.size }}{{ end }}{{ include "pod" (dict "part" .Values.web) }}`
	for name, c := range map[string]struct{ from, to, ours, want string }{
		"kept":              {"a: 1", "a: 2", "a: 3", ""},
		"never known":       {"a: 1", "b: 1", "typo: 3", ""},
		"gone":              {"{debug: true, b: 1}", "b: 1", "debug: false", "`debug" + gone},
		"another's name":    {"{debug: true}", "{metrics: true, tracing: true}", "debug: false", "`debug" + gone},
		"only a template's": {"{} | {{ .Values.debug }}", "{}", "debug: true", "`debug" + gone},
		"still read":        {"debug: true", "{} | {{ if (.Values).debug }}{{ end }}", "debug: false", ""},
		"read by index":     {"a-b: 1", `{} | {{ index .Values "a-b" }}`, "a-b: 2", ""},
		"read to refuse":    {"debug: true", `{} | {{ if .Values.debug }}{{ fail "removed" }}{{ end }}`, "debug: true", "`debug" + gone},
		"passed on":         {"config: {a: 1, b: 1}", "config: {b: 1} | {{ with .Values.config }}{{ toYaml . }}{{ end }}", "config: {a: 2}", ""},
		"left open":         {"resources: {limits: {cpu: 1}}", "resources: {}", "resources: {limits: {cpu: 2}}", ""},
		"read in a block":   {"web: {size: 1}", "{} | {{ with .Values.web }}{{ $w := . }}{{ $w.size }}{{ end }}", "web: {size: 2}", ""},
		"read in a helper":  {"web: {size: 1, debug: true}", "{} | " + helper, "web: {size: 2, debug: true}", "`web.debug" + gone},
		"read in a loop": {"ports: {} | {{ range $name, $port := .Values.ports }}{{ $port.redirectTo }}{{ end }}", "ports: {} | {{ range .Values.ports }}{{ .port }}{{ end }}",
			"ports: {web: {port: 1, redirectTo: {a: 1, b: 2}}}", "`ports.web.redirectTo" + gone},
		"same template line": {"persistence: {size: 1Gi} | storage: {{ .Values.persistence.size }}", "disk: {capacity: 1Gi, cache: 1Gi} | storage: {{ .Values.disk.capacity }}",
			"persistence: {size: 50Gi}", "`persistence.size" + gone + " It is likely `disk.capacity` now, which defaults to `1Gi`."},
		"same place":    {"threads: 1", "workers: 1", "threads: 8", "`threads" + gone + " It is likely `workers` now, which defaults to `1`."},
		"moved inside":  {"runAsUser: 1", "context: {runAsUser: 2}", "{runAsUser: 3, context: {runAsUser: 3}}", "`runAsUser" + gone + " It is likely `context.runAsUser` now, which is set too."},
		"a password":    {"password: changeme", "auth: {password: changeme}", "password: hunter2", "`password" + gone + " It is likely `auth.password` now, which defaults to `(hidden)`."},
		"another block": {"{web: {paths: [], a: 1}, db: {a: 1}}", "{web: {a: 1}, db: {paths: [], a: 1}}", "web: {paths: [x]}", "`web.paths" + gone},
		"a whole block": {"web: {a: 1, b: 1, c: 1, d: 1}", "server: {a: 1, b: 1, c: 1, d: 1}", "web: {a: 2, b: 2, c: 2, d: 2}",
			"`web` (f:1) is gone from the chart, and with it `web.a`, `web.b`, `web.c`, `web.d`. It is likely `server` now."},
		"another shape": {"env: {}", "env: []", "env: {A: 1, B: 2}", "`env` (f:1) is a mapping, and the chart now expects a list."},
		"deprecated":    {"a: 1", "# -- DEPRECATED: use b\na: 1", "a: 2", "`a` (f:1) is now deprecated."},
	} {
		wantLines(t, name, compare(t, chartOf(c.from), chartOf(c.to), c.ours, nil).Cautions, c.want)
	}
}

func TestChangedDefaults(t *testing.T) {
	from := chartOf(`{level: info, ours: 1, tag: v1.0.0, off: {enabled: false, port: 1}, on: {enabled: false, port: 1}, config: {}, password: a} | {{ toYaml .Values.config }}`)
	to := chartOf(`{level: warn, ours: 2, tag: v1.1.0, off: {enabled: false, port: 2}, on: {enabled: false, port: 2}, config: {x: 1}, password: b, option: 1} | {{ toYaml .Values.config }}`)
	from["Chart.yaml"], to["Chart.yaml"] = "{name: app, appVersion: 1.0.0}", "{name: app, appVersion: 1.1.0}"
	const want = "[{config.x unset 1} {level info warn} {on.port 1 2} {password (hidden) (hidden)}]"
	if got := fmt.Sprint(compare(t, from, to, "{ours: 3, on: {enabled: true}}", nil).Defaults); got != want {
		t.Errorf("got %s", got)
	}
}

func TestSchemas(t *testing.T) {
	for name, c := range map[string]struct{ schema, ours, want string }{
		"unknown":       {`{"additionalProperties": false, "properties": {"size": {}}}`, "threads: 8", "`threads` is not allowed"},
		"required":      {`{"required": ["size", "host"]}`, "{}", "`host` is required"},
		"removed":       {`{"required": ["size"]}`, "size: null", "`size` is required"},
		"in a list":     {`{"properties": {"a": {"items": {"type": "integer"}}}}`, "a: [1, hunter2]", "`a.1` must be of the type integer"},
		"pattern":       {`{"properties": {"a": {"$ref": "#/$defs/b"}}, "$defs": {"b": {"pattern": "^x"}}}`, "a: hunter2", "`a` must meet `pattern`"},
		"forms":         {`{"properties": {"a": {"anyOf": [{"type": "integer"}, {"type": "null"}]}}}`, "a: hunter2", "`a` must have one of the allowed forms"},
		"a placeholder": {`{"properties": {"a": {"anyOf": [{"type": "integer"}]}, "b": {"enum": [1]}}}`, `{a: "${A}", b: $(unknown)}`, ""},
	} {
		to := content{"values.yaml": "size: 1", schemaFile: c.schema}
		want := ""
		if c.want != "" {
			want = "The new chart's schema refuses the values of f: " + c.want + "."
		}
		found := compare(t, content{"values.yaml": "size: 1"}, to, c.ours, nil)
		if wantLines(t, name, found.Cautions, want); found.Refusal != "" {
			t.Errorf("%s is a gate without helm", name)
		}
		wantLines(t, name+", refused before too", compare(t, to, to, c.ours, nil).Cautions)
	}
}

func TestASubchartsSchemaHoldsWhileItIsEnabled(t *testing.T) {
	to := content{
		"Chart.yaml":              "{name: app, dependencies: [{name: db, condition: db.enabled}]}",
		"charts/db/Chart.yaml":    "name: db",
		"charts/db/" + schemaFile: `{"required": ["size"]}`,
	}
	wantLines(t, "on", compare(t, nil, to, "{}", nil).Cautions, "The new chart's schema refuses the values of f: `db.size` is required.")
	wantLines(t, "off", compare(t, nil, to, "db: {enabled: false}", nil).Cautions)
}

func TestASchemaLoadsNothingAndEnds(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a reference was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "never.json")
	if err := os.WriteFile(file, []byte("false"), 0o600); err != nil {
		t.Fatal(err)
	}
	found := compare(t, nil, content{schemaFile: fmt.Sprintf(`{"properties": {"a": {"$ref": %q}, "b": {"$ref": %q}, "c": false}}`, server.URL, "file://"+file)}, "{a: 1, b: 1, c: 1}", &Rendering{})
	if wantLines(t, "references", found.Cautions, "The new chart's schema refuses the values of f: `c` is not allowed."); len(found.Missing) != 1 || found.Refusal != "" {
		t.Errorf("got %+v", found)
	}

	for _, draft := range []string{"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"} {
		levels := `"60": {"type": "string"}`
		for i := range 60 {
			levels += fmt.Sprintf(`, "%d": {"anyOf": [{"$ref": "#/definitions/%d"}, {"$ref": "#/definitions/%[2]d"}]}`, i, i+1)
		}
		schema := fmt.Sprintf(`{"$schema": %q, "not": {"$ref": "#/definitions/0"}, "definitions": {%s}}`, draft, levels)
		if found := compare(t, nil, content{schemaFile: schema}, "{}", nil); len(found.Missing) != 1 {
			t.Errorf("%s: got %+v", draft, found)
		}
	}
}

func TestCRDs(t *testing.T) {
	crd := func(versions string) string {
		return "kind: CustomResourceDefinition\nmetadata:\n  name: books\nspec:\n  versions: [" + versions + "]\n"
	}
	plain := func(versions string) content { return content{"crds/a.yaml": crd(versions)} }
	templated := func(versions string) content {
		return content{"templates/a.yaml": "{{- if .Values.crds\n}}\n" + strings.Replace(crd(versions), "spec:", "  labels:\n    {{- include \"labels\" . }}\nspec:", 1) + "{{- end }}\n"}
	}
	const v1, apply = "{name: v1}", "Helm does not upgrade"
	for name, c := range map[string]struct {
		from, to        content
		change, caution string
	}{
		"the same":        {plain(v1), plain(v1), "", ""},
		"reworded":        {plain("{name: v1, description: a}"), plain("{name: v1, description: b}"), "", ""},
		"added":           {nil, plain(v1), "added", apply},
		"changed":         {plain(v1), plain("{name: v1, schema: {}}"), "changed", apply},
		"a new version":   {plain(v1), plain(v1 + ", {name: v2}"), "also serves v2", apply},
		"removed":         {plain(v1), nil, "removed", "stay in the cluster"},
		"a template":      {templated(v1), templated("{name: v1, schema: {}}"), "changed", ""},
		"not served":      {templated(v1), templated("{name: v1, served: false}, {name: v2}"), "no longer serves v1", "migrate"},
		"deleted":         {templated(v1), nil, "removed", "may delete them"},
		"now a template":  {plain(v1), templated(v1), "moved", "ownership labels"},
		"no more of that": {templated(v1), plain(v1), "moved", "may delete them"},
	} {
		found, change := compare(t, c.from, c.to, "{}", nil), ""
		for _, crd := range found.CRDs {
			change += crd.Change
		}
		if cautions := strings.Join(found.Cautions, " "); change != c.change || !strings.Contains(cautions, c.caution) || (cautions == "") != (c.caution == "") {
			t.Errorf("%s: got %q and %q", name, change, cautions)
		}
	}
	var c Comparison
	c.Add(open(t, nil), open(t, plain(v1)), chartvalues.Installation{AppliesCRDs: true}, nil)
	wantLines(t, "applied by the tool", c.Result().Cautions)
}

func TestImmutableFields(t *testing.T) {
	for _, c := range []struct{ kind, from, to, want string }{
		{"StatefulSet", "spec: {volumeClaimTemplates: [{metadata: {labels: {chart: a-1}}}]}", "spec: {volumeClaimTemplates: [{metadata: {labels: {chart: a-2}}}]}", "spec.volumeClaimTemplates"},
		{"StatefulSet", "spec: {volumeClaimTemplates: [{spec: {}}]}", "spec: {podManagementPolicy: OrderedReady, volumeClaimTemplates: [{kind: PersistentVolumeClaim, spec: {}}]}", ""},
		{"Job", "spec: {template: {a: 1}}", "spec: {template: {a: 2}}", "spec.template"},
		{"Service", "spec: {}", "spec: {clusterIP: None}", "spec.clusterIP"},
		{"Secret", "", "type: Opaque", ""},
		{"ConfigMap", "data: {a: b}", "data: {a: c}", ""},
		{"ConfigMap", "immutable: true\ndata: {a: b}", "data: {a: c}", "`data`"},
		{"PersistentVolumeClaim", "spec: {resources: {requests: {storage: 900Mi}}}", "spec: {resources: {requests: {storage: 1G}}}", ""},
		{"PersistentVolumeClaim", "spec: {resources: {requests: {storage: 1Gi}}}", "spec: {resources: {requests: {storage: 1G}}}", "shrinks"},
		{"PersistentVolumeClaim", "", "metadata: {name: b}", "deletes it"},
		{"Job", "metadata: {name: a, annotations: {helm.sh/hook: pre-upgrade}}", "spec: {template: {a: 2}}", ""},
	} {
		head := "kind: " + c.kind + "\nmetadata: {name: a}\n"
		got := strings.Join(compare(t, nil, nil, "{}", &Rendering{From: []byte(head + c.from), To: []byte(head + c.to)}).Cautions, " ")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s from %q to %q: got %q", c.kind, c.from, c.to, got)
		}
	}
}

func TestSecretsStayOutOfTheDiff(t *testing.T) {
	const secret = "hunter"
	for _, c := range []struct{ ours, data string }{
		{"auth: {password: hunter}", "a: x-hunter-x"},
		{"secrets: {smtp: hunter}", "a: hunter"},
		{"s3: {accessKey: hunter}", "a: hunter"},
		{"auth: {password: 'hunter\"2'}", `a: '{"p":"hunter\"2"}'`},
		{"tls: {key: \"first\\nhunter\"}", "a: \"  first\\n  hunter\""},
		{"env: [{name: DB_PASS, value: hunter}]", "a: hunter"},
		{"config: 'password = hunter'", "a: 'password = hunter'"},
		{"url: 'amqp://me:hunter@queue'", "a: 'amqp://me:hunter@queue'"},
		{"hook: https://chat.example/hunter1Xy2Zq3Lm4Np5", "a: https://chat.example/hunter1Xy2Zq3Lm4Np5"},
		{"mail: 'smtps://me@example.com:hunter@mail:465'", "a: 'smtps://me@example.com:hunter@mail:465'"},
		{"store: 'app:hunter@tcp(db)/app'", "a: 'app:hunter@tcp(db)/app'"},
		{"args: [--requirepass, hunter]", `a: '["--requirepass","hunter"]'`},
		{"cut: 'redis://:hunter/b@cache'", "a: hunter/b"},
		{"shouted: HUNTER", "a: hunter"},
		{"escaped: 'a&hunter'", `a: '"a\u0026hunter"'`},
		{"decoded: aHVudGVy", "a: hunter"},
		{"asKey: hunter", "hunter: a"},
		{"tokens: {hunter: a}", "hunter: a"},
		{"{}", "adminPassword: hunter"},
		{"{}", "a: \"-----BEGIN KEY-----\\nhunter\""},
	} {
		found := compare(t, nil, chartOf("{} | kind ConfigMap data a shown plain adminPassword"), c.ours, &Rendering{To: []byte("kind: ConfigMap\nmetadata: {name: a}\ndata:\n  shown: plain\n  " + c.data)})
		if strings.Contains(found.Diff, secret) || !strings.Contains(found.Diff, hidden) || !strings.Contains(found.Diff, "shown: plain") {
			t.Errorf("%s: got\n%s", c.ours, found.Diff)
		}
	}
}

func TestTheDiffShowsWhatIsPlainlySafe(t *testing.T) {
	const ours = "{image: {repository: r.example/ours/app}, size: 50Gi, port: 8443, pin: '4711', pull: Always, note: plain words}"
	const data = "{a: 'r.example/ours/app:7.3.0', b: 50Gi, c: 8443, d: 4711, e: Always, f: plain words, g: 1048576}"
	chart := chartOf("pull: Always | kind ConfigMap data a b c d e f g words plain")
	found := compare(t, chart, chart, ours, &Rendering{To: []byte("kind: ConfigMap\nmetadata: {name: a}\ndata: " + data)})
	wantLines(t, "diff", strings.Split(strings.TrimSpace(found.Diff), "\n"), "# ConfigMap a (new)", "+ data.a: r.example/ours/app:7.3.0", "+ data.b: 50Gi",
		"+ data.c: 8443", "+ data.d: (hidden)", "+ data.e: Always", "+ data.f: (hidden)", "+ data.g: 1048576")
}

func TestAFailureQuotesNoPieceOfOurValues(t *testing.T) {
	found := compare(t, nil, nil, "url: 'db://me:huntersmoon@host'", &Rendering{ToFailure: "cannot unmarshal `hunters...` or aHVudGVyc21vb24 into a map"})
	wantLines(t, "cautions", found.Cautions, "The new chart's templates fail on the values of f: cannot unmarshal `(hidden)...` or (hidden) into a map.")
}

func TestUnreadValuesMayUseWhatTheChartDrops(t *testing.T) {
	use := chartvalues.Installation{File: "f", Unread: []string{"the Secret a"}}
	for to, want := range map[string]string{
		"{size: 2, auth: {user: a}, more: 1}": "",
		"{size: 1}":                           "The chart drops `auth`: see that the values which could not be read do not rely on that.",
	} {
		var c Comparison
		c.Add(open(t, chartOf("{size: 1, auth: {user: a}}")), open(t, chartOf(to)), use, nil)
		wantLines(t, to, c.Result().Cautions, want)
	}
}

func TestNotes(t *testing.T) {
	for changes, want := range map[string]string{
		"- kind: fixed\n  description: |\n    Two\n    lines\n- Old\n": "[{2 fixed Two lines}]",
		"- fix: no quotes\n":    "[{2  fix: no quotes}]",
		"- not: yaml: at all\n": "[{2  not: yaml: at all}]",
		"Only a sentence":       "[{2  Only a sentence}]",
	} {
		if got := fmt.Sprint(Notes("2", changes, "- Old")); got != want {
			t.Errorf("%q: got %s", changes, got)
		}
	}
}

func TestEachOfVeryManyLostValuesIsNamedAndTheFirstGetTheirNewKey(t *testing.T) {
	var before, after strings.Builder
	const count = maxSuccessors + 50
	for i := range count {
		fmt.Fprintf(&before, "old%d: %d\n", i, 1000+i)
		fmt.Fprintf(&after, "old%dSize: %d\n", i, 1000+i)
	}
	cautions := strings.Join(compare(t, chartOf(before.String()), chartOf(after.String()), before.String(), nil).Cautions, "\n")
	if gone, renamed := strings.Count(cautions, "is gone"), strings.Count(cautions, "It is likely"); gone != count || renamed != maxSuccessors {
		t.Errorf("%d values are gone, and %d have a new key", gone, renamed)
	}
}
