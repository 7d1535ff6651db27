package client

import (
	"context"
	"errors"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// SystemNamespace is where the manager runs.
	SystemNamespace = "loam-system"

	// CheckManagerPods is the advice for a manager that does not answer.
	CheckManagerPods = "see `kubectl -n " + SystemNamespace + " get pods`"

	// leaseSlack allows for a change of leader, and for the caller's clock.
	leaseSlack = time.Minute
)

// ErrManagerStopped means that no manager holds the lease.
var ErrManagerStopped = errors.New("the Loam manager is not running, so nothing is planned or applied and status may be old; " +
	CheckManagerPods)

// CheckManager returns ErrManagerStopped if nobody renews the lease of the shard, which is usually "".
// A caller who may not read the lease gets nil.
func (c *Caller) CheckManager(ctx context.Context, shard string) error {
	lease := &coordinationv1.Lease{}
	err := c.Get(ctx, client.ObjectKey{Namespace: SystemNamespace, Name: strings.TrimSuffix("loam-manager-"+shard, "-")}, lease)
	renewed := lease.Spec.RenewTime != nil && time.Since(lease.Spec.RenewTime.Time) < leaseSlack
	held := ptr.Deref(lease.Spec.HolderIdentity, "") != "" && renewed
	if client.IgnoreNotFound(err) == nil && !held {
		return ErrManagerStopped
	}
	return nil
}
