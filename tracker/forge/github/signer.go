package github

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"unicode/utf8"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// maxInline is how much text goes into the request for a tree, which GitHub gives up
// after ten seconds. Each further file costs a request.
const maxInline = 1 << 20

// appRepo is a repository as an App has it: a forge.Signer.
type appRepo struct{ *repo }

func (r appRepo) Author(ctx context.Context) (name, email string, err error) {
	bot, err := r.host.bot.Try(ctx, "", func() (*github.User, error) {
		login, err := r.host.login(ctx, r.client)
		if err != nil {
			return nil, err
		}
		bot, _, err := r.client.Users.Get(ctx, login)
		return bot, err
	})
	email = fmt.Sprintf("%d+%s@users.noreply.%s", bot.GetID(), bot.GetLogin(), r.host.web.Hostname())
	return bot.GetLogin(), email, api.Doing(err, "look up the App's user")
}

// SignCommit names neither author nor committer, or GitHub would not sign.
func (r appRepo) SignCommit(ctx context.Context, c forge.Commit) (string, error) {
	ctx = api.Repeatable(ctx) // a second copy of an object is on no branch either
	entries, err := r.treeEntries(ctx, c.Changes)
	if err != nil {
		return "", err
	}
	tree, _, err := r.client.Git.CreateTree(ctx, r.owner, r.name, c.ParentTree, entries)
	if err != nil {
		return "", api.Doing(err, "make a tree")
	}
	made, _, err := r.client.Git.CreateCommit(ctx, r.owner, r.name, &github.Commit{Message: &c.Message, Tree: tree, Parents: []*github.Commit{{SHA: &c.Parent}}})
	if err == nil && !made.GetVerification().GetVerified() {
		err = fmt.Errorf("%w: GitHub calls it %q; on GitHub Enterprise Server an administrator has to switch on web commit signing",
			forge.ErrRefused, api.Printable(made.GetVerification().GetReason()))
	}
	return made.GetSHA(), api.Doing(err, "make a commit")
}

func (r appRepo) treeEntries(ctx context.Context, changes []forge.Change) ([]*github.TreeEntry, error) {
	var entries []*github.TreeEntry
	room := maxInline
	for _, change := range changes {
		entry := &github.TreeEntry{Path: &change.Path, Mode: &change.Mode, Type: new("blob")}
		isText := len(change.Content) > 0 && utf8.Valid(change.Content) && !bytes.Contains(change.Content, []byte{0})
		switch {
		case change.ID == "": // go-github sends the null that deletes it
		case change.Mode == "160000":
			entry.Type, entry.SHA = new("commit"), &change.ID
		case isText && len(change.Content) <= room:
			entry.Content, room = new(string(change.Content)), room-len(change.Content)
		default:
			blob := &github.Blob{Content: new(base64.StdEncoding.EncodeToString(change.Content)), Encoding: new("base64")}
			if _, _, err := r.client.Git.CreateBlob(ctx, r.owner, r.name, blob); err != nil {
				return nil, api.Doing(err, "store %s", change.Path)
			}
			entry.SHA = &change.ID
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
