package records

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

// Needs says which of a workspace's runs still need their records.
type Needs struct {
	// Exists is set while the workspace does.
	Exists bool
	// Live runs keep everything.
	Live []types.UID
	// Past runs, which the workspace's status refers to, keep all but their plan.
	Past []types.UID
}

// Prune deletes the workspace's records that nothing needs. It calls needs only after it has listed them,
// so that it cannot see the records of a run that needs does not know.
func (r Records) Prune(ctx context.Context, workspace types.UID, needs func() (Needs, error)) error {
	items, err := r.Store.List(ctx, group(workspace))
	if err != nil {
		return err
	}
	needed, err := needs()
	if err != nil {
		return err
	}
	for _, item := range items {
		run, name, _ := strings.Cut(item.Key.Name, ".")
		ofWorkspace := item.Key.Name == notifiedRecord || item.Key.Name == addressesRecord
		if needed.keeps(types.UID(run), name) || ofWorkspace && needed.Exists {
			continue
		}
		if err := r.Store.Delete(ctx, item.Key); err != nil {
			return fmt.Errorf("deleting the record %s: %w", item.Key.Name, err)
		}
	}
	return nil
}

func (n Needs) keeps(run types.UID, name string) bool {
	isPlan := name == string(protocol.PlanArchive) || name == string(protocol.PlanJSON)
	return slices.Contains(n.Live, run) || slices.Contains(n.Past, run) && !isPlan
}

// Sweep deletes the records of workspaces that went without their finalizer, as when the CRDs were removed.
// It lists the records first, so that a workspace created meanwhile never loses its records.
func (r Records) Sweep(ctx context.Context, live client.Reader) error {
	items, err := r.Store.List(ctx, "")
	if err != nil {
		return err
	}
	workspaces := &metav1.PartialObjectMetadataList{}
	workspaces.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("TerraformWorkspaceList"))
	if err := live.List(ctx, workspaces); err != nil {
		return err
	}
	inUse := map[string]bool{}
	for _, ws := range workspaces.Items {
		inUse[group(ws.UID)] = true
	}
	for _, item := range items {
		if strings.HasPrefix(item.Key.Group, group("")) && !inUse[item.Key.Group] && time.Since(item.Created) > orphanRetention {
			err = errors.Join(err, r.Store.Delete(ctx, item.Key))
		}
	}
	return err
}

const orphanRetention = 24 * time.Hour
