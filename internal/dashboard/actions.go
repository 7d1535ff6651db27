package dashboard

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/text/printable"
)

const maxRequestBytes = 4 << 10

// request names the run, and the plan, that the page showed.
type request struct {
	runIdentity

	Plan string `json:"plan"`
}

type runAction func(ctx context.Context, run *v1alpha1.TerraformRun, planID string) (answer string, err error)

// onRun acts on the run that the page showed, and never on a later one of the same name.
func (s *Server) onRun(act runAction) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var asked request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&asked); err != nil {
			http.Error(w, "the request cannot be read: "+err.Error(), http.StatusBadRequest)
			return
		}
		run := &v1alpha1.TerraformRun{}
		err := s.caller.Get(r.Context(), ctrlclient.ObjectKey{Namespace: asked.Namespace, Name: asked.Name}, run)
		if err == nil && run.UID != asked.UID {
			err = fmt.Errorf("run %s was replaced by another of that name; review that one", run.Name)
		}
		var answer string
		if err == nil {
			answer, err = act(r.Context(), run, asked.Plan)
		}
		if err != nil {
			http.Error(w, s.explain(err), http.StatusConflict)
			return
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, answer) // A browser that has gone needs no answer.
	}
}

func approvable(run *v1alpha1.TerraformRun) bool {
	return client.Waits(run) && run.Status.Plan != nil && run.Spec.Approval == nil
}

func (s *Server) approve(ctx context.Context, run *v1alpha1.TerraformRun, planID string) (string, error) {
	if !approvable(run) || run.Status.Plan.ID != planID {
		return "", fmt.Errorf("plan %q of run %s does not wait for approval; review the workspace's newest run", planID, run.Name)
	}
	return "", s.caller.Approve(ctx, run, planID)
}

func (s *Server) cancel(ctx context.Context, run *v1alpha1.TerraformRun, _ string) (string, error) {
	if run.Status.Phase.Finished() {
		return "", fmt.Errorf("run %s has already ended, as %s", run.Name, run.Status.Phase)
	}
	return "", s.caller.Cancel(ctx, run)
}

// wholePlan is not in the stream, because it can take many megabytes.
func (s *Server) wholePlan(ctx context.Context, run *v1alpha1.TerraformRun, planID string) (string, error) {
	if run.Status.Plan == nil || run.Status.Plan.ID != planID {
		return "", fmt.Errorf("run %s has no plan %q; review the workspace's newest run", run.Name, planID)
	}
	text, err := s.caller.PlanText(ctx, run)
	return printable.Clean(text), err
}
