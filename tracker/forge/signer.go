package forge

import "context"

// Signer is a Repo whose forge signs the commits that it is asked to make.
type Signer interface {
	// Author is whom the forge attributes them to.
	Author(ctx context.Context) (name, email string, err error)
	// SignCommit makes the commit, on no branch, and returns its ID. It fails
	// with ErrRefused where the forge does not make it or does not sign it.
	SignCommit(ctx context.Context, c Commit) (id string, err error)
}

// Commit is a commit to make, as changes to the tree of its parent.
type Commit struct {
	Message            string
	Parent, ParentTree string
	Changes            []Change
}

// Change is one entry of a Commit's tree that differs from the parent's.
type Change struct {
	Path    string // from the repository's root
	Mode    string // as git writes it, such as 100644
	ID      string // of the blob, or of a submodule's commit; empty deletes the entry
	Content []byte
}
