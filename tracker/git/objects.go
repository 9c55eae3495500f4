package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
)

var errNoObject = errors.New("git has no object")

// objectReader reads any number of objects through one git process.
type objectReader struct {
	mu     sync.Mutex
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

func newObjectReader(ctx context.Context, git runner) (*objectReader, error) {
	cmd := git.command(ctx, "cat-file", "--batch")
	stdin, err := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := cmp.Or(err, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return &objectReader{cmd: cmd, stdin: stdin, stdout: bufio.NewReaderSize(stdout, 64<<10)}, nil
}

func (o *objectReader) read(id string) ([]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, err := io.WriteString(o.stdin, id+"\n"); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	header, err := o.stdout.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	var name, kind string
	var size int
	if _, err := fmt.Sscan(header, &name, &kind, &size); err != nil || strings.HasSuffix(header, " missing\n") {
		return nil, fmt.Errorf("%w %s", errNoObject, id)
	}
	content := make([]byte, size+1) // a newline follows
	if _, err := io.ReadFull(o.stdout, content); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return content[:size:size], nil
}

func (o *objectReader) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.cmd.ProcessState != nil {
		return nil
	}
	_ = o.stdin.Close() // Wait reports what went wrong
	return o.cmd.Wait()
}

// Commit is one commit.
type Commit struct {
	ID string
	// Parents are as recorded; a shallow clone may not have them.
	Parents []string
	Message string
	// Sealed is set when Workspace.Commit made the commit, and nobody has
	// amended or rebased it since. A branch whose tip is sealed holds nobody
	// else's work. The seal guards against accidents; it is no signature.
	Sealed bool

	tree      string
	author    string
	committed int64 // in Unix time
}

func readCommits(ctx context.Context, git runner, ids []string) ([]Commit, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	objects, err := newObjectReader(ctx, git)
	if err != nil {
		return nil, err
	}
	defer func() { _ = objects.close() }()
	commits := make([]Commit, len(ids))
	for i, id := range ids {
		if !isObjectID(id) {
			return nil, fmt.Errorf("%w %q", ErrUnknownRevision, id)
		}
		raw, err := objects.read(id)
		if err != nil {
			return nil, err
		}
		commits[i] = parseCommit(id, string(raw))
	}
	return commits, nil
}

func parseCommit(id, raw string) Commit {
	headers, message, _ := strings.Cut(raw, "\n\n")
	c := Commit{ID: id, Message: message}
	for header := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(header, " "); key {
		case "tree":
			c.tree = value
		case "parent":
			c.Parents = append(c.Parents, value)
		case "author":
			c.author, _, _ = strings.Cut(value, " <")
		case "committer":
			_, date, _ := strings.Cut(value, "> ")
			_, _ = fmt.Sscan(date, &c.committed) // 0 only makes a search longer
		}
	}
	c.Sealed = len(c.Parents) == 1 && isSealed(message, c.tree, c.Parents[0])
	return c
}
