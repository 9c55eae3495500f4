package formats

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	containerTools = []string{"docker", "podman", "nerdctl", "buildah", "crane", "skopeo", "ctr", "crictl", "container", "engine", "runtime"}
	// colonFlags take a value that has a colon and is no image.
	colonFlags = []string{"-v", "--volume", "-p", "--publish", "-u", "--user", "--add-host", "-e", "--env", "--link", "--network", "--net", "--pid", "--ipc",
		"--security-opt", "--label", "-l", "--mount", "--device", "--tmpfs", "--volumes-from", "--name", "--platform", "--entrypoint", "-w", "--workdir"}
)

// command is the words of one shell command.
type command []*outline.Node

// after returns the words that follow a program and then one of its subcommands, or nil.
func (c command) after(programs []string, subcommands ...string) command {
	for i, word := range c {
		if i > 0 && slices.Contains(subcommands, word.Value) &&
			slices.ContainsFunc(c[:i], func(w *outline.Node) bool { return containsAny(strings.ToLower(w.Value), programs...) }) {
			return c[i+1:]
		}
	}
	return nil
}

// flag returns the value of the first of the flags that is given, as --flag VALUE or --flag=VALUE.
func (c command) flag(flags ...string) *outline.Node {
	for i, word := range c {
		name, _, isJoined := strings.Cut(word.Value, "=")
		switch {
		case !slices.Contains(flags, name):
		case isJoined:
			return &outline.Node{Value: word.Value, Offset: word.Offset, Parent: word.Parent, Expr: values.TrimPrefix(word.Expr, name+"=")}
		case i+1 < len(c):
			return c[i+1]
		}
	}
	return nil
}

// operands leaves out the flags, and the values of those that are named.
func (c command) operands(valued ...string) (operands command) {
	for i, word := range c {
		if !strings.HasPrefix(word.Value, "-") && (i == 0 || !slices.Contains(valued, c[i-1].Value)) {
			operands = append(operands, word)
		}
	}
	return operands
}

// findCommands reads what scripts pull, clone and install.
func findCommands(f *fileScan) {
	var cloned []string // gitURL's match of the URL that a later checkout is about
	git := []string{"git"}
	for _, node := range f.nodes {
		if !node.IsCommand {
			continue
		}
		c := command(node.Children)
		f.addPulled(c.after(containerTools, "run", "pull", "create"))
		f.noteBuilt(c)
		f.addHelmCommand(c)
		for _, word := range c.after(git, "clone", "remote", "fetch").operands("-b", "--branch", "--depth") {
			if match := gitURL.FindStringSubmatch(f.text(word)); match != nil {
				cloned = match
			}
		}
		revisions := c.after(git, "checkout", "fetch", "reset").operands()
		if branch := c.after(git, "clone").flag("-b", "--branch"); branch != nil {
			revisions = command{branch}
		}
		repository := cloned
		if release := c.after([]string{"gh"}, "download"); release.flag("-R", "--repo") != nil {
			repository, revisions = []string{"", "github.com", f.text(release.flag("-R", "--repo"))}, release[:1]
		}
		for i := 0; repository != nil && i < len(revisions); i++ {
			for _, tag := range f.values(revisions[i]) {
				f.addTagOf(repository[1]+"/"+repository[2], tag)
			}
		}
	}
}

// addPulled reads the image among the arguments of docker run and the like.
func (f *fileScan) addPulled(args command) {
	for i, word := range args.operands(colonFlags...) {
		found := false
		for _, value := range f.values(word) {
			pin, ok := referencePin(value)
			if ok && !pin.Unresolved.IsSet() && isUsableTag(pin.Tag) && (i == 0 || hasDottedNumber(pin.Tag)) {
				found = true
				f.add(pin, word.Offset)
			}
		}
		if found {
			f.claim(word)
			return
		}
	}
}

// noteBuilt keeps the images that the project makes from being taken for pins.
func (f *fileScan) noteBuilt(c command) {
	targets := c.after(containerTools, "push").operands()
	if tag := c.after(containerTools, "build", "bud").flag("-t", "--tag"); tag != nil {
		targets = command{tag}
	} else if both := c.after(containerTools, "tag").operands(); len(both) == 2 {
		targets = both[1:]
	}
	for _, target := range targets {
		f.claim(target)
		if pin, ok := referencePin(f.value(target)); ok && !naming.IsOnTheSide(f.file.Path) {
			f.built = append(f.built, pin.Upstream)
		}
	}
}

func (f *fileScan) addHelmCommand(c command) {
	helm := []string{"helm"}
	if added := c.after(helm, "add").operands(); len(added) >= 2 {
		f.repositories = append(f.repositories, helmRepository{name: f.text(added[0]), url: f.text(added[1]), isAlias: true})
	}
	args := c.after(helm, "install", "upgrade", "template", "pull", "fetch", "show")
	version, repository := args.flag("--version"), args.flag("--repo")
	operands := args.operands("--version", "--repo", "-n", "--namespace", "-f", "--values", "--set", "--set-string", "--timeout", "--kubeconfig", "--kube-context", "-d", "--destination", "--untardir", "--output-dir")
	if version == nil || len(operands) == 0 {
		return
	}
	// The chart follows the release's name, if there is one.
	chart := f.text(operands[min(1, len(operands)-1)])
	if first := f.text(operands[0]); strings.Contains(first, "/") {
		chart = first
	}
	f.addChart(version, f.text(repository), chart)
}
