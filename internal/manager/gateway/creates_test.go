package gateway

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/creates"
	"github.com/loam-operator/loam/internal/storage/state"
	"github.com/loam-operator/loam/internal/storage/store"
)

func TestOnlyAnApplyChangesTheRecordOfCreates(t *testing.T) {
	f := newFixture(t)
	token, record := f.ownToken(), protocol.Creates{Listed: []protocol.Creation{creates.Assumed("queue.a", false)}}
	stored := func() (protocol.Creates, error) { return f.gateway.earlierCreates(t.Context(), f.run) }
	resultIn := func(phase v1alpha1.RunPhase, result protocol.Result) {
		f.edit(func(status *v1alpha1.RunStatus) { status.Phase, status.Job.Report = phase, nil })
		f.Expect(f.call(token, http.MethodPost, protocol.ResultRoute, encoded(f, result)).Code).To(Equal(http.StatusOK))
	}
	f.Expect(f.call(token, http.MethodPost, protocol.CreatesRoute, encoded(f, record)).Code).To(Equal(http.StatusForbidden))
	f.edit(func(status *v1alpha1.RunStatus) { status.Phase = v1alpha1.PhaseApplying })
	f.Expect(f.call(token, http.MethodPost, protocol.CreatesRoute, encoded(f, record)).Code).To(Equal(http.StatusOK))

	resultIn(v1alpha1.PhaseApplying, protocol.Result{})
	resultIn(v1alpha1.PhasePlanning, protocol.Result{Creates: &protocol.Creates{}})
	f.Expect(stored()).To(Equal(record))
	resultIn(v1alpha1.PhaseApplying, protocol.Result{Creates: &protocol.Creates{}})
	f.Expect(stored()).To(BeZero())
	f.Expect(f.gateway.State.Store.List(t.Context(), state.Group(f.run.Status.Inputs.State.Location))).To(BeEmpty())
}

func TestTheRecordOfCreatesKeepsItsFormatAndADamagedOneStillCounts(t *testing.T) {
	f := newFixture(t)
	read := func(content string) (protocol.Creates, error) {
		key := store.Key{Group: state.Group(f.run.Status.Inputs.State.Location), Name: "creates"}
		f.Expect(f.gateway.State.Store.Put(t.Context(), key, []byte(content))).To(Succeed())
		return f.gateway.earlierCreates(t.Context(), f.run)
	}
	f.Expect(read(`{"version":1,"value":{"run":"r","unlisted":2,` +
		`"listed":[{"stage":"Planned","address":"queue.a","addressKey":"a020f8a4902ddef317ad","replaces":true}]}}`)).
		To(Equal(protocol.Creates{Unlisted: 2, Listed: []protocol.Creation{creates.Assumed("queue.a", true)}}))
	f.Expect(read(`{"version":1,"val`)).To(Equal(protocol.Creates{Unlisted: 1}))
}
