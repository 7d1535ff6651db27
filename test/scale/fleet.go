package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

const (
	systemNamespace = "loam-system"
	dataNamespace   = "loam-data"
	environment     = "bench"
	teams           = 50
	// chainLength workspaces, the first ones, each take an output of the one before.
	chainLength = 6
)

func workspaceKey(i int) client.ObjectKey {
	return client.ObjectKey{Namespace: fmt.Sprintf("team-%02d", i/chainLength%teams), Name: fmt.Sprintf("stack-%04d", i)}
}

func (b *bench) workspace(i int) *v1alpha1.TerraformWorkspace {
	key := workspaceKey(i)
	ws := &v1alpha1.TerraformWorkspace{
		ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name},
		Spec: v1alpha1.WorkspaceSpec{
			Environment: environment,
			Source:      v1alpha1.Source{URL: b.repo.url, Path: stackPath(i), Interval: &metav1.Duration{Duration: *poll}},
			Drift:       v1alpha1.DriftSpec{Action: v1alpha1.DriftIgnore},
		},
	}
	if 0 < i && i < chainLength {
		ws.Spec.VariablesFrom = []v1alpha1.VariableSource{{Name: "upstream", WorkspaceOutput: &v1alpha1.OutputReference{
			WorkspaceReference: v1alpha1.WorkspaceReference{Name: workspaceKey(i - 1).Name}, Output: "id",
		}}}
	}
	return ws
}

// install creates what Loam's manifests and an administrator would.
func (b *bench) install(ctx context.Context) (err error) {
	var tenants []string
	for i := range teams {
		tenants = append(tenants, workspaceKey(i*chainLength).Namespace)
	}
	create := func(object client.Object) { err = errors.Join(err, b.api.Client.Create(ctx, object)) }
	for _, name := range append([]string{systemNamespace, v1alpha1.RunsNamespace}, tenants...) {
		create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.RunsNamespace, Name: "loam-runner"}})
	create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: systemNamespace, Name: "loam-webhook"},
		StringData: map[string]string{"token": webhookToken},
	})
	create(&v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: environment}, Spec: v1alpha1.EnvironmentSpec{
		Allow: v1alpha1.Allow{Namespaces: tenants, Repositories: []string{"*"}}, RequireApproval: v1alpha1.ApproveNever,
	}})
	return err
}

// grow adds applied workspaces until there are size.
func (b *bench) grow(ctx context.Context, size int) error {
	if err := b.growByRuns(ctx, min(size, *applied)); err != nil {
		return err
	}
	began := time.Now()
	b.manager.stop()
	seeds, err := b.newSeeder(ctx)
	if err != nil {
		return err
	}
	err = inParallel(ctx, b.size, size, func(ctx context.Context, i int) error { return seeds.write(ctx, b.workspace(i)) })
	log.Printf("wrote %d applied workspaces in %.0f s", size-b.size, time.Since(began).Seconds())
	b.size = size
	return err
}

func (b *bench) growByRuns(ctx context.Context, size int) error {
	if size <= b.size {
		return nil
	}
	if _, err := b.restart(ctx); err != nil {
		return err
	}
	began := time.Now()
	createWorkspace := func(ctx context.Context, i int) error { return b.api.Client.Create(ctx, b.workspace(i)) }
	if err := inParallel(ctx, b.size, size, createWorkspace); err != nil {
		return err
	}
	if err := b.awaitApplied(ctx, b.size, size); err != nil {
		return err
	}
	_, peak, err := b.manager.memory()
	log.Printf("applied %d workspaces in %.0f s, with a peak of %.0f MiB", size-b.size, time.Since(began).Seconds(), peak)
	b.size = size
	return err
}

// awaitApplied waits until the workspaces in a range are Ready with no run, and the manager has cleaned up.
func (b *bench) awaitApplied(ctx context.Context, from, to int) error {
	for i := from; i < to; i++ {
		if err := await(ctx, workspaceKey(i).String(), 100*time.Millisecond, func() (bool, error) {
			ws := &v1alpha1.TerraformWorkspace{}
			err := b.api.Client.Get(ctx, workspaceKey(i), ws)
			summary := conditions.Read(ws.Status.Conditions)
			if summary.Health == conditions.Stalled || ws.Status.LastFailure != nil {
				err = fmt.Errorf("%s: %s", summary.Reason, summary.Message)
			}
			return summary.Health == conditions.Ready && ws.UpToDate() && ws.Status.ActiveRun == nil, err
		}); err != nil {
			return err
		}
	}
	return b.manager.awaitIdle(ctx, 0)
}

func inParallel(ctx context.Context, from, to int, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i := from; i < to; i++ {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}
