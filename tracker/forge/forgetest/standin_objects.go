package forgetest

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"
)

// treeEntry has a SHA or Content. With neither, it deletes its path.
type treeEntry struct {
	Path, Mode   string
	SHA, Content *string
}

func (s *StandIn) store(r *repository, kind, content string) (id string, err error) {
	id, err = pipeGit(r.dir, nil, content, "hash-object", "-w", "-t", kind, "--stdin")
	return strings.TrimSpace(id), err
}

func (s *StandIn) createBlob(c *call) (int, any) {
	content, err := base64.StdEncoding.DecodeString(c.fields.Content)
	if err != nil {
		return invalid("content is not in base64")
	}
	id, _ := s.store(c.repo, "blob", string(content)) // any bytes are a blob
	return http.StatusCreated, object{"sha": id}
}

func (s *StandIn) createTree(c *call) (int, any) {
	var entries []treeEntry
	if json.Unmarshal(c.fields.Tree, &entries) != nil {
		return invalid("tree is not a list")
	}
	var changes strings.Builder
	for _, e := range entries {
		switch {
		case e.Content != nil:
			id, _ := s.store(c.repo, "blob", *e.Content)
			e.SHA = &id
		case e.SHA == nil:
			e.Mode, e.SHA = "0", new(strings.Repeat("0", len(c.fields.BaseTree)))
		}
		fmt.Fprintf(&changes, "%s %s\t%s\x00", e.Mode, *e.SHA, e.Path)
	}
	index := []string{"GIT_INDEX_FILE=" + filepath.Join(s.root, uniqueName("index"))}
	var id string
	for _, args := range [][]string{{"read-tree", c.fields.BaseTree}, {"update-index", "-z", "--index-info"}, {"write-tree"}} {
		var err error
		if id, err = pipeGit(c.repo.dir, index, changes.String(), args...); err != nil {
			return invalid(err.Error())
		}
	}
	return http.StatusCreated, object{"sha": strings.TrimSpace(id)}
}

// createCommit signs for an App that names nobody, with a signature that is never the
// same and that nothing can verify. It drops the message's last newline, as GitHub's replies do.
func (s *StandIn) createCommit(c *call) (int, any) {
	var tree string
	if json.Unmarshal(c.fields.Tree, &tree) != nil || len(c.fields.Parents) != 1 {
		return invalid("tree or parents is invalid")
	}
	now := time.Now().Unix()
	raw := fmt.Sprintf("tree %s\nparent %s\nauthor %s <%d+%[3]s@users.noreply.127.0.0.1> %[5]d +0000\ncommitter GitHub <noreply@github.com> %[5]d +0000\n",
		tree, c.fields.Parents[0], c.user, userID, now)
	verification := object{"verified": false, "reason": "unsigned"}
	if c.user == appUser && c.fields.Author == nil && c.fields.Committer == nil {
		raw += "gpgsig -----BEGIN PGP SIGNATURE-----\n \n " + rand.Text() + "\n -----END PGP SIGNATURE-----\n"
		verification = object{"verified": true, "reason": "valid"}
	}
	id, err := s.store(c.repo, "commit", raw+"\n"+strings.TrimSuffix(c.fields.Message, "\n"))
	if err != nil {
		return invalid(err.Error())
	}
	return http.StatusCreated, object{"sha": id, "verification": verification}
}
