package finish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// maxStreamed bounds the files that are downloaded to find which one a sum is of.
const maxStreamed = 32

var (
	hexWord = regexp.MustCompile(`\b[0-9a-fA-F]{64,128}\b`)
	// otherKinds names, by their length, the sums that are recognised and never written.
	otherKinds = map[int]string{md5Length: "MD5", commitLength: "SHA-1", 96: "SHA-384"}
)

// proof matches the sums of the tree with the old release, and works out the new release's.
type proof struct {
	*sumSearch
	sums []*candidate
	// renewals has an entry for each old value that is matched.
	renewals map[string]renewal
	// lists has the published lists of sums that were read, by URL.
	lists    map[string]string
	streamed int
	// known has the URLs of the old files whose SHA-256 was seen.
	known map[string]bool
	// hasSeenEveryDownload is set when a sum that matched nothing is of no file that the tree fetches.
	hasSeenEveryDownload bool
}

// renewal is a sum for the new version and where it came from, or no value and why.
type renewal struct{ value, source string }

func (p *proof) renewCommits(ctx context.Context) error {
	pin := p.Pins[0]
	repository, prefix := pin.Upstream, pin.TagPrefix
	if uses := p.uses(); pin.Kind != manifests.Release && len(uses) > 0 {
		repository, prefix = uses[0].Repository, uses[0].TagPrefix
	} else if pin.Kind != manifests.Release {
		return nil
	}
	if repository == "" || !slices.ContainsFunc(p.sums, func(c *candidate) bool { return len(c.value) == commitLength && c.tie != anothers }) {
		return nil
	}
	return p.renewResolved(p.from(), reason.CommitOf.With(prefix+p.To).String(), func(tag string) (string, error) {
		return p.Upstream.Commit(ctx, repository, prefix, tag)
	})
}

