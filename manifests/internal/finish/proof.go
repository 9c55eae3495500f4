package finish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// maxStreamed bounds the files that are downloaded to find which one a sum is of.
const maxStreamed = 16

var (
	assetURL = regexp.MustCompile(`github\.com/[^/]+/[^/]+/releases/download/.+/([^/]+)$`)
	sumList  = regexp.MustCompile(`(?i)(sums?|shasum\w*)(\.txt|\.sha\d+)?$|\.sha(256|512)(sum)?$`)
	notAFile = regexp.MustCompile(`(?i)\.(sig|asc|pem|cert|crt|sbom|spdx|bundle|intoto\.jsonl|sigstore\.json)$`)
	hexWord  = regexp.MustCompile(`\b[0-9a-fA-F]{64,128}\b`)
	// Spellings of architectures, to fill in where a URL leaves that open and its host lists no files.
	architectures = []string{"amd64", "arm64", "x86_64", "aarch64", "arm", "ppc64le", "s390x", "riscv64"}
)

// proof derives sums, and reads each list of them once.
type proof struct {
	*Job
	lists map[string]string
}

// renewal is a sum for the new version, and where it came from.
type renewal struct{ value, source string }

// Checksums replaces each sum that it can match with a file of the old release, and each commit
// that is the old tag's. It returns the lines of those that may or may not be the component's.
func (j *Job) Checksums(ctx context.Context) (unsure []companion.Finding, err error) {
	sums := j.sums()
	renewals := map[string]renewal{} // by old value
	if j.Upstream != nil && len(sums) > 0 {
		p := proof{j, map[string]string{}}
		if err := cmp.Or(p.renewCommits(ctx, sums, renewals), p.renewDigests(ctx, sums, renewals), p.renewSums(ctx, sums, renewals)); err != nil {
			return nil, err
		}
	}
	for _, s := range j.renewRows(sums, renewals) {
		switch {
		case !s.isOurs && s.row == 0:
			unsure = append(unsure, companion.Finding{File: s.file, Offset: s.line().Start, Reason: reason.Checksum})
		case !s.isOurs:
		case j.Upstream == nil:
			j.leave(s.file.Path, s.line().Number, "Renew this checksum for %s: this run downloads nothing.", j.To)
		default:
			j.leave(s.file.Path, s.line().Number, "Renew this checksum for %s: %s.", j.To, cmp.Or(renewals[s.value].source, "it matches no file of "+j.from()+" that could be found"))
		}
	}
	return unsure, nil
}

func (p *proof) renewCommits(ctx context.Context, sums []*sum, renewals map[string]renewal) error {
	pin := p.Pins[0]
	repository, prefix := pin.Upstream, pin.TagPrefix
	if uses := p.uses(); pin.Kind != manifests.Release && len(uses) > 0 {
		repository, prefix = uses[0].Repository, uses[0].TagPrefix
	} else if pin.Kind != manifests.Release {
		return nil
	}
	if repository == "" || !slices.ContainsFunc(sums, func(s *sum) bool { return len(s.value) == commitLength }) {
		return nil
	}
	old, err := p.Upstream.Commit(ctx, repository, prefix, p.from())
	if err == nil && old != "" {
		var commit string
		if commit, err = p.Upstream.Commit(ctx, repository, prefix, p.To); err == nil {
			renewals[old] = renewal{commit, reason.CommitOf.With(prefix + p.To).String()}
		}
	}
	return unlessAbsent(err)
}

// renewDigests is for an image's digest that stands apart from its name.
func (p *proof) renewDigests(ctx context.Context, sums []*sum, renewals map[string]renewal) error {
	for _, pin := range p.Pins {
		if pin.Kind != manifests.Image {
			continue
		}
		old, err := p.Upstream.Digest(ctx, pin.Upstream, pin.Tag)
		if old = strings.TrimPrefix(old, "sha256:"); err == nil && slices.ContainsFunc(sums, func(s *sum) bool { return s.value == old }) {
			var digest string
			if digest, err = p.Upstream.Digest(ctx, pin.Upstream, p.To); err == nil {
				renewals[old] = renewal{strings.TrimPrefix(digest, "sha256:"), "the digest of " + pin.Upstream + ":" + p.To}
			}
		}
		if unlessAbsent(err) != nil {
			return err
		}
	}
	return nil
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// renewSums tries what the releases publish first, and downloads only for sums that are then left.
func (p *proof) renewSums(ctx context.Context, sums []*sum, renewals map[string]renewal) error {
	open := slices.DeleteFunc(slices.Clone(sums), func(s *sum) bool { return len(s.value) <= commitLength || renewals[s.value].value != "" })
	if len(open) == 0 {
		return nil
	}
	pairs, err := p.pairs(ctx, open)
	if err != nil {
		return err
	}
	for _, streams := range []bool{false, true} {
		for i, files := range pairs {
			isWorthIt := slices.ContainsFunc(open, func(s *sum) bool { return s.isOurs || len(pairs) <= 2 && len(open) == len(sums) })
			if len(open) == 0 || streams && (i == maxStreamed || !isWorthIt) {
				break
			}
			values, _, err := p.sumsOf(ctx, files.old, streams)
			for _, value := range values {
				if err == nil && slices.ContainsFunc(open, func(s *sum) bool { return s.value == value }) {
					renewals[value], err = p.renew(ctx, files.changed, len(value))
					open = slices.DeleteFunc(open, func(s *sum) bool { return s.value == value })
				}
			}
			if unlessAbsent(err) != nil {
				return err
			}
		}
	}
	return nil
}

// renew returns no value, and the cause as its source, for a file that is not there.
func (p *proof) renew(ctx context.Context, file download, length int) (renewal, error) {
	for _, streams := range []bool{false, true} {
		values, source, err := p.sumsOf(ctx, file, streams)
		if i := slices.IndexFunc(values, func(value string) bool { return len(value) == length }); i >= 0 {
			return renewal{values[i], fmt.Sprintf("the SHA-%d of %s, %s", length*4, file.name(), source)}, nil
		}
		if unlessAbsent(err) != nil {
			return renewal{}, err
		}
	}
	return renewal{source: file.url + " cannot be downloaded"}, nil
}

func (p *proof) sumsOf(ctx context.Context, file download, streams bool) (values []string, source string, err error) {
	if streams {
		values, err = p.Upstream.Sums(ctx, file.url)
		return values, "computed from the download", err
	}
	if value, isStated := strings.CutPrefix(file.digest, "sha256:"); isStated {
		return []string{value}, "as the release states it", nil
	}
	for _, list := range file.lists {
		if _, isRead := p.lists[list]; !isRead {
			content, err := p.Upstream.Read(ctx, list)
			if p.lists[list] = string(content); unlessAbsent(err) != nil {
				return nil, "", err
			}
		}
		for line := range strings.Lines(p.lists[list]) {
			names := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n*()/", r) })
			if value := hexWord.FindString(line); value != "" && (slices.Contains(names, file.name()) || len(names) == 1 && strings.HasPrefix(list, file.url+".")) {
				values, source = append(values, strings.ToLower(value)), "from "+path.Base(list)
			}
		}
	}
	return values, source, nil
}
