package dashboard

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/rules/health"
	"github.com/loam-operator/loam/internal/text/printable"
)

// detail is a workspace with its runs, newest first, and the texts of one of them.
type detail struct {
	Key     string `json:"key"`
	Problem string `json:"problem,omitempty"`
	// Unanswered says that the problem is an outage, so what the page has may still be right.
	Unanswered bool                 `json:"unanswered,omitempty"`
	Message    string               `json:"message"`
	Ref        v1alpha1.GitRef      `json:"ref"`
	Drift      v1alpha1.DriftStatus `json:"drift"`
	HeldBy     string               `json:"heldBy,omitempty"`
	Unmerged   bool                 `json:"unmerged,omitempty"`
	OtherRef   bool                 `json:"otherRef,omitempty"`
	// Warnings are the degrading conditions that Message does not mention.
	Warnings []string  `json:"warnings,omitempty"`
	Runs     []runView `json:"runs,omitempty"`
	Shown    string    `json:"shown,omitempty"`
	// Newer names the default run, if the one asked for is older or gone.
	Newer string `json:"newer,omitempty"`
	Plan  string `json:"plan"`
	// Cut says what Plan lacks, if it is not whole.
	Cut string `json:"cut,omitempty"`
	Log string `json:"log"`
}

type runView struct {
	runIdentity

	Operation   v1alpha1.Operation       `json:"operation"`
	PullRequest *v1alpha1.RunPullRequest `json:"pullRequest,omitempty"`
	CreatedAt   metav1.Time              `json:"createdAt"`
	Message     string                   `json:"message"`
	Approvable  bool                     `json:"approvable"`
	Cancelable  bool                     `json:"cancelable"`
	Status      v1alpha1.RunStatus       `json:"status"`
}

type runIdentity struct {
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	UID       types.UID `json:"uid"`
}

func (d *detail) read(ctx context.Context, caller *client.Caller, o *opened) error {
	ws := &v1alpha1.TerraformWorkspace{}
	if err := caller.Get(ctx, o.key, ws); err != nil {
		return err
	}
	status := health.Of(ws)
	d.Message = printable.Clean(status.Message)
	d.Ref = ws.Spec.Source.Ref
	d.Drift = ws.Status.Drift
	for _, warning := range status.Warnings {
		d.Warnings = append(d.Warnings, printable.Clean(warning))
	}
	if applied := ws.Status.LastApplied; applied != nil {
		d.Unmerged = applied.Unmerged
		d.OtherRef = applied.OtherRef
	}
	if hold := ws.Status.Hold; hold != nil {
		d.HeldBy = printable.Line(hold.PullRequest.String())
	}
	runs, err := caller.Runs(ctx, ws)
	if err != nil || len(runs) == 0 {
		return err
	}
	slices.Reverse(runs)
	for i := range runs {
		d.Runs = append(d.Runs, viewOf(&runs[i]))
	}
	first := defaultRun(ws, client.OwnRuns(runs))
	name := cmp.Or(o.run, first)
	newest := slices.IndexFunc(d.Runs, func(run runView) bool { return run.Name == first || run.Name == name })
	if newest >= 0 && d.Runs[newest].Name != name {
		d.Newer = first
	}
	return d.show(ctx, caller, ws, runs, name)
}

func (d *detail) show(
	ctx context.Context, caller *client.Caller, ws *v1alpha1.TerraformWorkspace, runs []v1alpha1.TerraformRun, name string,
) error {
	if name == "" {
		return nil
	}
	run, err := client.NamedRun(runs, ws, name)
	if err != nil {
		return err
	}
	plan, planErr := caller.PlanExcerpt(ctx, run)
	log, logErr := caller.LogText(ctx, run)
	d.Shown = run.Name
	d.Plan = printable.Clean(plan.Text)
	d.Cut = plan.Cut
	d.Log = printable.Clean(log)
	return cmp.Or(planErr, logErr)
}

// defaultRun names the run that has the workspace, else the newest, if there is any.
func defaultRun(ws *v1alpha1.TerraformWorkspace, newestFirst []v1alpha1.TerraformRun) string {
	if len(newestFirst) == 0 {
		return ""
	}
	active := slices.IndexFunc(newestFirst, func(run v1alpha1.TerraformRun) bool { return ws.Status.ActiveRun.Is(&run) })
	return newestFirst[max(active, 0)].Name
}

func viewOf(run *v1alpha1.TerraformRun) runView {
	return runView{
		runIdentity: runIdentity{run.Namespace, run.Name, run.UID},
		Operation:   run.Spec.Operation,
		PullRequest: run.Spec.PullRequest,
		CreatedAt:   run.CreationTimestamp,
		Message:     printable.Clean(cmp.Or(run.Status.Progress, conditions.Read(run.Status.Conditions).Message)),
		Approvable:  approvable(run),
		Cancelable:  !run.Status.Phase.Finished() && !run.Spec.Cancel,
		Status:      run.Status,
	}
}