// renewDigests is for an image's digest that stands apart from its name.
func (p *proof) renewDigests(ctx context.Context) error {
	if !slices.ContainsFunc(p.sums, func(c *candidate) bool { return len(c.value) == sha256Length && p.isWanted(c) }) {
		return nil
	}
	for _, pin := range p.Pins {
		if pin.Kind != manifests.Image {
			continue
		}
		err := p.renewResolved(pin.Tag, "the digest of "+pin.Upstream+":"+p.To, func(tag string) (string, error) {
			digest, err := p.Upstream.Digest(ctx, pin.Upstream, tag)
			return strings.TrimPrefix(digest, "sha256:"), err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// renewResolved renews what a tag points to, if the tree has that.
func (p *proof) renewResolved(from, source string, resolve func(tag string) (string, error)) error {
	old, err := resolve(from)
	if err != nil || !slices.ContainsFunc(p.sums, func(c *candidate) bool { return c.value == old }) {
		return unlessAbsent(err)
	}
	changed, err := resolve(p.To)
	if p.renewals[old] = (renewal{changed, source}); err != nil || changed == "" {
		p.renewals[old] = renewal{source: source + " cannot be found"}
	}
	return unlessAbsent(err)
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// isWanted tells whether a sum is worth a request.
func (p *proof) isWanted(c *candidate) bool {
	return c.tie != anothers && p.renewals[c.value].value == ""
}

// open returns the sums, with at least some tie, that no file has matched yet.
func (p *proof) open(least tie) []*candidate {
	return slices.DeleteFunc(slices.Clone(p.sums), func(c *candidate) bool {
		return c.tie < least || !p.isWanted(c) || c.isCommit()
	})
}

// renewSums tries the files that the tree fetches for every sum, and the release's other files for the component's own.
func (p *proof) renewSums(ctx context.Context) error {
	if !p.downloads || len(p.open(untied)) == 0 {
		return nil
	}
	fetched, others, err := p.pairs(ctx)
	if err != nil {
		return err
	}
	p.known = map[string]bool{}
	if err := p.match(ctx, slices.Concat(fetched...), untied); err != nil {
		return err
	}
	least := ours
	if len(fetched) == 0 {
		fetched, least = [][]pair{others}, maybeOurs
	}
	err = p.match(ctx, others, least)
	isUnseen := func(files []pair) bool {
		return !slices.ContainsFunc(files, func(f pair) bool { return p.known[f.old.url] })
	}
	p.hasSeenEveryDownload = p.streamed < maxStreamed && !slices.ContainsFunc(fetched, isUnseen)
	return err
}

// match reads what the releases publish, and then downloads while a sum with some tie is open.
func (p *proof) match(ctx context.Context, pairs []pair, least tie) error {
	pairs, wanted := p.likeliestFirst(pairs), map[string]bool{}
	for _, c := range p.sums {
		wanted[c.value] = p.renewals[c.value].value == ""
	}
	readsEveryList := len(p.open(least)) > 0
	for _, files := range pairs {
		if err := p.matchPublished(ctx, files, wanted, readsEveryList); err != nil {
			return err
		}
	}
	for _, files := range pairs {
		needsDownload := func(c *candidate) bool {
			_, isMatched := p.renewals[c.value]
			return !isMatched && (len(c.value) != sha256Length || !p.known[files.old.url])
		}
		if p.streamed == maxStreamed || !slices.ContainsFunc(p.open(least), needsDownload) {
			continue
		}
		old, err := p.Upstream.Sums(ctx, files.old.url)
		if err == nil {
			p.streamed, p.known[files.old.url] = p.streamed+1, true
		}
		for _, value := range old.Values {
			if wanted[value] && err == nil {
				err = p.renewFile(ctx, files, value, old.IsText)
			}
		}
		if unlessAbsent(err) != nil {
			return err
		}
	}
	return nil
}

// matchPublished believes a list for the new release only where its old edition has a sum of the tree.
func (p *proof) matchPublished(ctx context.Context, files pair, wanted map[string]bool, readsEveryList bool) error {
	if stated := files.old.stated; stated != "" {
		if p.known[files.old.url] = true; wanted[stated] {
			return p.renewFile(ctx, files, stated, true)
		}
	}
	for _, list := range files.old.lists {
		if strings.HasPrefix(list, files.old.url) && !readsEveryList {
			continue
		}
		old, err := p.listed(ctx, list, files.old)
		if err != nil {
			return err
		}
		for _, entry := range slices.Sorted(maps.Keys(old)) {
			if !wanted[old[entry]] {
				continue
			}
			changed, err := p.listed(ctx, p.listOfNewRelease(files, list), files.changed)
			if err != nil {
				return err
			}
			value := changed[p.renewed(entry)]
			isContradicted := len(value) == sha256Length && files.changed.stated != "" && value != files.changed.stated
			if len(value) == len(old[entry]) && !isContradicted && value != emptySum {
				p.known[files.old.url] = p.known[files.old.url] || len(value) == sha256Length
				p.record(old[entry], value, files, "from "+path.Base(p.renewed(list)))
			}
		}
	}
	return nil
}

// listOfNewRelease returns "" if the new release lacks the list.
func (p *proof) listOfNewRelease(files pair, list string) string {
	for _, other := range files.changed.lists {
		if path.Base(other) == p.renewed(path.Base(list)) {
			return other
		}
	}
	return ""
}

// listed returns a file's sums in a published list, each by its column and the rest of its line.
func (p *proof) listed(ctx context.Context, list string, file download) (map[string]string, error) {
	if _, isRead := p.lists[list]; !isRead && list != "" {
		content, err := p.Upstream.Read(ctx, list)
		if p.lists[list] = string(content); unlessAbsent(err) != nil {
			return nil, err
		}
	}
	values := map[string]string{}
	for line := range strings.Lines(p.lists[list]) {
		names := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n*()/", r) })
		if !slices.Contains(names, file.name()) && (len(names) != 1 || !strings.HasPrefix(list, file.url+".")) {
			continue
		}
		for column, value := range hexWord.FindAllString(line, -1) {
			values[fmt.Sprint(column, " ", strings.Fields(anyHex.ReplaceAllString(line, "")))] = strings.ToLower(value)
		}
	}
	return values, nil
}

var anyHex = regexp.MustCompile(`\b[0-9a-fA-F]{8,}\b`)

// renewFile renews a sum that is known to be of an old file.
func (p *proof) renewFile(ctx context.Context, files pair, old string, mayBeText bool) error {
	if kind, isOther := otherKinds[len(old)]; isOther {
		p.renewals[old] = renewal{source: fmt.Sprintf("it is the %s of %s, and bumper writes only SHA-256 and SHA-512", kind, files.old.name())}
		return nil
	}
	if stated := files.changed.stated; stated != "" && len(old) == sha256Length {
		p.record(old, stated, files, "as the release states it")
		return nil
	}
	changed, err := p.Upstream.Sums(ctx, files.changed.url)
	i := slices.IndexFunc(changed.Values, func(value string) bool { return len(value) == len(old) })
	switch {
	case p.renewals[old].value != "" && i < 0:
	case i < 0:
		p.renewals[old] = renewal{source: files.changed.url + " cannot be downloaded"}
	case changed.IsText && !mayBeText:
		p.renewals[old] = renewal{source: files.changed.url + " is text, and the old file was not"}
	default:
		p.record(old, changed.Values[i], files, "computed from the download")
	}
	return unlessAbsent(err)
}

const ambiguous = "several files of the old release have it, and they now differ"

func (p *proof) record(old, value string, files pair, source string) {
	switch earlier := p.renewals[old]; {
	case earlier.value == "" && earlier.source != ambiguous:
		p.renewals[old] = renewal{value, fmt.Sprintf("the SHA-%d of %s, %s", len(value)*4, files.changed.name(), source)}
	case earlier.value != value:
		p.renewals[old] = renewal{source: ambiguous}
	}
}
