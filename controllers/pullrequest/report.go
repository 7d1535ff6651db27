package pullrequest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/forge/comment"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/gate"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/internal/text/redact"
)

// progressInterval is the least time between two edits that only report progress.
const progressInterval = 15 * time.Second

// maxKindBytes keeps a status's name within the forges' 255 characters.
const maxKindBytes = 200

// report sends what the forge does not have yet. The comment goes first, so that a final status finds it complete.
func (r *Reconciler) report(ctx context.Context, f *facts) error {
	if f.trustUnknown {
		return nil
	}
	r.reportInComment(ctx, f)
	return r.reportInStatuses(ctx, f)
}

func (r *Reconciler) reportInStatuses(ctx context.Context, f *facts) error {
	due, err := r.shareVerdicts(ctx, f)
	if err != nil {
		return err
	}
	spec, told := f.pr.Spec, &f.pr.Status.Told
	if f.merged() {
		// The merge commit may be the head of another request, and reach other branches, so the name is the branch's own.
		merge := forge.Status{Commit: spec.MergeCommit, Branch: spec.BaseBranch, URL: spec.URL}
		r.setStatus(ctx, f, merge, redact.Clip("merged/"+spec.BaseBranch, maxKindBytes), mergeVerdict(f), &told.ApplyStatus)
		return nil
	}
	head := forge.Status{Commit: spec.Head, Branch: spec.Branch, Request: spec.Number, Fork: spec.Fork, URL: spec.URL}
	r.setStatus(ctx, f, head, forge.PlanStatus, due.plan, &told.PlanStatus)
	r.setStatus(ctx, f, head, forge.ApplyStatus, due.apply, &told.ApplyStatus)
	return nil
}

// setStatus sends a status once, and again for each new pipeline.
func (r *Reconciler) setStatus(ctx context.Context, f *facts, status forge.Status, kind string, due verdict, told *string) {
	status.Name, status.State, status.Description = f.pr.Spec.Forge+"/"+kind, due.state, due.text
	var pipeline int64
	r.repositories.withRequest(f.pr, func(a *activity) { pipeline = a.pipeline })
	digest := names.Digest(fmt.Sprint(status, pipeline))
	if due != (verdict{}) && digest != *told && f.try(func() error { return f.forge.SetStatus(ctx, status) }) {
		*told = digest
	}
}

// worthAComment is false for a request that changes no workspace, or that has a merge conflict and no comment yet.
func worthAComment(f *facts) bool {
	status := f.pr.Status
	waitsForAsk := f.pr.Spec.State == v1alpha1.PullRequestOpen && !status.Trusted && len(f.members) > 0
	return status.Told.CommentID != 0 || len(status.Workspaces) > 0 || f.anyUnplannedWanted() || waitsForAsk ||
		status.Answer != "" || problem.Is(f.obstacle, problem.TooLarge)
}

// inProgress reports whether the report will change again by itself, and soon.
func inProgress(f *facts) bool {
	return f.howMany(func(p part) bool {
		working := p.busy() || f.merged() && !f.noticed[p.Key()]
		awaited := p.Apply != nil || f.merged() && p.Outcome == ""
		return p.planning() || working && awaited
	}) > 0
}

func (r *Reconciler) reportInComment(ctx context.Context, f *facts) {
	status := &f.pr.Status
	if !worthAComment(f) {
		return
	}
	said := commentFor(f, r.ahead(ctx, f))
	encoded, _ := json.Marshal(said) // It holds only text and numbers.
	digest := names.Digest(string(encoded))
	if digest == status.Told.Report {
		return
	}
	var wait time.Duration
	r.repositories.withRequest(f.pr, func(a *activity) { wait = a.commentedAt.Add(progressInterval).Sub(f.now) })
	if wait > 0 && status.Told.Report != "" && inProgress(f) && !f.ended() {
		f.wakeIn(wait)
		return
	}
	// An earlier attempt may have posted it and lost the forge's response.
	if status.Told.CommentID == 0 && !f.readComments(ctx) {
		return
	}
	f.try(func() error { return r.putComment(ctx, f, said, digest) })
}

