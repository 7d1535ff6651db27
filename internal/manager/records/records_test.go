package records_test

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/drift"
	"github.com/loam-operator/loam/internal/storage/store"
	"github.com/loam-operator/loam/test/apiserver"
)

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

// fixture is a store of its own, in Secrets.
type fixture struct {
	*WithT
	records.Records
	ctx       context.Context
	namespace string
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	namespace := server.Namespace(t)
	return fixture{NewWithT(t), records.Records{Store: store.NewSecrets(server.Client, namespace)}, t.Context(), namespace}
}

func (f fixture) run(workspace, run types.UID) records.Run {
	return f.Of(&v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{UID: run}, Status: v1alpha1.RunStatus{Inputs: &v1alpha1.RunInputs{WorkspaceUID: workspace}},
	})
}

// keys lists what is stored, as GROUP/NAME.
func (f fixture) keys() (keys []string) {
	items, err := f.Store.List(f.ctx, "")
	f.Expect(err).NotTo(HaveOccurred())
	for _, item := range items {
		keys = append(keys, item.Key.String())
	}
	return keys
}

func TestARunsRecordsAreFoundFromItsWorkspaceAndItsSiblings(t *testing.T) {
	f := newFixture(t)
	in := inputs.Inputs{Commit: "abc", Module: protocol.Module{Secrets: [][]byte{{0xff, 0}}}}
	outputs := []protocol.Output{{Name: "id", Value: []byte("12345678901234567890.10"), Sensitive: true}}
	f.Expect(f.run("app", "first").SaveInputs(f.ctx, in)).To(Succeed())
	f.Expect(f.run("app", "first").SaveOutputs(f.ctx, outputs)).To(Succeed())
	f.Expect(f.run("app", "first").SaveArtifact(f.ctx, protocol.Dependencies, []byte("modules"))).To(Succeed())

	first := v1alpha1.RunReference{UID: "first"}
	ws := &v1alpha1.TerraformWorkspace{ObjectMeta: metav1.ObjectMeta{UID: "app"}}
	ws.Status.LastApplied = &v1alpha1.AppliedRun{RunReference: first}
	f.Expect(f.OfPast(ws, first).Inputs(f.ctx)).To(Equal(in))
	f.Expect(f.LastOutputs(f.ctx, ws)).To(Equal(outputs))
	f.Expect(f.run("app", "second").Sibling(first).Artifact(f.ctx, protocol.Dependencies)).To(BeEquivalentTo("modules"))

	f.Expect(f.run("app", "second").Inputs(f.ctx)).Error().To(MatchError(store.ErrNotFound))
	f.Expect(f.run("db", "first").Outputs(f.ctx)).Error().To(MatchError(store.ErrNotFound))
	f.Expect(f.run("app", "second").Artifact(f.ctx, protocol.Dependencies)).To(BeNil(), "an artifact is optional")
}

func TestAddressesAreReadOnlyForAStatusThatHidesSome(t *testing.T) {
	f := newFixture(t)
	const shown = `terraform_data.user["***"] #0123abcd`
	ws := &v1alpha1.TerraformWorkspace{ObjectMeta: metav1.ObjectMeta{UID: "app"}}
	ws.Status.Drift.Unsettled = []string{shown}
	f.Expect(f.Addresses(f.ctx, ws)).To(BeEmpty(), "a missing record is no error")

	addresses := drift.Addresses{shown: `terraform_data.user["s3cret"]`}
	f.Expect(f.SaveAddresses(f.ctx, ws.UID, addresses)).To(Succeed())
	f.Expect(f.Addresses(f.ctx, ws)).To(Equal(addresses))

	ws.Status.Drift.Unsettled = []string{"terraform_data.plain"}
	f.Expect(f.Addresses(f.ctx, ws)).To(BeEmpty())
}

