package forgeserver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/loam-operator/loam/test/testbed/control"
)

const protectedBranch = "main"

func (r *repository) protect(protection control.Protection) (nothing, error) {
	r.Protection = protection
	return nothing{}, nil
}

// protectionOf always names the least role that may merge.
func (r *repository) protectionOf(branch string) control.Protection {
	if branch != protectedBranch {
		return control.Protection{Mergers: control.Write}
	}
	p := r.Protection
	defaultMergers := map[control.ForgeKind]control.Access{control.GitHub: control.Write, control.GitLab: control.Maintain}
	p.Mergers = cmp.Or(p.Mergers, defaultMergers[r.Kind])
	return p
}

func (r *repository) setFlags(flags control.RequestFlags) (nothing, error) {
	q, err := r.request(flags.Request)
	if err != nil {
		return nothing{}, err
	}
	if flags.Draft != q.flags.Draft {
		q.updated = r.now()
		action := map[bool]string{true: "converted_to_draft", false: "ready_for_review"}[flags.Draft]
		r.events = append(r.events, event{action: action, request: q})
	}
	q.flags = flags
	return nothing{}, nil
}

// retarget gives the request a version with the same head, as GitLab does.
func (r *repository) retarget(wanted control.NewBase) (nothing, error) {
	q, err := r.request(wanted.Request)
	if err = errors.Join(err, r.noticePushes()); err != nil {
		return nothing{}, err
	}
	if r.branches[wanted.Base] == "" {
		return nothing{}, fmt.Errorf("push the branch %s first", wanted.Base)
	}
	r.systemNote(q, q.author, fmt.Sprintf("changed target branch from `%s` to `%s`", q.Base, wanted.Base))
	q.Base = wanted.Base
	r.addVersion(q, q.latest().head)
	r.addToTimeline(q, "base_ref_changed")
	r.events = append(r.events, event{action: "edited", request: q})
	return nothing{}, nil
}

func (r *repository) addToTimeline(q *request, what string) {
	q.timeline = append(q.timeline, gitHubIssueEvent{r.server.nextID(), what, r.now()})
}

// noticeRewrite records a forced push. If the content is the same, GitHub moves the reviews to the new head.
func (r *repository) noticeRewrite(q *request, before, after string) {
	if _, err := r.git("merge-base", "--is-ancestor", before, after); err == nil {
		return
	}
	r.addToTimeline(q, "head_ref_force_pushed")
	if _, differs := r.git("diff-tree", "--quiet", before, after); differs == nil {
		for _, v := range where(q.reviews, func(v *review) bool { return v.commit == before }) {
			v.commit = after
		}
	}
}

func (r *repository) lacksCodeOwner(q *request) bool {
	owner := r.protectionOf(q.Base).CodeOwner
	v := standing(q, r.users[owner])
	return owner != "" && (v == nil || v.verdict != control.Approve)
}

func (r *repository) hasOpenThread(q *request) bool {
	return r.protectionOf(q.Base).ResolveThreads && q.flags.OpenThread
}

func (r *repository) mergeState(number int64) (string, error) {
	q, err := r.request(number)
	switch {
	case err != nil:
		return "", err
	case r.Kind == control.GitHub:
		return r.mergeableState(q), nil
	}
	return r.detailedMergeStatus(q), nil
}

// mergeableState is as the client's account sees it, so a restriction that leaves that account out blocks it.
func (r *repository) mergeableState(q *request) string {
	p := r.protectionOf(q.Base)
	states := r.checkStates(q.latest().head)
	switch {
	case q.flags.Checking:
		return "unknown"
	case q.latest().trial == "":
		return "dirty"
	case q.flags.Draft:
		return "draft"
	case r.lacksCodeOwner(q), r.hasOpenThread(q), !r.client.has(p.Mergers),
		slices.ContainsFunc(p.Checks, func(name string) bool { return states[name] != success }):
		return "blocked"
	}
	for _, state := range states {
		if state != success {
			return "unstable"
		}
	}
	return "clean"
}

// detailedMergeStatus names the pipeline last.
func (r *repository) detailedMergeStatus(q *request) string {
	switch {
	case !q.open():
		return "not_open"
	case q.flags.Checking:
		return "checking"
	case q.flags.Draft:
		return "draft_status"
	case q.latest().trial == "":
		return "conflict"
	case r.hasOpenThread(q):
		return "discussions_not_resolved"
	case r.lacksCodeOwner(q):
		return "not_approved"
	case len(r.protectionOf(q.Base).Checks) == 0:
		return "mergeable"
	}
	switch p := q.headPipeline; {
	case p == nil || p.head != q.latest().head || p.status() == failed:
		return "ci_must_pass"
	case p.status() != success:
		return "ci_still_running"
	}
	return "mergeable"
}
