package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/problem"
)

const namedConflicts = 5

// mergeIdentity is fixed, so that a merge's id follows from its parents alone.
var mergeIdentity = []string{
	"GIT_AUTHOR_NAME=Loam", "GIT_AUTHOR_EMAIL=loam@loam.invalid", "GIT_AUTHOR_DATE=946684800 +0000",
	"GIT_COMMITTER_NAME=Loam", "GIT_COMMITTER_EMAIL=loam@loam.invalid", "GIT_COMMITTER_DATE=946684800 +0000",
}

// merged is the result of a merge: a commit, or a conflict. It depends only on the two parents, so it can be cached.
type merged struct {
	commit   string
	conflict error
}

// Merge returns the commit that has both base and head: one of the two if it includes the other, or else a merge commit.
// Call Merge before each read of the result: a merge commit exists only in this mirror, which may have been evicted,
// and only Merge fetches head within the size limit for pull requests.
func (m *Mirrors) Merge(ctx context.Context, remote Remote, base, head string) (commit string, err error) {
	r, err := m.repository(remote)
	if err != nil {
		return "", err
	}
	base, head = pinned(base).commit, pinned(head).commit
	if !isObjectID(head) {
		return "", r.notACommitID(head)
	}
	err = r.use(func(local *mirror) error {
		if _, err := r.rootTree(ctx, local, pinned(base), r.now().Add(-recentAge)); err != nil {
			return err
		}
		commit, err = r.awaitMerge(ctx, local, base, head)
		return err
	})
	return commit, err
}

func (r *repository) awaitMerge(ctx context.Context, local *mirror, base, head string) (string, error) {
	// The key is the mirror's own, so the merge is made again after an eviction.
	key := cacheKey{local.id, "merge", base + head}
	// Each head has its own backoff, so that one pull request that cannot be fetched does not delay the others.
	tries, _ := r.objects.load(cacheKey{local.id, "head", head}, func() (*backoff, int64, error) { return &backoff{}, 0, nil })
	result, err := r.awaitCached(ctx, tries, key, func(local *mirror) (result merged, err error) {
		err = tries.try(r.now, func() error {
			result, err = r.fetchAndMerge(local, base, head)
			return err
		})
		return result, err
	})
	return result.commit, cmp.Or(err, result.conflict)
}

func (r *repository) fetchAndMerge(local *mirror, base, head string) (merged, error) {
	if err := r.fetchHead(local, head); err != nil {
		return merged{}, err
	}
	r.merging <- struct{}{}
	defer func() { <-r.merging }()
	ctx, cancel := context.WithTimeout(r.work, r.limits.merging)
	defer cancel()
	commit, err := local.merge(ctx, base, head)
	switch {
	case err == nil:
		return merged{commit: commit}, nil
	case problem.Is(err, problem.MergeConflict):
		return merged{conflict: err}, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return merged{}, problem.New(problem.TooLarge, "merging %.12s with %.12s took over %s; %s", head, base, r.limits.merging, mergeByHand)
	}
	return merged{}, fmt.Errorf("merging %.12s with %.12s in %s: %w", head, base, r.url, err)
}

const mergeByHand = "merge the base branch into the request's branch, or rebase it, and push"

// merge runs nothing from the repository: a mirror has no work tree to read attributes from, and its config names no driver or hook.
func (m *mirror) merge(ctx context.Context, base, head string) (string, error) {
	output, err := m.command(ctx, "git", "merge-base", "--all", base, head).Output()
	switch common := strings.Fields(string(output)); {
	case exitedWithOne(err):
		return "", problem.New(problem.MergeConflict, "%.12s has no history in common with its base %.12s; "+
			"make the change again on a branch that starts from the base branch", head, base)
	case err != nil:
		return "", err
	case slices.Contains(common, base):
		return head, nil
	case slices.Contains(common, head):
		return base, nil
	}
	output, err = m.command(ctx, "git", "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, head).Output()
	root, files, _ := strings.Cut(string(output), "\x00")
	if exitedWithOne(err) && isObjectID(root) {
		return "", problem.New(problem.MergeConflict, "%.12s conflicts with its base %.12s%s; %s", head, base, conflictsIn(files), mergeByHand)
	}
	if err != nil {
		return "", err
	}
	commit := m.command(ctx, "git", "commit-tree", "-p", base, "-p", head, "-m", "Merge for a plan", root)
	commit.Env = slices.Concat(commit.Env, mergeIdentity)
	output, err = commit.Output()
	return strings.TrimSpace(string(output)), err
}

// exitedWithOne reports exit code 1, by which git says "no common ancestor" or "conflict".
func exitedWithOne(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	return exited && exit.ExitCode() == 1
}

// conflictsIn names the first files. A conflict between renamed folders may have none.
func conflictsIn(listing string) string {
	files := strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
	if len(files) == 0 {
		return ""
	}
	var named []string
	for _, file := range files[:min(len(files), namedConflicts)] {
		named = append(named, fmt.Sprintf("%.200q", file))
	}
	text := " in " + strings.Join(named, ", ")
	if more := len(files) - len(named); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}
