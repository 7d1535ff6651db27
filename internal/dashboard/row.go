package dashboard

import (
	"path"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/rules/health"
)

// row is what the grid and the graph need of a workspace. Workspaces are named as NAMESPACE/NAME.
type row struct {
	Key          string                `json:"key"`
	Gone         bool                  `json:"gone,omitempty"`
	Repository   string                `json:"repository"`
	Path         string                `json:"path"`
	Environment  string                `json:"environment"`
	Health       health.Level          `json:"health"`
	Reason       string                `json:"reason"`
	Commit       string                `json:"commit,omitempty"`
	AppliedAt    int64                 `json:"appliedAt,omitempty"`
	Drifted      bool                  `json:"drifted,omitempty"`
	Suspended    bool                  `json:"suspended,omitempty"`
	Deleting     bool                  `json:"deleting,omitempty"`
	Pending      *v1alpha1.PendingPlan `json:"pending,omitempty"`
	Upstreams    []string              `json:"upstreams,omitempty"`
	PromotedFrom string                `json:"promotedFrom,omitempty"`
}

func rowOf(ws *v1alpha1.TerraformWorkspace) row {
	status := health.Of(ws)
	source := ws.Spec.Source
	r := row{
		Key:         client.ObjectKeyFromObject(ws).String(),
		Repository:  giturl.Identity(source.URL),
		Path:        path.Clean("/" + source.Path)[1:],
		Environment: ws.Spec.Environment,
		Health:      status.Health,
		Reason:      status.Reason,
		Drifted:     status.Drift != nil,
		Suspended:   ws.Spec.Suspend,
		Deleting:    ws.DeletionTimestamp != nil,
		Pending:     ws.Status.PendingPlan,
	}
	if applied := ws.Status.LastApplied; applied != nil {
		r.Commit = applied.Commit
		r.AppliedAt = applied.Time.UnixMilli()
	}
	for _, upstream := range ws.Upstreams() {
		r.Upstreams = append(r.Upstreams, upstream.String())
	}
	if from := source.Ref.PromoteFrom; from != nil {
		r.PromotedFrom = from.From(ws.Namespace).String()
	}
	return r
}
