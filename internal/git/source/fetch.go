package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/loam-operator/loam/internal/problem"
)

// rootTree returns the id of a commit's tree, and fetches the commit if the mirror lacks it.
func (r *repository) rootTree(ctx context.Context, local *mirror, want target, notBefore time.Time) (string, error) {
	if !isObjectID(want.commit) || !isObjectID(want.object) {
		return "", r.notACommitID(want.commit)
	}
	root, err := r.readCommit(local, want.commit)
	if !errors.Is(err, errNoObject) {
		return root, err
	}
	err = r.await(ctx, &local.fetches, local.id+" "+want.commit, notBefore, func() error {
		return r.use(func(local *mirror) error { return r.fetchCommit(local, want) })
	})
	if err != nil {
		return "", err
	}
	return r.readCommit(local, want.commit)
}

func (r *repository) readCommit(local *mirror, commit string) (string, error) {
	if local.bytes.Load()-local.headsBytes.Load() > r.limits.mirrorBytes {
		return "", r.tooLarge()
	}
	// The key is the mirror's own, so a hit also says that this mirror has the commit.
	return r.objects.load(cacheKey{local.id, "commit", commit}, func() (string, int64, error) {
		if local.bytes.Load() == 0 {
			return "", 0, errNoObject
		}
		content, err := local.readObject(commit, "commit", r.limits.fileBytes)
		if errors.Is(err, errWrongType) || errors.Is(err, errObjectTooLarge) {
			err = problem.New(problem.RefNotFound, "%s in %s is not a usable commit; name a commit, or a branch or a tag of one", commit, r.url)
		}
		line, _, _ := strings.Cut(string(content), "\n")
		root := strings.Clone(strings.TrimPrefix(line, "tree "))
		if err == nil && !isObjectID(root) {
			err = problem.New(problem.InvalidSource, "the commit %s in %s is damaged; run `git fsck` on the repository", commit, r.url)
		}
		return root, int64(len(root)), err
	})
}

func (r *repository) fetchCommit(local *mirror, want target) error {
	local.writing.Lock()
	defer local.writing.Unlock()
	if _, err := r.readCommit(local, want.commit); !errors.Is(err, errNoObject) {
		return err
	}
	return local.fetches.try(r.now, func() error {
		// A ref named for the object cannot clash with another, whatever happens to the branches.
		err := r.fetch(local, "+"+want.object+":refs/kept/"+want.object)
		if problem.Is(err, problem.RefNotFound) {
			// Servers of the old protocol serve only the tips of their refs.
			err = r.fetch(local, "+"+branchPrefix+"*:"+branchPrefix+"*", "+"+tagPrefix+"*:"+tagPrefix+"*")
		}
		if err == nil {
			_, err = r.readCommit(local, want.commit)
		}
		if errors.Is(err, errNoObject) {
			return problem.New(problem.RefNotFound, "%s has no commit %s; push it, or name one that is on a branch or a tag", r.url, want.commit)
		}
		return err
	})
}

func (r *repository) fetch(local *mirror, refspecs ...string) error {
	return r.fetchWithin(local, r.limits.mirrorBytes, r.tooLarge(), refspecs...)
}

func (r *repository) fetchWithin(local *mirror, limit int64, tooLarge error, refspecs ...string) error {
	ctx, cancel := context.WithCancelCause(r.work)
	defer cancel(nil)
	go wait.Until(func() {
		if local.measure()-local.headsBytes.Load() > limit {
			cancel(tooLarge)
		}
	}, time.Second, ctx.Done())
	args := []string{
		"fetch", "--progress", "--prune", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules", "--", r.url.String(),
	}
	_, err := r.call(ctx, local, "git", append(args, refspecs...)...)
	if err != nil {
		// An interrupted fetch leaves its pack behind.
		leftovers, _ := filepath.Glob(filepath.Join(local.dir, "objects", "pack", "tmp_*"))
		for _, name := range leftovers {
			_ = os.Remove(name)
		}
	}
	local.bytes.Store(local.measure())
	local.newPacks.Add(1)
	return err
}

func (r *repository) notACommitID(text string) error {
	return problem.New(problem.InvalidSource, "%.64q in %s is not a full SHA-1 commit id; give all 40 hex digits. "+
		"SHA-256 repositories are not supported", text, r.url)
}

func (r *repository) tooLarge() error {
	return problem.New(problem.TooLarge, "%s is larger than %s with its history; keep the modules in a smaller repository",
		r.url, size(r.limits.mirrorBytes))
}
