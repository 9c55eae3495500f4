package gitlab_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/forgetest"
)

// TestTheStandInMakesUpNoField holds its replies against the types of GitLab's own client.
func TestTheStandInMakesUpNoField(t *testing.T) {
	f := forgetest.GitLab(t)
	person := f.NewRepo(map[string]string{"a": "1"})
	person.Commit("b", "Bump", map[string]string{"a": "2"})
	person.RequireChecks()
	person.Fork(forgetest.Bot)
	person.OpenIssue("Dashboard", "")
	if err := f.Host().Repo(person.Name).Comment(t.Context(), person.OpenPull(forge.NewPullRequest{Title: "Bump", Head: "b"}), "Hello."); err != nil {
		t.Fatal(err)
	}
	if got := undeclared(map[string]any{"iid": 1, "author": map[string]any{"login": ""}}, reflect.TypeFor[gitlab.MergeRequest]()); !slices.Equal(got, []string{"login"}) {
		t.Errorf("of GitHub's name for a user, the check finds %q", got)
	}
	for path, declared := range map[string]reflect.Type{
		"user":                              reflect.TypeFor[gitlab.User](),
		"users/bot/projects":                reflect.TypeFor[[]gitlab.Project](),
		"projects/1":                        reflect.TypeFor[gitlab.Project](),
		"projects/1/members/all":            reflect.TypeFor[[]gitlab.ProjectMember](),
		"projects/1/repository/branches/b":  reflect.TypeFor[gitlab.Branch](),
		"projects/1/merge_requests":         reflect.TypeFor[[]gitlab.BasicMergeRequest](),
		"projects/1/merge_requests/1":       reflect.TypeFor[gitlab.MergeRequest](),
		"projects/1/merge_requests/1/notes": reflect.TypeFor[[]gitlab.Note](),
		"projects/1/issues":                 reflect.TypeFor[[]gitlab.Issue](),
	} {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, f.URL+"/api/v4/"+path, nil)
		req.Header.Set("Private-Token", f.Token)
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		var reply any
		err = json.NewDecoder(resp.Body).Decode(&reply)
		resp.Body.Close()
		if extra := undeclared(reply, declared); err != nil || len(extra) > 0 || reflect.ValueOf(reply).Len() == 0 {
			t.Errorf("%s: made up %q in %v, %v", path, extra, reply, err)
		}
	}
}

func undeclared(value any, declared reflect.Type) (extra []string) {
	if declared.Kind() == reflect.Pointer {
		declared = declared.Elem()
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			extra = append(extra, undeclared(item, declared.Elem())...)
		}
	case map[string]any:
		fields := reflect.VisibleFields(declared)
		for name, inner := range value {
			if i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return strings.Split(f.Tag.Get("json"), ",")[0] == name }); i < 0 {
				extra = append(extra, name)
			} else {
				extra = append(extra, undeclared(inner, fields[i].Type)...)
			}
		}
	}
	return extra
}
