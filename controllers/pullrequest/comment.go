package pullrequest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge/comment"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

// commentFor is what the comment should say. It names no commit of the base, so that unrelated ones cause no edit.
func commentFor(f *facts, ahead *v1alpha1.PullRequestReference) comment.Report {
	spec, status := f.pr.Spec, f.pr.Status
	said := comment.Report{Name: spec.Forge}
	switch {
	case f.closed():
		said.Headline = fmt.Sprintf("Closed without a merge. The plans are discarded, and any workspace that was held goes back to `%s`.",
			spec.BaseBranch)
	case f.merged():
		said.Headline = fmt.Sprintf("Merged as `%.12s`: %s.", spec.MergeCommit, cmp.Or(mergeVerdict(f).text, "no workspace is followed"))
	case !status.Trusted && len(f.members) > 0:
		said.Headline = fmt.Sprintf("Commit `%.12s` is not planned: it is from a fork, or its author has no write access.", spec.Head)
		said.Advice = []string{fmt.Sprintf("A plan runs this code with the workspaces' secrets. "+
			"Somebody with write access can read it, and then comment `loam plan %s`.", spec.Head)}
	default:
		said.Headline = fmt.Sprintf("Commit `%.12s`, merged with `%s`: %s.", spec.Head, spec.BaseBranch, strings.TrimSuffix(status.Summary, "."))
		said.Advice = advice(f)
	}
	if status.Answer != "" {
		said.Notes = []string{status.Answer}
	}
	if f.unchecked > 0 {
		note := fmt.Sprintf("%s could not be checked, because git cannot be read with their settings.", count(f.unchecked, "workspace"))
		said.Notes = append(said.Notes, note)
	}
	for _, p := range f.parts() {
		row := comment.Workspace{Namespace: p.Namespace, Name: p.Name, Environment: p.env.Name}
		if p.Plan != nil {
			row.Counts = &p.Plan.ChangeCounts
		}
		if !p.planning() {
			row.Run = p.Run
		}
		if f.merged() {
			describeMerged(f, p, &row)
		} else {
			describePlan(f, p, &row)
			describeApply(f, p, ahead, &row)
		}
		said.Workspaces = append(said.Workspaces, row)
	}
	for _, b := range f.unplanned {
		said.Workspaces = append(said.Workspaces, comment.Workspace{
			Namespace: b.ws.Namespace, Name: b.ws.Name, Environment: b.env.Name, State: notPlanned, Notes: []string{whyUnplanned(b)},
		})
	}
	return said
}

func advice(f *facts) (lines []string) {
	if f.howMany(func(p part) bool { return p.mayApply() && p.Apply == nil && f.unapplied(p) }) > 0 {
		line := "Once this is approved and its required checks pass, " +
			"somebody who may merge it can comment `loam apply` to apply these plans before the merge."
		if f.behind {
			line += fmt.Sprintf(" It must first be up to date with `%s`.", f.pr.Spec.BaseBranch)
		}
		lines = append(lines, line)
	}
	if held := f.howMany(func(p part) bool { return p.Claimed }); held > 0 {
		lines = append(lines, fmt.Sprintf("This request holds %s until it is merged or closed. Comment `loam unlock` to let go.",
			count(held, "workspace")))
	}
	return append(lines, "Comment `loam plan` to plan again.")
}

func describePlan(f *facts, p part, row *comment.Workspace) {
	switch {
	case p.Failed != "":
		row.State, row.Failed = "plan failed", true
	case p.planning():
		row.State = "planning"
	case p.Plan == nil && p.ws.Spec.Suspend:
		row.State = "suspended"
	case p.Plan == nil:
		row.State = notPlanned
	case p.Plan.Denied:
		row.State, row.Failed = "denied", true
	case !p.Plan.HasChanges:
		row.State = "no changes"
	default:
		row.State = "planned"
	}
	if hold := f.heldByOther(p); hold != nil {
		row.Notes = append(row.Notes, fmt.Sprintf("It is held by %s, whose changes this plan may lack or undo.", hold.PullRequest))
	}
}

func describeApply(f *facts, p part, ahead *v1alpha1.PullRequestReference, row *comment.Workspace) {
	switch failed := f.applyFailure(p); {
	case p.at(v1alpha1.ApplyQueued) && ahead != nil:
		row.State, row.Notes = "queued", []string{fmt.Sprintf("The apply waits its turn, after %s.", ahead)}
	case p.at(v1alpha1.ApplyQueued) && f.awaitsForge():
		row.State, row.Notes = "queued", []string{"The apply waits for the forge to say whether this request can be merged."}
	case p.at(v1alpha1.ApplyQueued):
		row.State = "queued"
		if !p.busy() {
			describeWait(p, row)
		}
	case p.at(v1alpha1.ApplyAccepted):
		row.State = "applying"
	case p.at(v1alpha1.ApplyOrdered):
		row.State = "applying"
		if p.ws.Status.Hold.Ordered() != nil {
			describeWait(p, row)
		}
	case f.applied(p):
		row.State = "applied"
	case failed != nil:
		row.State, row.Failed = "apply failed; "+row.State, true
		row.Notes = append(row.Notes, fmt.Sprintf("The last apply failed, in run `%s`: %s", failed.Run, failed.Failure.Message))
	}
}

// describeWait passes on what keeps the workspace, such as an approval or a window.
func describeWait(p part, row *comment.Workspace) {
	if summary := conditions.Read(p.ws.Status.Conditions); summary.Health != conditions.Ready && !p.busy() {
		row.State, row.Notes = "waiting", append(row.Notes, summary.Reason+": "+summary.Message)
	}
}

func describeMerged(f *facts, p part, row *comment.Workspace) {
	row.State = "applying"
	if p.Outcome != v1alpha1.OutcomeApplied && (f.noticed[p.Key()] || f.heldByOther(p) != nil) {
		describeWait(p, row)
	}
	switch p.Outcome {
	case v1alpha1.OutcomeApplied:
		row.State = "applied"
	case v1alpha1.OutcomeFailed:
		row.State, row.Failed = "apply failed", true
	}
}
