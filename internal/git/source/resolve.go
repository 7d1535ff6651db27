package source

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loam-operator/loam/internal/limits/lru"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/spelling"
)

const (
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
	head         = "HEAD"
)

// Ref names a commit by one of its fields. The zero Ref is the default branch.
type Ref struct {
	Branch, Tag, Commit string
	// Semver is a range of versions. It stands for the highest tag in it that starts with TagPrefix.
	Semver, TagPrefix string
}

// Revision is what a Ref stood for.
type Revision struct {
	Commit string
	// Name is the full ref, such as refs/heads/main. It is empty for a Ref.Commit.
	Name string
	// Newer is the short name of the highest stable release, if that is above the tag in use and has its prefix.
	Newer string
	// CheckedAt is when the look-up started.
	CheckedAt time.Time
}

// refs is the result of one look-up.
type refs struct {
	started       time.Time
	defaultBranch string
	byName        map[string]target
	// names are those of the branches and tags, in order.
	names []string

	// Thousands of workspaces share a look-up, so what follows from it is worked out once.
	answers  *lru.Cache[Ref, answer]
	byPrefix *lru.Cache[string, []release]
	admitted *lru.Cache[string, *tipSet]
	prefixes func() []string
}

// choice is the branch or tag that a Ref stands for.
type choice struct {
	target
	name, newer string
}

type answer struct {
	choice
	err error
}

// target is what a ref points to. Only for an annotated tag do the two differ.
type target struct{ object, commit string }

// Resolve finds ref's commit and fetches it. It reuses a look-up that started at or after notBefore.
func (m *Mirrors) Resolve(ctx context.Context, remote Remote, ref Ref, notBefore time.Time) (Revision, error) {
	r, err := m.repository(remote)
	if err != nil {
		return Revision{}, err
	}
	revision := Revision{CheckedAt: m.now()}
	if notBefore.After(revision.CheckedAt) {
		notBefore = revision.CheckedAt
	}
	err = r.use(func(local *mirror) error {
		want := pinned(ref.Commit)
		if ref.Commit == "" {
			known, err := r.lookUp(ctx, local, notBefore)
			if err != nil {
				return err
			}
			found := known.answers.GetOrCompute(ref, func() (found answer) {
				found.choice, found.err = known.find(ref, r.url.String())
				return found
			})
			if found.err != nil {
				return found.err
			}
			want = found.target
			revision.Name = found.name
			revision.Newer = found.newer
			revision.CheckedAt = known.started
		}
		revision.Commit = want.commit
		_, err := r.rootTree(ctx, local, want, notBefore)
		return err
	})
	if err != nil {
		return Revision{}, err
	}
	return revision, nil
}

func pinned(commit string) target {
	commit = strings.ToLower(strings.TrimSpace(commit))
	return target{object: commit, commit: commit}
}

func (r *repository) lookUp(ctx context.Context, local *mirror, notBefore time.Time) (*refs, error) {
	fresh := func(known *refs) bool { return known != nil && !known.started.Before(notBefore) }
	job := func() error {
		if fresh(local.refs.Load()) {
			return nil
		}
		return local.lookups.try(r.now, func() error { return r.use(r.listRefs) })
	}
	for {
		if known := local.refs.Load(); fresh(known) {
			return known, nil
		}
		if err := r.await(ctx, &local.lookups, local.id+" refs", notBefore, job); err != nil {
			return nil, err
		}
	}
}

func (r *repository) listRefs(local *mirror) error {
	started := r.now()
	listing, err := r.call(r.work, local, "git", "ls-remote", "--symref", "--", r.url.String(), head, branchPrefix+"*", tagPrefix+"*")
	if err == nil {
		local.refs.Store(parseRefs(string(listing), started))
	}
	return err
}

func parseRefs(listing string, started time.Time) *refs {
	const maxCached = 1 << 14
	known := &refs{
		started:  started,
		byName:   map[string]target{},
		answers:  lru.New[Ref, answer](maxCached),
		byPrefix: lru.New[string, []release](maxCached),
		admitted: lru.New[string, *tipSet](maxCached),
	}
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if branch, symbolic := strings.CutPrefix(id, "ref: "); symbolic {
			if name == head {
				known.defaultBranch = branch
			}
		} else if tag, peeled := strings.CutSuffix(name, "^{}"); peeled {
			known.byName[tag] = target{object: known.byName[tag].object, commit: id}
		} else {
			known.byName[name] = target{object: id, commit: id}
		}
	}
	known.names = slices.DeleteFunc(slices.Sorted(maps.Keys(known.byName)), func(name string) bool { return name == head })
	known.prefixes = sync.OnceValue(known.prefixesInUse)
	return known
}

func (known *refs) find(ref Ref, url string) (choice, error) {
	if len(known.byName) == 0 {
		return choice{}, problem.New(problem.RefNotFound, "%s is empty; push a commit to it", url)
	}
	if ref.Semver != "" {
		return known.findRelease(strings.TrimSpace(ref.Semver), strings.TrimSpace(ref.TagPrefix), url)
	}
	short := strings.TrimSpace(cmp.Or(ref.Tag, ref.Branch))
	kind, prefix := "branch", branchPrefix
	if ref.Tag != "" {
		kind, prefix = "tag", tagPrefix
	}
	if ref == (Ref{}) {
		if found, ok := known.byName[head]; ok {
			return choice{target: found, name: known.defaultBranch}, nil
		}
		return choice{}, problem.New(problem.RefNotFound, "%s has no default branch; name one in source.ref%s", url, known.suggest("main", true))
	}
	if found, ok := known.byName[prefix+short]; ok {
		chosen := choice{target: found, name: prefix + short}
		if ref.Tag != "" {
			chosen.newer = known.newerThan(short)
		}
		return chosen, nil
	}
	return choice{}, problem.New(problem.RefNotFound, "%s has no %s %q; push it or correct source.ref%s",
		url, kind, short, known.suggest(short, false))
}

// suggest names the branch or tag that is spelled most like wanted. If none is close, and always is not set, it names the default branch.
func (known *refs) suggest(wanted string, always bool) string {
	if isObjectID(wanted) {
		return ". A commit goes in source.ref.commit"
	}
	for _, prefix := range []string{branchPrefix, tagPrefix, "origin/"} {
		wanted = strings.TrimPrefix(wanted, prefix)
	}
	var names []string
	for _, name := range known.names {
		if short := strings.TrimPrefix(strings.TrimPrefix(name, branchPrefix), tagPrefix); short != name {
			names = append(names, short)
		}
	}
	const near = 2
	switch ranked := spelling.Rank(wanted, names); {
	case len(ranked) > 0 && (always || ranked[0].Distance <= near):
		if _, isBranch := known.byName[branchPrefix+ranked[0].Name]; isBranch {
			return fmt.Sprintf(". Did you mean the branch %q?", ranked[0].Name)
		}
		return fmt.Sprintf(". Did you mean the tag %q?", ranked[0].Name)
	case known.defaultBranch != "":
		return fmt.Sprintf(". The default branch is %q", strings.TrimPrefix(known.defaultBranch, branchPrefix))
	}
	return ""
}
