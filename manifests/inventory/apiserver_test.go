package inventory_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

// TestKubernetesTakesEachBump applies the scenarios of testdata/deploy to a real
// kube-apiserver, makes their moves, and applies them again.
func TestKubernetesTakesEachBump(t *testing.T) {
	cluster := newCluster(t)
	for _, s := range scenarios(t) {
		if filepath.Base(filepath.Dir(s.path)) != "deploy" {
			continue
		}
		t.Run(filepath.Base(s.path), func(t *testing.T) {
			c, tree := cluster.inNewNamespace(t), s.tree(asIs)
			c.applyAll(tree, nil)
			before := c.selections(tree)
			for command := range strings.Lines(string(s.archive.Comment)) {
				if args := strings.Fields(command); args[0] == "move" {
					c.applyAll(tree, makeMove(t, tree, args[1:]))
				}
			}
			if diff := cmp.Diff(before, c.selections(tree)); diff != "" {
				t.Errorf("what the selectors match (-before +after):\n%s", diff)
			}
		})
	}
}

func makeMove(t *testing.T, tree fstest.MapFS, args []string) (notes []string) {
	inv := scan(t, tree)
	change := trace(t, inv, moveOf(inv, args[:1], args[1], args[2]))[0]
	files, err := inv.Rewrite(change)
	if err != nil || len(files) == 0 {
		t.Fatalf("%q changed %d files: %v", args, len(files), err)
	}
	for _, file := range files {
		tree[file.Path].Data = file.New
	}
	return change.Notes
}

type cluster struct {
	t                     *testing.T
	client                *http.Client
	url, token, namespace string
}

func newCluster(t *testing.T) cluster {
	c := cluster{t: t, url: os.Getenv("BUMPER_TEST_KUBERNETES_URL"), token: os.Getenv("BUMPER_TEST_KUBERNETES_TOKEN")}
	if c.url == "" {
		t.Skip("BUMPER_TEST_KUBERNETES_URL is not set; .ci/run starts a kube-apiserver")
	}
	pem, err := os.ReadFile(os.Getenv("BUMPER_TEST_KUBERNETES_CA"))
	c.check(err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)
	c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	return c
}

func (c cluster) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c cluster) call(method, path string, body []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, bytes.NewReader(body))
	c.check(err)
	req.Header.Set("Authorization", "Bearer "+c.token)
	if req.Header.Set("Content-Type", "application/json"); method == http.MethodPatch {
		req.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	resp, err := c.client.Do(req)
	c.check(err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s", method, path, answer)
	}
	return answer, err
}

func (c cluster) inNewNamespace(t *testing.T) cluster {
	c.t = t
	answer, err := c.call(http.MethodPost, "/api/v1/namespaces", []byte(`{"metadata": {"generateName": "sample-"}}`))
	c.check(err)
	var created resource
	c.check(json.Unmarshal(answer, &created))
	c.namespace = created.Metadata.Name
	return c
}

type metadata struct {
	Name   string            `json:"name"`
	Labels map[string]string `json:"labels"`
}

type resource struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   metadata
	Spec       struct {
		Selector    yaml.Node `json:"-"`
		PodSelector yaml.Node `json:"-" yaml:"podSelector"`
		Template    struct{ Metadata metadata }
	}
	text []byte
}

// resources are in the same order before and after a move, though their names may change.
func (c cluster) resources(tree fstest.MapFS) (all []resource) {
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		for text := range bytes.SplitSeq(tree[name].Data, []byte("---\n")) {
			r := resource{text: text}
			c.check(yaml.Unmarshal(text, &r))
			all = append(all, r)
		}
	}
	return all
}

func (c cluster) pathOf(r resource) string {
	group := "/apis/"
	if r.APIVersion == "v1" {
		group = "/api/"
	}
	plural := strings.Replace(strings.ToLower(r.Kind)+"s", "cys", "cies", 1)
	return fmt.Sprintf("%s%s/namespaces/%s/%s/%s", group, r.APIVersion, c.namespace, plural, r.Metadata.Name)
}

// applyAll deletes an object first only where a note says so, and there the note must be true.
func (c cluster) applyAll(tree fstest.MapFS, notes []string) {
	for _, r := range c.resources(tree) {
		apply := func() error {
			_, err := c.call(http.MethodPatch, c.pathOf(r)+"?fieldManager=test&fieldValidation=Strict", r.text)
			return err
		}
		err := apply()
		if strings.Contains(strings.Join(notes, "\n"), r.Kind+" "+r.Metadata.Name+" is immutable") {
			if err == nil {
				c.t.Errorf("%s %s could change in place", r.Kind, r.Metadata.Name)
			}
			_, err = c.call(http.MethodDelete, c.pathOf(r)+"?propagationPolicy=Background", nil)
			err = errors.Join(err, apply())
		}
		c.check(err)
	}
}

// selections asks the server which pods each selector matches. With no controller to
// make pods, a ConfigMap carries the labels of each template.
func (c cluster) selections(tree fstest.MapFS) map[int][]string {
	c = c.inNewNamespace(c.t)
	all, configMaps := c.resources(tree), "/api/v1/namespaces/"+c.namespace+"/configmaps"
	for i, r := range all {
		if labels := r.Spec.Template.Metadata.Labels; labels != nil {
			body, _ := json.Marshal(map[string]metadata{"metadata": {fmt.Sprint("pods-", i), labels}})
			_, err := c.call(http.MethodPost, configMaps, body)
			c.check(err)
		}
	}
	matched := map[int][]string{}
	for i, r := range all {
		if query := c.queryOf(r); query != "" {
			answer, err := c.call(http.MethodGet, configMaps+"?labelSelector="+url.QueryEscape(query), nil)
			var list struct{ Items []resource }
			c.check(errors.Join(err, json.Unmarshal(answer, &list)))
			for _, item := range list.Items {
				matched[i] = append(matched[i], item.Metadata.Name)
			}
		}
	}
	if len(matched) == 0 {
		c.t.Fatal("no selector matches anything")
	}
	return matched
}

func (c cluster) queryOf(r resource) string {
	var selector struct {
		Labels      map[string]string `yaml:"matchLabels"`
		Expressions []struct {
			Key, Operator string
			Values        []string
		} `yaml:"matchExpressions"`
	}
	if r.Kind == "Service" {
		c.check(r.Spec.Selector.Decode(&selector.Labels))
	} else {
		c.check(errors.Join(r.Spec.Selector.Decode(&selector), r.Spec.PodSelector.Decode(&selector)))
	}
	var terms []string
	for key, value := range selector.Labels {
		terms = append(terms, key+"="+value)
	}
	for _, e := range selector.Expressions {
		terms = append(terms, fmt.Sprintf("%s %s (%s)", e.Key, strings.ToLower(e.Operator), strings.Join(e.Values, ",")))
	}
	return strings.Join(terms, ",")
}
