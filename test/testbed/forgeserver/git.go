package forgeserver

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loam-operator/loam/test/testbed/control"
)

func (s *Server) path(name string) string { return filepath.Join(s.dir, name+".git") }

func (s *Server) git(name string, args ...string) (string, error) {
	var complaint strings.Builder
	options := []string{"--git-dir", s.path(name), "-c", "user.name=forge", "-c", "user.email=forge@example.com"}
	command := exec.Command("git", append(options, args...)...)
	command.Env, command.Stderr = []string{"PATH=" + os.Getenv("PATH")}, &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s in %s: %w: %s%s", strings.Join(args, " "), name, err, out, &complaint)
	}
	return strings.TrimSpace(string(out)), nil
}

func (r *repository) git(args ...string) (string, error) { return r.server.git(r.Name, args...) }

func (s *Server) branches(name string) (map[string]string, error) {
	out, err := s.git(name, "for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads")
	tips := map[string]string{}
	for line := range strings.Lines(out) {
		branch, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[branch] = commit
	}
	return tips, err
}

func (r *repository) hasCommit(commit string) bool {
	_, err := r.git("cat-file", "-e", "--end-of-options", commit+"^{commit}")
	return err == nil
}

// noticePushes brings the branches and the open requests up to date with git.
func (r *repository) noticePushes() error {
	tips, err := r.server.branches(r.Name)
	if err != nil {
		return err
	}
	for _, branch := range slices.Sorted(maps.Keys(tips)) {
		if before := r.branches[branch]; before != tips[branch] {
			r.events = append(r.events, event{branch: branch, before: cmp.Or(before, strings.Repeat("0", 40)), after: tips[branch]})
		}
	}
	r.branches = tips
	for _, q := range where(r.requests, (*request).open) {
		moved, err := r.follow(q)
		if err != nil {
			return err
		}
		if moved {
			r.systemNote(q, q.author, "added 1 commit")
			r.events = append(r.events, event{action: "synchronize", request: q})
		}
	}
	return nil
}

// follow gives the request a new version if its branch has moved.
func (r *repository) follow(q *request) (moved bool, err error) {
	tips := r.branches
	if q.Fork != "" {
		if tips, err = r.server.branches(q.Fork); err != nil {
			return false, err
		}
	}
	head := tips[q.Branch]
	if head == "" || r.branches[q.Base] == "" || len(q.versions) > 0 && q.latest().head == head {
		return false, nil
	}
	ref := fmt.Sprintf("refs/pull/%d/head", q.number)
	if r.Kind == control.GitLab {
		ref = fmt.Sprintf("refs/merge-requests/%d/head", q.number)
	}
	if q.Fork == "" {
		_, err = r.git("update-ref", ref, head)
	} else {
		_, err = r.git("fetch", "--quiet", "--no-tags", r.server.path(q.Fork), "+refs/heads/"+q.Branch+":"+ref)
	}
	if err != nil {
		return false, err
	}
	if len(q.versions) > 0 {
		r.noticeRewrite(q, q.latest().head, head)
	}
	r.addVersion(q, head)
	return true, nil
}

func (r *repository) addVersion(q *request, head string) {
	v := version{id: r.server.nextID(), head: head, base: r.branches[q.Base], created: r.now()}
	// With unrelated histories or a conflict these stay empty, and the request stays open.
	v.forkedAt, _ = r.git("merge-base", v.base, v.head)
	v.trial, _ = r.commitMerged("Trial merge", v.base, v.head, v.base, v.head)
	q.versions = append(q.versions, v)
	q.updated = r.now()
}

// commitMerged commits the tree that merging head into base gives.
func (r *repository) commitMerged(message, base, head string, parents ...string) (string, error) {
	tree, err := r.git("merge-tree", "--write-tree", base, head)
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", tree, "-m", message}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.git(args...)
}

// merge moves the base branch, and returns its new tip.
func (r *repository) merge(q *request, how control.Ending) (tip string, err error) {
	base := r.branches[q.Base]
	head := q.latest().head
	message := fmt.Sprintf("Merge request %d", q.number)
	var merged, squashed, rebased string
	switch {
	case how == control.Merge:
		merged, err = r.commitMerged(message, base, head, base, head)
	case how == control.Squash && r.Kind == control.GitHub:
		merged, err = r.commitMerged(message, base, head, base)
	case how == control.Squash:
		// GitLab's default merge method puts a merge commit on top of the squashed one.
		squashed, err = r.commitMerged("Squashed", base, head, base)
		if err == nil {
			merged, err = r.commitMerged(message, base, squashed, base, squashed)
		}
	case how == control.FastForward && r.Kind == control.GitLab:
		_, err = r.git("merge-base", "--is-ancestor", base, head)
	case how == control.Rebase && r.Kind == control.GitLab:
		rebased, err = r.commitMerged("Rebased", base, head, base)
	default:
		err = fmt.Errorf("%s cannot end a request by %q", r.Kind, how)
	}
	if err != nil {
		return "", err
	}
	tip = cmp.Or(merged, rebased, head)
	if _, err = r.git("update-ref", "refs/heads/"+q.Base, tip, base); err != nil {
		return "", err
	}
	q.mergeCommit, q.squashCommit, q.mergedAs = merged, squashed, tip
	return tip, nil
}