func TestPruneKeepsWhatIsNeeded(t *testing.T) {
	const app, db = "workspace-app/", "workspace-db/other.inputs"
	for name, c := range map[string]struct {
		needs records.Needs
		kept  []string
	}{
		"a live run keeps everything": {
			records.Needs{Live: []types.UID{"run"}}, []string{app + "run.inputs", app + "run.plan-archive", app + "run.plan-json", db},
		},
		"a past run keeps all but its plan": {records.Needs{Past: []types.UID{"run"}}, []string{app + "run.inputs", db}},
		"a workspace keeps its own records": {records.Needs{Exists: true}, []string{app + "addresses", app + "told", db}},
		"a deleted workspace keeps nothing": {records.Needs{}, []string{db}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			run := f.run("app", "run")
			f.Expect(errors.Join(
				run.SaveInputs(f.ctx, inputs.Inputs{}),
				run.SaveArtifact(f.ctx, protocol.PlanArchive, []byte("plan")),
				run.SaveArtifact(f.ctx, protocol.PlanJSON, []byte("{}")),
				f.SaveAddresses(f.ctx, "app", drift.Addresses{}),
				f.SaveNotified(f.ctx, "app", nil),
				f.run("db", "other").SaveInputs(f.ctx, inputs.Inputs{}),
			)).To(Succeed())
			f.Expect(f.Prune(f.ctx, "app", func() (records.Needs, error) { return c.needs, nil })).To(Succeed())
			f.Expect(f.keys()).To(ConsistOf(c.kept))
		})
	}
}

func TestPruneSparesARunThatStartsMeanwhileAndDeletesNothingWhenUnsure(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.run("app", "old").SaveInputs(f.ctx, inputs.Inputs{})).To(Succeed())
	outage := errors.New("the API server does not answer")
	f.Expect(f.Prune(f.ctx, "app", func() (records.Needs, error) { return records.Needs{}, outage })).To(MatchError(outage))
	f.Expect(f.keys()).To(ConsistOf("workspace-app/old.inputs"))

	startRun := func() (records.Needs, error) {
		return records.Needs{}, f.run("app", "new").SaveInputs(f.ctx, inputs.Inputs{})
	}
	f.Expect(f.Prune(f.ctx, "app", startRun)).To(Succeed())
	f.Expect(f.keys()).To(ConsistOf("workspace-app/new.inputs"))
}

// aged is a store whose blobs were written over a day ago.
type aged struct{ store.Store }

func (s aged) List(ctx context.Context, group string) ([]store.Item, error) {
	items, err := s.Store.List(ctx, group)
	for i := range items {
		items[i].Created = items[i].Created.Add(-25 * time.Hour)
	}
	return items, err
}

func TestSweepDeletesOnlyOldRecordsOfWorkspacesThatAreGone(t *testing.T) {
	f := newFixture(t)
	ws := &v1alpha1.TerraformWorkspace{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "app"},
		Spec:       v1alpha1.WorkspaceSpec{Environment: "dev", Source: v1alpha1.Source{URL: "https://git.example.com/infra.git"}},
	}
	f.Expect(server.Client.Create(f.ctx, ws)).To(Succeed())
	f.Expect(f.run(ws.UID, "run").SaveInputs(f.ctx, inputs.Inputs{})).To(Succeed())
	f.Expect(f.run("gone", "run").SaveInputs(f.ctx, inputs.Inputs{})).To(Succeed())
	f.Expect(f.Store.Put(f.ctx, store.Key{Group: "state", Name: "gone"}, []byte("{}"))).To(Succeed())

	f.Expect(f.Sweep(f.ctx, server.Client)).To(Succeed())
	f.Expect(f.keys()).To(HaveLen(3))

	f.Expect(records.Records{Store: aged{f.Store}}.Sweep(f.ctx, server.Client)).To(Succeed())
	f.Expect(f.keys()).To(ConsistOf("workspace-"+string(ws.UID)+"/run.inputs", "state/gone"))
}

func TestWhatWasNotifiedIsKeptForEachWorkspace(t *testing.T) {
	f := newFixture(t)
	sent, err := f.Notified(f.ctx, "app")
	f.Expect(err).NotTo(HaveOccurred())
	sent["team"] = map[v1alpha1.NotificationEvent]string{v1alpha1.EventFailed: "PlanFailed abc"}
	f.Expect(f.SaveNotified(f.ctx, "app", sent)).To(Succeed())
	f.Expect(f.Notified(f.ctx, "app")).To(Equal(sent))
	f.Expect(f.Notified(f.ctx, "db")).To(BeEmpty())
}
