// Package scan runs the steps from files to pins: extract, find each file's role, settle.
package scan

import (
	"context"
	"slices"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/address"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/settle"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// Options adjust a scan.
type Options struct {
	Patterns []manifests.Pattern
	// Follow, History and Tags are as in settle.Facts.
	Follow  []string
	History func(history.Query) history.Log
	Tags    func([]manifests.Address) map[manifests.Address]manifests.Listing
	// Early is called, concurrently, with likely pins as they are met. Other files may yet change them.
	Early func(*claim.Claim)
}

// Result is what a tree pins.
type Result struct {
	settle.Verdict
	// Library has the files that were parsed and kept.
	Library *scope.Library
	Entries []zeitgeist.Entry
	Uses    []claim.Use
	Copies  []claim.Copy
	// Generated has the header of each generated file, by its path.
	Generated map[string]string
	// Matched has the indexes of the patterns that matched.
	Matched []int
	// Failures are files that could not be read, and Unparsed those that were read only line by line.
	Failures, Unparsed []source.Failure
	// Context has, by file, the files that its pins are read from.
	Context   map[string][]string
	Refreshes []role.Refresh

	roles *role.Map
	// permitted has the files with a pin that is proposed. They are source, whatever spoke against that.
	permitted map[string]bool
}

// Find returns the pins of a tree.
func Find(ctx context.Context, tree *source.Tree, options Options) (Result, error) {
	return find(ctx, tree, options, extractors())
}

func find(ctx context.Context, tree *source.Tree, options Options, all []extract.Extractor) (Result, error) {
	files, result, err := extractAll(ctx, tree, options, all)
	if err != nil {
		return Result{}, err
	}
	project := role.ReadProject(tree)
	if options.History != nil {
		project.Commits = sync.OnceValue(func() []*history.Commit { return options.History(history.Query{ListsCommits: true}).Commits })
	}
	roles := role.NewMap(tree, files, project)
	facts := settle.Facts{Files: files, Tree: tree, Roles: roles, Project: project, Follow: options.Follow, History: options.History, Tags: options.Tags}
	result.Verdict = settle.Decide(facts)
	result.Refreshes = roles.Refreshes
	result.settleRoles(tree, roles)
	return result, nil
}

// Read returns the claims as each file alone has them, which a part of a tree is enough for.
func Read(ctx context.Context, tree *source.Tree, options Options) (claims []*claim.Claim, _ error) {
	files, _, err := extractAll(ctx, tree, options, extractors())
	for _, found := range files {
		claims = append(claims, settle.Undisputed(found)...)
	}
	return claims, err
}

// readFile is what one file adds to a scan.
type readFile struct {
	claim.Findings
	generatedHeader string
	// unparsed says why the file was only read line by line.
	unparsed error
}

// pointsIntoFile is true of findings that keep the file, which later steps may edit.
func (r readFile) pointsIntoFile() bool {
	return len(r.Claims)+len(r.Bases)+len(r.Built)+len(r.Uses)+len(r.Copies)+len(r.Entries) > 0
}

func extractAll(ctx context.Context, tree *source.Tree, options Options, all []extract.Extractor) ([]claim.Findings, Result, error) {
	result := Result{Library: scope.NewLibrary(ctx, tree), Context: map[string][]string{}, Generated: map[string]string{}}
	run := extract.NewRun(tree, result.Library, all, options.Patterns)
	// Documentation holds no pins, but its links may name their upstreams.
	opens := func(file string) bool { return run.Opens(file) || naming.RoleOf(file) == naming.Prose }
	withoutSchemas := func(file string) (*source.File, error) { return result.Library.File(file, source.WithoutSchemas) }
	read, failures, err := source.CollectWith(ctx, tree, withoutSchemas, opens, func(file *source.File) ([]readFile, error) {
		if !file.IsCut {
			return extractOne(tree, run, file, options.Early)
		}
		read, err := extractOne(tree, run, file, nil)
		if !slices.ContainsFunc(read, readFile.pointsIntoFile) && !run.HasPatternFor(file.Path) {
			return read, err
		}
		if file, err = tree.Read(file.Path); file == nil {
			return nil, err
		}
		return extractOne(tree, run, file, options.Early)
	})
	result.Failures = slices.DeleteFunc(failures, func(failure source.Failure) bool { return !run.Opens(failure.Path) })
	files := make([]claim.Findings, len(read))
	for i, file := range read {
		files[i] = file.Findings
		result.add(file)
	}
	return files, result, err
}

func extractOne(tree *source.Tree, run *extract.Run, file *source.File, early func(*claim.Claim)) ([]readFile, error) {
	addresses := address.In(file)
	read := readFile{Findings: claim.Findings{Path: file.Path, Addresses: addresses}}
	if !run.Opens(file.Path) {
		return []readFile{read}, nil
	}
	marks := role.OfContent(tree, file)
	if len(marks) > 0 && role.IsGenerated(file) {
		read.generatedHeader = role.HeaderText(file)
	}
	document := run.Document(file)
	switch {
	case document == nil && len(marks)+len(addresses) == 0:
		return nil, nil
	case document == nil:
		read.Marks = marks
		return []readFile{read}, nil
	case document.Err != nil && document.Language == naming.YAML:
		return nil, document.Err
	case naming.IsMaintained(file.Path) && !tree.IsOnTheSide(file.Path):
		read.unparsed = document.Err
	}
	read.Findings = run.Extract(document)
	read.Marks, read.Addresses = append(read.Marks, marks...), append(read.Addresses, addresses...)
	if early != nil {
		for _, c := range settle.Likely(read.Findings, tree) {
			early(c)
		}
	}
	return []readFile{read}, nil
}

func (r *Result) add(file readFile) {
	path := file.Path
	r.Entries, r.Matched = append(r.Entries, file.Entries...), append(r.Matched, file.Matched...)
	r.Uses, r.Copies = append(r.Uses, file.Uses...), append(r.Copies, file.Copies...)
	r.Failures = append(r.Failures, file.Failures...)
	if file.unparsed != nil {
		r.Unparsed = append(r.Unparsed, source.Failure{Path: path, Err: file.unparsed})
	}
	if file.generatedHeader != "" {
		r.Generated[path] = file.generatedHeader
	}
	homes := map[string]bool{}
	for i := range file.Claims {
		if home := file.Claims[i].File.Path; !homes[home] {
			homes[home], r.Context[home] = true, append(append(r.Context[home], path), file.Context...)
		}
	}
}
