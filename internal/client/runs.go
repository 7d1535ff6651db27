package client

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/problem"
)

// Runs are the workspace's runs, oldest first, with those of pull requests.
func (c *Caller) Runs(ctx context.Context, ws *v1alpha1.TerraformWorkspace) ([]v1alpha1.TerraformRun, error) {
	cluster, err := c.Client()
	if err != nil {
		return nil, err
	}
	namespaces := []string{ws.Namespace}
	if active := ws.Status.ActiveRun; active != nil && active.Namespace != "" {
		namespaces = append(namespaces, active.Namespace)
	}
	var runs []v1alpha1.TerraformRun
	for _, namespace := range namespaces {
		list := &v1alpha1.TerraformRunList{}
		if err := cluster.List(ctx, list, client.InNamespace(namespace), client.MatchingFields{kube.WorkspaceField: ws.Name}); err != nil {
			return nil, err
		}
		runs = append(runs, list.Items...)
	}
	runs = slices.DeleteFunc(runs, func(run v1alpha1.TerraformRun) bool {
		return run.WorkspaceKey() != client.ObjectKeyFromObject(ws) || !run.BelongsTo(ws)
	})
	slices.SortFunc(runs, kube.OldestFirst)
	return runs, nil
}

// OwnRuns leaves out the plans of pull requests, which a command takes only by their name.
func OwnRuns(runs []v1alpha1.TerraformRun) []v1alpha1.TerraformRun {
	return slices.DeleteFunc(slices.Clone(runs), func(run v1alpha1.TerraformRun) bool { return run.Spec.PullRequest != nil })
}

// NamedRun is the one of runs that has the name.
func NamedRun(runs []v1alpha1.TerraformRun, ws *v1alpha1.TerraformWorkspace, name string) (*v1alpha1.TerraformRun, error) {
	if i := slices.IndexFunc(runs, func(run v1alpha1.TerraformRun) bool { return run.Name == name }); i >= 0 {
		return &runs[i], nil
	}
	return nil, fmt.Errorf("workspace %s has no run %q; `loam history %[1]s` lists its runs", ws.Name, name)
}

// Start creates a run of the workspace, with a generated name.
func (c *Caller) Start(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, purpose string, spec v1alpha1.RunSpec,
) (*v1alpha1.TerraformRun, error) {
	cluster, err := c.Client()
	if err != nil {
		return nil, err
	}
	spec.Workspace = ws.Name
	run := &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{Namespace: ws.Namespace, GenerateName: ws.Name + "-" + purpose + "-"},
		Spec:       spec,
	}
	return run, cluster.Create(ctx, run)
}

// Approve approves that plan and no other, in the caller's name. It updates run.
func (c *Caller) Approve(ctx context.Context, run *v1alpha1.TerraformRun, planID string) error {
	user, err := c.User(ctx)
	if err != nil {
		return err
	}
	return c.patchRun(ctx, run, runChange{Approval: &v1alpha1.Approval{Plan: v1alpha1.PlanID(planID), By: user}})
}

// Cancel asks the run to stop. It updates run.
func (c *Caller) Cancel(ctx context.Context, run *v1alpha1.TerraformRun) error {
	return c.patchRun(ctx, run, runChange{Cancel: true})
}

type runChange struct {
	Approval *v1alpha1.Approval `json:"approval,omitempty"`
	Cancel   bool               `json:"cancel,omitempty"`
}

// patchRun sends the UID along, so that a later run of the same name refuses the patch.
func (c *Caller) patchRun(ctx context.Context, run *v1alpha1.TerraformRun, change runChange) error {
	cluster, err := c.Client()
	if err != nil {
		return err
	}
	patch, err := json.Marshal(struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     runChange         `json:"spec"`
	}{metav1.ObjectMeta{UID: run.UID}, change})
	if err != nil {
		return err
	}
	return cluster.Patch(ctx, run, client.RawPatch(types.MergePatchType, patch))
}

// Waits reports whether the gate holds the run's plan: for approval, a window, a policy or a suspension.
func Waits(run *v1alpha1.TerraformRun) bool {
	summary := conditions.Read(run.Status.Conditions)
	answered := run.Spec.Cancel || run.Spec.Approval != nil && summary.Reason == v1alpha1.ReasonAwaitingApproval
	return run.Status.Phase == v1alpha1.PhaseAwaitingApproval && summary.Health != conditions.Working && !answered
}

// Failure says why a run ended without success. It is nil for any other run.
func Failure(run *v1alpha1.TerraformRun) error {
	if !run.Status.Phase.Finished() || run.Status.Phase == v1alpha1.PhaseSucceeded {
		return nil
	}
	summary := conditions.Read(run.Status.Conditions)
	return problem.New(problem.Reason(summary.Reason), "run %s ended with %s: %s", run.Name, summary.Reason, summary.Message)
}
