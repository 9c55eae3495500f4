// Package script reads what shell commands pull, build, clone and install.
package script

import (
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/command"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
)

var (
	git, helm = []string{"git"}, []string{"helm"}
	// colonFlags take a value that has a colon and is no image.
	colonFlags = []string{"-v", "--volume", "-p", "--publish", "-u", "--user", "--add-host", "-e", "--env", "--link", "--network", "--net", "--pid", "--ipc",
		"--security-opt", "--label", "-l", "--mount", "--device", "--tmpfs", "--volumes-from", "--name", "--platform", "--entrypoint", "-w", "--workdir"}
)

// Extractor reads the commands of scripts, Makefiles and Dockerfiles, and of the scripts inside YAML.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		runsContainers := file.IsScript() && file.HasAny("docker ", "podman ", "buildx ") && strings.Contains(file.Text, ":")
		return runsContainers || file.Language != naming.Go && file.HasAny("git clone", "helm ")
	}
	return extract.Extractor{Name: "script", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	cloned := "" // the repository that a later checkout is about
	for _, node := range f.Nodes {
		if !node.IsCommand {
			continue
		}
		words := command.Command(node.Children)
		addPulled(f, words.After(command.ContainerTools, "run", "pull", "create"))
		addHelm(f, words)
		for _, word := range words.After(git, "clone", "remote", "fetch").Operands("-b", "--branch", "--depth") {
			if remote, ok := claim.ParseRemote(f.Text(word)); ok {
				cloned = remote.String()
			}
		}
		addRevisions(f, words, cloned)
	}
}

func addRevisions(f *extract.File, words command.Command, repository string) {
	revisions := words.After(git, "checkout", "fetch", "reset").Operands()
	if branch := words.After(git, "clone").Flag("-b", "--branch"); branch != nil {
		revisions = command.Command{branch}
	}
	if release := words.After([]string{"gh"}, "download"); release.Flag("-R", "--repo") != nil {
		repository, revisions = "github.com/"+f.Text(release.Flag("-R", "--repo")), release[:1]
	}
	for i := 0; repository != "" && i < len(revisions); i++ {
		f.AddGitTags(repository, revisions[i])
	}
}

// addPulled reads the image among the arguments of docker run and the like.
func addPulled(f *extract.File, args command.Command) {
	for i, word := range args.Operands(colonFlags...) {
		found := false
		for _, value := range f.Values(word) {
			c, ok := claim.Reference(value)
			// A later operand may be the container's own argument, such as host:8080.
			hasVersion := c.HasNumberedTag() && (i == 0 || claim.HasDottedNumber(c.Tag))
			if ok && !c.Unresolved.IsSet() && hasVersion {
				found = true
				f.Add(c, word.Offset)
			}
		}
		if found {
			f.Reads(word)
			return
		}
	}
}

func addHelm(f *extract.File, words command.Command) {
	if added := words.After(helm, "add").Operands(); len(added) >= 2 {
		alias := claim.ChartRepository{Name: f.Text(added[0]), URL: f.Text(added[1]), IsAlias: true}
		f.Found().ChartRepositories = append(f.Found().ChartRepositories, alias)
	}
	args := words.After(helm, "install", "upgrade", "template", "pull", "fetch", "show")
	version, operands := args.Flag("--version"), args.Operands(command.HelmFlags...)
	if version == nil || len(operands) == 0 {
		return
	}
	// The chart follows the release's name, if there is one.
	chart := f.Text(operands[min(1, len(operands)-1)])
	if first := f.Text(operands[0]); strings.Contains(first, "/") {
		chart = first
	}
	f.AddChart(version, f.Text(args.Flag("--repo")), chart)
}
