package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/identity"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/outputs"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/storage/state"
	"github.com/loam-operator/loam/internal/storage/store"
)

// shortCommit is how much of a commit the messages show.
const shortCommit = 12

// seeder writes all that a first apply leaves behind, with the manager's own packages and in far fewer calls than a run.
// If the seeded data were wrong, the restarted manager would start runs or write to the API server.
type seeder struct {
	client   client.Client
	resolver *inputs.Resolver
	store    store.Store
	env      v1alpha1.TerraformEnvironment
	// The statuses are copied from a workspace that a run applied, and from that run.
	model    v1alpha1.TerraformWorkspace
	modelRun v1alpha1.TerraformRun
}

func (b *bench) newSeeder(ctx context.Context) (*seeder, error) {
	unlimited := rest.CopyConfig(b.api.Config)
	unlimited.QPS = -1
	c, err := client.New(unlimited, client.Options{Scheme: b.api.Client.Scheme()})
	if err != nil {
		return nil, err
	}
	self, err := identity.Load(ctx, c, systemNamespace, nil)
	if err != nil {
		return nil, err
	}
	s := &seeder{client: c, store: store.NewSecrets(c, dataNamespace), resolver: &inputs.Resolver{
		Cache: c, Live: c, Mirrors: source.NewMirrors(filepath.Join(b.dir, "seeder")), Namespace: systemNamespace, Digest: self.Digest,
	}}
	if err := errors.Join(
		c.Get(ctx, client.ObjectKey{Name: environment}, &s.env),
		c.Get(ctx, workspaceKey(chainLength), &s.model),
	); err != nil {
		return nil, err
	}
	return s, c.Get(ctx, client.ObjectKey{Namespace: s.model.Namespace, Name: s.model.Status.LastApplied.Run}, &s.modelRun)
}

func (s *seeder) write(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
	ws.Finalizers = []string{v1alpha1.Finalizer}
	if err := s.client.Create(ctx, ws); err != nil {
		return err
	}
	resolved, err := s.resolver.Resolve(ctx, ws, &s.env, time.Time{})
	if err != nil {
		return err
	}
	run, err := s.writeRun(ctx, ws, resolved)
	if err != nil {
		return err
	}
	if err := s.writeStore(ctx, ws, run, resolved); err != nil {
		return err
	}
	model := s.model.Status.LastApplied
	if ws.Status, err = replaced(s.model.Status, s.model.Status.State.Location, resolved.Backend.Location, s.model.Name, ws.Name,
		model.Fingerprint, resolved.Fingerprint, model.Commit, resolved.Commit, model.Commit[:shortCommit], resolved.Commit[:shortCommit],
		string(model.UID), string(run.UID)); err != nil {
		return err
	}
	ws.Status.Published = nil
	if err := (outputs.Publisher{Live: s.client, Records: records.Records{Store: s.store}}).Publish(ctx, ws); err != nil {
		return err
	}
	return s.client.Status().Update(ctx, ws)
}

func (s *seeder) writeRun(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, resolved *inputs.Resolved,
) (_ *v1alpha1.TerraformRun, err error) {
	name := strings.Replace(s.modelRun.Name, s.model.Name, ws.Name, 1)
	run := &v1alpha1.TerraformRun{ObjectMeta: kube.ChildOf(ws, name), Spec: *s.modelRun.Spec.DeepCopy()}
	run.Spec.Workspace = ws.Name
	if err := s.client.Create(ctx, run); err != nil {
		return nil, err
	}
	model := s.modelRun.Status.Inputs
	if run.Status, err = replaced(s.modelRun.Status, model.State.Location, resolved.Backend.Location, s.model.Name, ws.Name,
		model.Fingerprint, resolved.Fingerprint, model.Commit, resolved.Commit, model.Commit[:shortCommit], resolved.Commit[:shortCommit],
		string(s.model.UID), string(ws.UID)); err != nil {
		return nil, err
	}
	return run, s.client.Status().Update(ctx, run)
}

func (s *seeder) writeStore(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, run *v1alpha1.TerraformRun, resolved *inputs.Resolved,
) error {
	file := stateFile{Version: 4, Lineage: ws.Name, Serial: s.model.Status.State.Serial}
	encoded, encodeErr := json.Marshal(file)
	snapshot, snapshotErr := resolved.Snapshot()
	own, location := records.Records{Store: s.store}.Of(run), resolved.Backend.Location
	return cmp.Or(
		encodeErr, snapshotErr,
		own.SaveInputs(ctx, resolved.Inputs), own.SaveArtifact(ctx, records.Snapshot, snapshot), own.SaveOutputs(ctx, file.outputs()),
		state.Claims{Store: s.store}.Use(ctx, location, client.ObjectKeyFromObject(ws), environment),
		state.Embedded{Store: s.store}.Write(ctx, location, encoded),
	)
}

// replaced copies a value, with pairs of old and new text replaced in all its fields.
func replaced[T any](model T, pairs ...string) (copied T, err error) {
	encoded, err := json.Marshal(model)
	if err == nil {
		err = json.Unmarshal([]byte(strings.NewReplacer(pairs...).Replace(string(encoded))), &copied)
	}
	return copied, err
}
