package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/names"
)

const (
	// pinnedRefsAge is how old the list of refs may be when checking a pinned commit, which was resolved without one.
	pinnedRefsAge = time.Minute
	// tipsPerCommand keeps command lines short.
	tipsPerCommand = 500
)

// Reachable reports whether the revision's commit is in the history of a ref that admit picks.
// admit gets the full names of the branches and tags that the server has, in order. It must not change them, and must
// pick alike whenever rules is the same.
func (m *Mirrors) Reachable(
	ctx context.Context, remote Remote, revision Revision, rules string, admit func(known []string) []string,
) (bool, error) {
	r, err := m.repository(remote)
	if err != nil {
		return false, err
	}
	now := m.now()
	notBefore := revision.CheckedAt
	if revision.Name == "" || notBefore.IsZero() || notBefore.After(now) {
		notBefore = now.Add(-pinnedRefsAge)
	}
	var found bool
	err = r.use(func(local *mirror) error {
		// The commit may have been merged since the last look-up, so "not reachable" is checked against a recent one.
		for _, notBefore := range []time.Time{notBefore, now.Add(-recentAge)} {
			known, err := r.lookUp(ctx, local, notBefore)
			if err != nil {
				return err
			}
			tips := known.admitted.GetOrCompute(rules, func() *tipSet { return known.tips(admit) })
			found, err = r.reaches(ctx, local, tips, pinned(revision.Commit).commit)
			if found || err != nil {
				return err
			}
		}
		return nil
	})
	return found, err
}

// tipSet is where the admitted refs point.
type tipSet struct {
	targets []target
	// commits is sorted.
	commits []string
	digest  string
}

func (known *refs) tips(admit func([]string) []string) *tipSet {
	tips := &tipSet{}
	for _, name := range admit(known.names) {
		if tip := known.byName[name]; isObjectID(tip.object) && isObjectID(tip.commit) {
			tips.targets = append(tips.targets, tip)
			tips.commits = append(tips.commits, tip.commit)
		}
	}
	slices.Sort(tips.commits)
	tips.digest = names.Digest(tips.commits...)
	return tips
}

// reaches remembers its answers: history cannot change while the tips stay.
func (r *repository) reaches(ctx context.Context, local *mirror, tips *tipSet, commit string) (bool, error) {
	if _, isTip := slices.BinarySearch(tips.commits, commit); isTip {
		return true, nil
	}
	if !isObjectID(commit) {
		return false, nil
	}
	key := cacheKey{r.key, "reach", tips.digest + commit}
	return r.awaitCached(ctx, &local.fetches, key, func(local *mirror) (bool, error) { return r.search(local, tips.targets, commit) })
}

func (r *repository) search(local *mirror, tips []target, commit string) (bool, error) {
	for some := range slices.Chunk(tips, tipsPerCommand) {
		if err := r.fetchTips(local, some); err != nil {
			return false, err
		}
		commits, missing, err := r.partitionTips(local, some)
		if err != nil {
			return false, err
		}
		if len(missing) > 0 {
			return false, problem.Retry(problem.GitUnavailable, "a ref of %s moved while it was read; Loam looks again soon", r.url)
		}
		if found, err := r.isAncestor(local, commit, commits); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// partitionTips tells the commits that the mirror has from the tips that it lacks. A tag of a tree or a blob is neither.
func (r *repository) partitionTips(local *mirror, tips []target) (commits []string, missing []target, _ error) {
	for _, tip := range tips {
		switch _, err := r.readCommit(local, tip.commit); {
		case err == nil:
			commits = append(commits, tip.commit)
		case errors.Is(err, errNoObject):
			missing = append(missing, tip)
		case !problem.Is(err, problem.RefNotFound):
			return nil, nil, err
		}
	}
	return commits, missing, nil
}

func (r *repository) fetchTips(local *mirror, tips []target) error {
	local.writing.Lock()
	defer local.writing.Unlock()
	_, missing, err := r.partitionTips(local, tips)
	if err != nil || len(missing) == 0 {
		return err
	}
	var refspecs []string
	for _, tip := range missing {
		refspecs = append(refspecs, "+"+tip.object+":refs/kept/"+tip.object)
	}
	return local.fetches.try(r.now, func() error {
		err := r.fetch(local, refspecs...)
		if problem.Is(err, problem.RefNotFound) {
			return nil // A ref moved after the look-up. search reports its old commit as missing.
		}
		return err
	})
}

// isAncestor uses merge-base, because rev-list can be misled by commit dates.
func (r *repository) isAncestor(local *mirror, commit string, tips []string) (bool, error) {
	// The mirror has the tips' whole history, so a commit that it lacks is not part of it.
	have, _, err := r.partitionTips(local, []target{pinned(commit)})
	if err != nil || len(have) == 0 || len(tips) == 0 {
		return false, err
	}
	ctx, cancel := context.WithTimeout(r.work, r.limits.transfer)
	defer cancel()
	bases, err := local.command(ctx, "git", append([]string{"merge-base", "--all", commit}, tips...)...).Output()
	if exitedWithOne(err) { // They are unrelated.
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("searching the history of %s: %w", r.url, err)
	}
	return slices.Contains(strings.Fields(string(bases)), commit), nil
}
