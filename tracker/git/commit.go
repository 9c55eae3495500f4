package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// File is the new content of one file.
type File struct {
	Path    string
	Content []byte
	Removed bool
}

// Person is an author or a committer.
type Person struct{ Name, Email string }

// Draft is a commit to make.
type Draft struct {
	Parent  string // a commit's ID
	Files   []File
	Message string
	// Author defaults to git's own identity, and without one to bumper's.
	Author  Person
	SignOff bool
	// PostEdit, if set, runs in a temporary work tree that has Files written,
	// in the place of the Repo's directory. What it changes joins the commit.
	PostEdit func(dir string) error
}

var errNoChange = errors.New("nothing to commit")

var endsInTrailers = regexp.MustCompile(`\n(\n[A-Za-z][\w-]*: .+)+$`)

// Commit makes a sealed commit and returns its ID. Files keep their modes. It
// signs when git's commit.gpgSign says so.
func (w *Workspace) Commit(ctx context.Context, d Draft) (string, error) {
	tree, parentTree, err := w.writeTree(ctx, d.Parent, d.Files)
	if err == nil && d.PostEdit != nil {
		tree, err = w.postEdit(ctx, d.Parent, tree, d.PostEdit)
	}
	if err != nil {
		return "", err
	}
	if tree == parentTree {
		return "", errNoChange
	}
	author := w.identity("author", Person{"bumper", "bumper@noreply.invalid"})
	author = Person{cmp.Or(d.Author.Name, author.Name), cmp.Or(d.Author.Email, author.Email)}
	committer := w.identity("committer", author)
	git := w.git.withEnv("GIT_AUTHOR_NAME="+author.Name, "GIT_AUTHOR_EMAIL="+author.Email,
		"GIT_COMMITTER_NAME="+committer.Name, "GIT_COMMITTER_EMAIL="+committer.Email)
	return w.commitTree(ctx, git, tree, d.Parent, seal(d.message(author), tree, d.Parent))
}

// message returns the commit message, ready for one more trailer.
func (d Draft) message(author Person) string {
	message := strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(d.Message, "\r\n", "\n"), "\uFFFD"))
	if !endsInTrailers.MatchString(message) {
		message += "\n"
	}
	message += "\n"
	if signOff := fmt.Sprintf("Signed-off-by: %s <%s>\n", author.Name, author.Email); d.SignOff && !strings.Contains(message, signOff) {
		message += signOff
	}
	return message
}

// identity looks where git does, but never makes up an address from the host's name.
func (w *Workspace) identity(role string, fallback Person) Person {
	variable := "GIT_" + strings.ToUpper(role)
	return Person{
		Name: cmp.Or(w.git.getenv(variable+"_NAME"), w.git.setting(role+".name"), w.git.setting("user.name"), fallback.Name),
		Email: cmp.Or(w.git.getenv(variable+"_EMAIL"), w.git.setting(role+".email"), w.git.setting("user.email"),
			w.git.getenv("EMAIL"), fallback.Email),
	}
}

// writeTree stores the parent's tree with files replaced. fast-import does that
// in one process, at a cost that does not grow with the tree.
func (w *Workspace) writeTree(ctx context.Context, parent string, files []File) (tree, parentTree string, err error) {
	if !isObjectID(parent) {
		return "", "", fmt.Errorf("%w %q", ErrUnknownRevision, parent)
	}
	existing, err := w.list(ctx, parent)
	if err != nil {
		return "", "", err
	}
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "commit refs/draft\ncommitter - <> 0 +0000\ndata 0\nfrom %s\nls \"\"\n", parent)
	for _, f := range files {
		name, mode := w.repo.prefix+f.Path, modeFile
		if e := existing[name]; e != nil {
			mode = e.mode
		}
		if !fs.ValidPath(name) || mode != modeFile && mode != modeExecutable {
			return "", "", fmt.Errorf("commit %q: not a regular file of the repository", f.Path)
		}
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(name)
		if f.Removed {
			fmt.Fprintf(&stream, "D \"%s\"\n", quoted)
		} else {
			fmt.Fprintf(&stream, "M %s inline \"%s\"\ndata %d\n%s\n", mode, quoted, len(f.Content), f.Content)
		}
	}
	stream.WriteString("ls \"\"\n\ndone\n")

	w.mu.Lock()
	defer w.mu.Unlock()
	git := w.git.withConfig(setting{"fastimport.unpackLimit", "0"}, setting{"core.ignoreCase", "false"})
	out, err := git.pipe(ctx, &stream, "fast-import", "--quiet", "--force", "--done")
	if err != nil {
		return "", "", err
	}
	if _, err := fmt.Sscanf(string(out), "040000 tree %s\n040000 tree %s", &parentTree, &tree); err != nil {
		return "", "", fmt.Errorf("git fast-import: unexpected output %q", out)
	}
	return tree, parentTree, nil
}
