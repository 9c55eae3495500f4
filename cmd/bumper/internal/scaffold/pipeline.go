package scaffold

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// pipelineFile is where GitLab starts. The job has a file of its own, which this one includes.
const pipelineFile = ".gitlab-ci.yml"

// pipeline is what a project's own pipeline means for the job.
type pipeline struct {
	Job string // the path of the job's file
	// Stage is one that the pipeline has: a job in any other makes all of it invalid.
	Stage    string
	Included bool
}

func (r Repository) readPipeline(top fs.FS) pipeline {
	p := pipeline{Job: path.Join(".gitlab", r.workflowName()+".yml"), Stage: "test"}
	content, err := fs.ReadFile(top, pipelineFile)
	if err != nil {
		return p
	}
	p.Included = strings.Contains(string(content), p.Job)
	// A header with the pipeline's inputs may come first, as a document of its own.
	for documents := yaml.NewDecoder(strings.NewReader(string(content))); ; {
		var document struct{ Stages []string }
		if documents.Decode(&document) != nil {
			return p
		}
		// A pipeline with jobs in .pre and .post alone does not run.
		stages := slices.DeleteFunc(document.Stages, func(stage string) bool { return stage == ".pre" || stage == ".post" })
		if len(stages) > 0 && !slices.Contains(stages, p.Stage) {
			p.Stage = stages[0]
		}
	}
}

// Variable is Folder as the value of a CI/CD variable, in which GitLab expands "$".
func (v view) Variable() string { return strings.ReplaceAll(v.Folder, "$", "$$") }
