package source

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/loam-operator/loam/internal/problem"
)

// fetchHead fetches a pull request's commit into a scratch repository, and moves it into the mirror only if it is complete and
// within the size limit. So a slow or huge pull request neither locks nor fills the mirror.
func (r *repository) fetchHead(local *mirror, commit string) error {
	if _, err := r.readCommit(local, commit); !errors.Is(err, errNoObject) {
		return err
	}
	defer r.heads.take(r.url)()
	scratch := newMirror(r)
	defer func() { _ = os.RemoveAll(scratch.dir) }()
	if err := scratch.createWithAlternate(local); err != nil {
		return err
	}
	tooLarge := problem.New(problem.TooLarge, "the commit %.12s adds more than %s to %s with its history; "+
		"take the large files out of the request's commits, and push again", commit, size(r.limits.headBytes), r.url)
	kept := "refs/kept/" + commit
	err := r.fetchWithin(scratch, r.limits.headBytes, tooLarge, "+"+commit+":"+kept)
	switch {
	case problem.Is(err, problem.RefNotFound):
		return problem.New(problem.RefNotFound, "%s does not serve the commit %s, which may have been pushed away; push to the request again",
			r.url, commit)
	case err != nil:
		return err
	case scratch.bytes.Load() > r.limits.headBytes:
		return tooLarge
	}
	if err := local.movePacksFrom(scratch); err != nil {
		return fmt.Errorf("keeping the commit %s: %w", commit, err)
	}
	// The error is ignored: without the ref, the next push to the pull request only takes a larger fetch.
	_ = local.command(r.work, "git", "update-ref", kept, commit).Run()
	_, err = r.readCommit(local, commit)
	return err
}

// createWithAlternate makes a repository that borrows the objects of another, and so fetches only what that one lacks.
func (m *mirror) createWithAlternate(lender *mirror) error {
	if err := m.create(); err != nil {
		return err
	}
	info := filepath.Join(m.dir, "objects", "info")
	if err := os.Mkdir(info, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(info, "alternates"), []byte("../../"+lender.id+"/objects\n"), 0o600)
}

// movePacksFrom needs no lock: git sees a pack only once its .idx file is there, and reverse order moves that file last.
func (m *mirror) movePacksFrom(from *mirror) error {
	source, target := filepath.Join(from.dir, "objects", "pack"), filepath.Join(m.dir, "objects", "pack")
	files, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	m.headsBytes.Add(from.bytes.Load())
	for _, file := range slices.Backward(files) {
		if err := os.Rename(filepath.Join(source, file.Name()), filepath.Join(target, file.Name())); err != nil {
			return err
		}
	}
	m.bytes.Store(m.measure())
	m.newPacks.Add(1)
	return nil
}
