package forge_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge/forgetest"
)

// description is the part of OpenAPI 3.0 that GitHub's description uses.
type description struct {
	Paths      map[string]map[string]operation
	Components struct {
		Schemas    map[string]*schema
		Parameters map[string]parameter
		Responses  map[string]message
	}
}

type operation struct {
	Parameters  []parameter
	RequestBody message
	Responses   map[string]message
}

type parameter struct {
	Ref    string `json:"$ref"`
	Name   string
	Schema *schema
}

type message struct {
	Ref     string `json:"$ref"`
	Content map[string]struct{ Schema *schema }
}

type schema struct {
	Ref                 string `json:"$ref"`
	Type                string
	Nullable            bool
	Enum                []any
	Required            []string
	Properties          map[string]*schema
	Items               *schema
	OneOf, AnyOf, AllOf []*schema
}

// TestOpenAPI plays every scene on the stand-in, and holds each exchange against
// GitHub's description. A reply may leave fields out, but make none up.
func TestOpenAPI(t *testing.T) {
	file := os.Getenv("BUMPER_TEST_GITHUB_OPENAPI")
	if file == "" {
		t.Skip("no description of GitHub's API: set BUMPER_TEST_GITHUB_OPENAPI to generated/api.github.com.json of @octokit/openapi")
	}
	t.Parallel()
	var d description
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &d)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, wrong := range []string{`{"head":"a"}`, `{"head":"a","base":1}`, `{"head":"a","base":"b","lables":[]}`} {
		if len(d.checkBody(d.Paths["/repos/{owner}/{repo}/pulls"]["post"].RequestBody, []byte(wrong), true)) == 0 {
			t.Errorf("the check lets %s pass", wrong)
		}
	}
	scenes := maps.Clone(contract)
	maps.Copy(scenes, onlyGitHub)
	for name, play := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := forgetest.GitHub(t)
			f.StandIn.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				request, _ := io.ReadAll(r.Body)
				r.Body = io.NopCloser(bytes.NewReader(request))
				recorded := httptest.NewRecorder()
				next.ServeHTTP(recorded, r)
				if strings.HasPrefix(r.URL.Path, "/api/v3/") {
					for _, fault := range d.checkExchange(r, request, recorded) {
						t.Errorf("%s %s: %s", r.Method, r.URL, fault)
					}
				}
				maps.Copy(w.Header(), recorded.Header())
				w.WriteHeader(recorded.Code)
				_, _ = recorded.Body.WriteTo(w)
			})
			play(newScene(t, f))
		})
	}
}

func (d *description) checkExchange(r *http.Request, request []byte, reply *httptest.ResponseRecorder) (faults []string) {
	op, exists := d.Paths[strings.TrimPrefix(r.Pattern, r.Method+" /api/v3")][strings.ToLower(r.Method)]
	if !exists {
		return []string{"no such operation"}
	}
	parameters := map[string]*schema{}
	for _, p := range op.Parameters {
		if p.Ref != "" {
			p = d.Components.Parameters[path.Base(p.Ref)]
		}
		parameters[p.Name] = p.Schema
	}
	for name, values := range r.URL.Query() {
		if name == "after" && strings.HasSuffix(r.Pattern, "/issues") {
			continue // GitHub's own links have it, though its description does not
		}
		var value any = values[0]
		if number, err := strconv.ParseFloat(values[0], 64); err == nil {
			value = number
		}
		faults = append(faults, d.check(name, parameters[name], value, true)...)
	}
	if len(request) > 0 {
		faults = append(faults, d.checkBody(op.RequestBody, request, true)...)
	}
	response, described := op.Responses[strconv.Itoa(reply.Code)]
	if response.Ref != "" {
		response = d.Components.Responses[path.Base(response.Ref)]
	}
	switch {
	case described && response.Content != nil:
		return append(faults, d.checkBody(response, reply.Body.Bytes(), false)...)
	case described, reply.Code == http.StatusUnauthorized, reply.Code == http.StatusNotFound, reply.Code == http.StatusForbidden:
		return faults // any call can end in these, and few say so
	}
	return append(faults, fmt.Sprint("no such status: ", reply.Code))
}

func (d *description) checkBody(m message, body []byte, whole bool) []string {
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return []string{err.Error()}
	}
	return d.check("body", m.Content["application/json"].Schema, value, whole)
}

// check lists the ways in which value breaks s. With whole, that includes what it lacks.
func (d *description) check(at string, s *schema, value any, whole bool) (faults []string) {
	switch {
	case s == nil:
		return []string{at + " is not described"}
	case s.Ref != "":
		return d.check(at, d.Components.Schemas[path.Base(s.Ref)], value, whole)
	case value == nil && s.Nullable:
		return nil
	case s.Type == "" || s.Type == "object" && s.Properties == nil:
		for _, choice := range slices.Concat(s.OneOf, s.AnyOf, s.AllOf) {
			if faults = d.check(at, choice, value, whole); len(faults) == 0 {
				break
			}
		}
		return faults
	case s.Type != typeOf(value), s.Enum != nil && !slices.Contains(s.Enum, value):
		return []string{fmt.Sprintf("%s is %v, not %s %v", at, value, s.Type, s.Enum)}
	}
	items, _ := value.([]any)
	for _, item := range items {
		faults = append(faults, d.check(at+"[]", s.Items, item, whole)...)
	}
	fields, _ := value.(map[string]any)
	for name, field := range fields {
		faults = append(faults, d.check(at+"."+name, s.Properties[name], field, whole)...)
	}
	for _, name := range s.Required {
		if _, present := fields[name]; whole && !present {
			faults = append(faults, at+" lacks "+name)
		}
	}
	return faults
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case float64:
		return "integer" // neither side sends fractions
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}
