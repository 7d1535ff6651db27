package dashboard

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/client"
)

// fleet holds a row for each workspace. Changes are numbered, so a page asks only for those that it has not seen.
type fleet struct {
	client ctrlclient.WithWatch
	// namespace is empty for all.
	namespace string
	// listedAt is the resourceVersion of the first list.
	listedAt string

	mutex   sync.Mutex
	entries map[string]entry
	version int64
	problem string
	changed chan struct{}
}

type entry struct {
	row             row
	version         int64
	resourceVersion string
}

// loadFleet lists the namespace that was asked for, else all, else the context's.
func loadFleet(ctx context.Context, caller *client.Caller) (*fleet, error) {
	c, err := caller.Client()
	if err != nil {
		return nil, err
	}
	f := &fleet{client: c, namespace: caller.Overrides.Context.Namespace, entries: map[string]entry{}, changed: make(chan struct{})}
	list := &v1alpha1.TerraformWorkspaceList{}
	err = c.List(ctx, list, ctrlclient.InNamespace(f.namespace))
	if apierrors.IsForbidden(err) && f.namespace == "" {
		f.namespace = caller.Namespace()
		err = c.List(ctx, list, ctrlclient.InNamespace(f.namespace))
	}
	f.listedAt = list.ResourceVersion
	f.change(func() { f.replace(list.Items) })
	return f, err
}

func (f *fleet) replace(all []v1alpha1.TerraformWorkspace) {
	listed := make(map[string]bool, len(all))
	for i := range all {
		r := rowOf(&all[i])
		listed[r.Key] = true
		f.put(r, all[i].ResourceVersion)
	}
	for key := range f.entries {
		if !listed[key] {
			f.put(row{Key: key, Gone: true}, "")
		}
	}
}

// keepCurrent follows the cluster until ctx ends. While changes do not arrive, the fleet has a problem.
func (f *fleet) keepCurrent(ctx context.Context, explain func(error) string) {
	for event := range client.Watch(ctx, f.client, f.listedAt, ctrlclient.InNamespace(f.namespace)) {
		f.change(func() {
			if event.All != nil {
				f.replace(event.All.Items)
				return
			}
			f.problem = explain(event.Outage)
			if ws := event.Changed; ws != nil {
				r := rowOf(ws)
				r.Gone = event.Deleted
				f.put(r, ws.ResourceVersion)
			}
		})
	}
}

// change makes one numbered change, and wakes the streams.
func (f *fleet) change(edit func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.version++
	edit()
	close(f.changed)
	f.changed = make(chan struct{})
}

func (f *fleet) put(r row, resourceVersion string) {
	if f.entries[r.Key].resourceVersion != resourceVersion {
		f.entries[r.Key] = entry{r, f.version, resourceVersion}
	}
}

// fleetChanges brings a page's rows to Version.
type fleetChanges struct {
	Version int64  `json:"version"`
	Rows    []row  `json:"rows,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// since gives what changed after version, and a channel that is closed at the next change.
func (f *fleet) since(version int64) (fleetChanges, <-chan struct{}) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	changes := fleetChanges{Version: f.version, Problem: f.problem}
	for _, e := range f.entries {
		if e.version > version {
			changes.Rows = append(changes.Rows, e.row)
		}
	}
	return changes, f.changed
}
