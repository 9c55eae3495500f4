package history

import "context"

// Commits returns those of the default depth, newest first. It reads no file's content.
func (r Reader) Commits(ctx context.Context) ([]*Commit, error) {
	log, err := r.Read(ctx, Query{ListsCommits: true})
	return log.Commits, err
}
