// Package scaffold writes a repository's first configuration and its scheduled
// workflow.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
)

//go:embed templates
var templates embed.FS

// Repository is what is known of the repository to set up.
type Repository struct {
	Plan   *tracker.Plan // of a scan
	Name   string        // OWNER/NAME, or empty when it has no origin
	Folder string        // bumper's root, from the repository's top; "." at the top
	Gitea  bool
	GitLab bool
	Action Action
	Config string // the text of .bumper.yaml, or empty for a start that sets nothing
}

// Outcome is what became of one file.
type Outcome struct {
	Path    string `json:"path"`    // from the repository's top
	Written bool   `json:"written"` // false when it was there already
}

// Write creates the files that the repository at top lacks. It changes none.
func (r Repository) Write(top string) ([]Outcome, error) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	type file struct{ template, path string }
	files, p := []file{{"config", path.Join(r.Folder, config.FileName)}}, r.readPipeline(root.FS())
	if r.GitLab {
		files = append(files, file{"job", p.Job}, file{"pipeline", pipelineFile})
	} else {
		files = append(files, file{"workflow", r.workflowPath(root.FS())})
	}
	var outcomes []Outcome
	for _, file := range files {
		text, err := r.render(file.template, p)
		if err == nil {
			err = create(root, file.path, text)
		}
		if err != nil && !errors.Is(err, errPresent) {
			return outcomes, fmt.Errorf("write %s: %w", file.path, err)
		}
		outcomes = append(outcomes, Outcome{file.path, err == nil})
	}
	return outcomes, nil
}

// NextSteps says what is left for a person to do in the repository at top.
func (r Repository) NextSteps(top string) (string, error) {
	if r.GitLab {
		return r.render("next-gitlab", r.readPipeline(os.DirFS(top)))
	}
	return r.render("next", pipeline{})
}

var errPresent = errors.New("the file is there already")

func create(root *os.Root, name, text string) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return errPresent
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, root.Remove(name)) // or the next run would keep half a file
	}
	return nil
}

func (r Repository) workflowPath(top fs.FS) string {
	exists := func(name string) bool {
		_, err := fs.Lstat(top, name)
		return err == nil
	}
	dir := ".github/workflows"
	if r.Gitea {
		// Gitea reads only the first of these that exists, so a new one would
		// switch off the workflows of the next.
		known := []string{".forgejo/workflows", ".gitea/workflows", dir}
		dir = ".gitea/workflows"
		if i := slices.IndexFunc(known, exists); i >= 0 {
			dir = known[i]
		}
	}
	name := path.Join(dir, r.workflowName())
	if exists(name + ".yml") {
		return name + ".yml"
	}
	return name + ".yaml"
}

var notInName = regexp.MustCompile(`[^\pL\pN]+`)

// workflowName lets each folder of a repository have a workflow of its own.
func (r Repository) workflowName() string {
	return strings.TrimSuffix(notInName.ReplaceAllString("bumper-"+r.Folder, "-"), "-")
}

// view is what the templates see.
type view struct {
	Repository
	Workflow string
	Pipeline pipeline
	Minute   uint32
	// The names of components that a setting is about.
	Example, FollowsKubernetes, Stranded string
}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9._/-]*$`)

func (r Repository) render(name string, p pipeline) (string, error) {
	if name == "config" && r.Config != "" {
		return r.Config, nil
	}
	// Not on the hour, when forges delay schedules, and not all repositories at once.
	v := view{Repository: r, Workflow: r.workflowName(), Pipeline: p, Minute: 1 + crc32.ChecksumIEEE([]byte(r.Name))%59, Example: "etcd"}
	for _, c := range slices.Backward(r.Plan.Components) {
		if !plainName.MatchString(c.Name) || c.Status == model.Skipped {
			continue
		}
		v.Example = c.Name
		if c.Rule.FollowsKubernetes {
			v.FollowsKubernetes = c.Name
		}
		if slices.ContainsFunc(c.Upstreams, func(image string) bool { return len(r.Plan.Config.Homes(image)) > 0 }) {
			v.Stranded = c.Name
		}
	}
	t, err := template.New(name+".tmpl").Delims("<<", ">>").ParseFS(templates, "templates/"+name+".tmpl")
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = t.Execute(&text, v)
	return text.String(), err
}