// putComment writes the report, and records what the forge then shows.
func (r *Reconciler) putComment(ctx context.Context, f *facts, said comment.Report, digest string) (err error) {
	withText := map[client.ObjectKey]comment.Workspace{}
	reading, end := memory.Code.Begin(ctx, f.pr.Spec.Forge)
	defer end()
	text := comment.Render(said, f.forge.CommentLimit(), func(row comment.Workspace) comment.Detail {
		detail, unread := r.detail(reading, f, row)
		err = cmp.Or(err, unread)
		if detail.Text != "" {
			withText[client.ObjectKey{Namespace: row.Namespace, Name: row.Name}] = row
		}
		return detail
	})
	end()
	if err != nil {
		return err
	}
	told := &f.pr.Status.Told
	posted, err := f.forge.PutComment(ctx, f.pr.Spec.Number, told.CommentID, text)
	if err != nil {
		return err
	}
	told.CommentID, told.Report, told.Text = posted.ID, digest, names.Digest(posted.Text)
	noteShown(f, posted.UpdatedAt, func(p part) bool {
		row, read := withText[p.Key()]
		return read && comment.HasWholePlan(text, row)
	})
	r.repositories.withRequest(f.pr, func(a *activity) { a.commentedAt = f.now })
	return nil
}

func noteShown(f *facts, at time.Time, printed func(part) bool) {
	shown := new(metav1.NewTime(at.Truncate(time.Second)))
	f.pr.Status.HeadShownAt = cmp.Or(f.pr.Status.HeadShownAt, shown)
	for _, p := range f.partsThat(func(p part) bool { return p.Plan != nil }) {
		if p.Plan.ShownAt == nil || !p.Plan.Printed && printed(p) {
			p.Plan.ShownAt, p.Plan.Printed = shown, printed(p)
		}
	}
}

// madeFor tells Loam's run from one that somebody made under its name.
func madeFor(f *facts, row comment.Workspace, run *v1alpha1.TerraformRun) bool {
	return run.Spec.PullRequest != nil && run.Spec.PullRequest.Name == f.pr.Name && run.Spec.Workspace == row.Name
}

// detail reads what the row's run left, which the runner has redacted.
func (r *Reconciler) detail(ctx context.Context, f *facts, row comment.Workspace) (detail comment.Detail, _ error) {
	run := &v1alpha1.TerraformRun{}
	if err := r.Live.Get(ctx, client.ObjectKey{Namespace: row.Namespace, Name: row.Run}, run); err != nil || !madeFor(f, row, run) {
		return comment.Detail{Failure: fmt.Sprintf("run %s was deleted; comment `loam plan` for another", row.Run)}, client.IgnoreNotFound(err)
	}
	if run.Status.Phase != v1alpha1.PhaseSucceeded {
		return comment.Detail{Failure: conditions.Read(run.Status.Conditions).Message}, nil
	}
	detail.Plan = run.Status.Plan
	p := part{f.pr.Workspace(run.WorkspaceKey()), f.members[run.WorkspaceKey()]}
	if detail.Plan.HasChanges && p.Outcome == "" && !f.applied(p) {
		detail.Approval = gate.WhyApproval(gate.Facts{Run: run, Workspace: p.ws, Environment: p.env})
	}
	if run.Status.PlanConfigMap == "" {
		return detail, nil
	}
	text := &corev1.ConfigMap{}
	err := r.Live.Get(ctx, client.ObjectKey{Namespace: run.Namespace, Name: run.Status.PlanConfigMap}, text)
	if metav1.IsControlledBy(text, run) {
		detail.Text = text.Data["plan"]
	}
	// The comment holds each plan, split into lines, until it has shared out its room.
	const bytesPerLine = 32
	return detail, cmp.Or(client.IgnoreNotFound(err), memory.Use(ctx, len(detail.Text)+bytesPerLine*strings.Count(detail.Text, "\n")))
}
