//go:build cluster

package e2e

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestStateOutlivesASyntaxErrorAndItsLossStopsTheRun(t *testing.T) {
	t.Parallel()
	good := Files{"app/main.tf": ValueModuleWithID("1")}
	w := NewWorld(t, good)
	ws := w.Workspace("app", w.InBucket(), Polled)
	first := ws.WaitReady()
	location := first.State.Location
	content := w.ReadState(location)

	w.Repo.Push(Files{"app/main.tf": `resource "terraform_data" {`})
	ws.Wait("the error", func(s Status) bool { return !IsReady(s) && Stalled(s) })
	w.Repo.Push(good)
	ws.WaitReady()
	ws.Reconcile()
	ws.ExpectNoChanges(ws.WaitNextRun(first))
	w.Expect(w.ReadState(location)).To(Equal(content))

	w.DeleteState(location)
	ws.Reconcile()
	w.Expect(Ready(ws.WaitReason(problem.StateMissing)).Message).To(ContainSubstring(location))
	w.Expect(w.Account(StateAccount).Object(location)).Error().To(MatchError(ContainSubstring("NoSuchKey")))

	w.WriteState(location, ForeignState("another", 9))
	ws.Reconcile()
	replaced := ws.WaitReason(problem.StateChanged)
	w.Expect(Ready(replaced).Message).To(ContainSubstring("lineage another"))
	w.Expect(replaced.State.Applies).To(BeEquivalentTo(1))

	w.WriteState(location, ForeignState(first.State.Lineage, first.State.Serial-1))
	ws.Reconcile()
	ws.WaitPendingBecause("went back")
}

func TestStateHasOneOwnerEvenAfterRetain(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID("1")})
	shared := []func(*Spec){w.InBucket(), AtPath("app"), WithState(v1alpha1.StateSpec{Key: w.Namespace + "/shared"})}
	first := w.Workspace("first", shared...)
	first.WaitReady()
	outputs := first.Outputs()
	expectRefused := func(name string) {
		other := w.Workspace(name, shared...)
		w.Expect(Ready(other.WaitReason(problem.StateClaimed)).Message).To(ContainSubstring(w.Namespace + "/first"))
		w.Expect(other.Runs()).To(BeEmpty())
	}
	expectRefused("second")
	first.Delete()
	expectRefused("third")

	first = w.Workspace("first", shared...)
	first.ExpectNoChanges(first.WaitReady())
	w.Expect(first.Outputs()).To(Equal(outputs))
}

func TestStateToAdoptMustExistAndItsFirstChangeWaits(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID(`"new"`)})
	key := w.Namespace + "/legacy"
	ws := w.Workspace("app", w.InBucket(), ApproveNever, WithState(v1alpha1.StateSpec{Key: key, Adopt: true}))
	w.Expect(ws.WaitReason(problem.StateMissing).State.Applies).To(BeZero())

	w.WriteState(DemoBucket+key, ForeignState("legacy", 7))
	ws.Reconcile()
	plan := ws.WaitPendingBecause("already held 1 resources")
	w.Must(plan.Approve(w.User("approver"), plan.ID))
	w.Expect(ws.WaitReady().State.Lineage).To(Equal("legacy"))
	w.Expect(ws.Outputs()).To(Equal(Data{"id": "legacy", "value": "new"}))
}

func TestStateConfigSetsTheKeyAndADynamoDBLock(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID("1") +
		"terraform {\n  backend \"s3\" {\n    dynamodb_table = \"loses\"\n  }\n}\n"})
	w.CreateLockTable(w.Namespace)
	config := Values(`{"key": "` + w.Namespace + `/configured", "dynamodb_table": "` + w.Namespace + `", "max_retries": 3}`)
	ws := w.Workspace("app", w.InBucket(), WithState(v1alpha1.StateSpec{Config: config}))

	location := ws.WaitReady().State.Location
	w.Expect(location).To(Equal(DemoBucket + w.Namespace + "/configured"))
	w.Expect(w.ReadState(location)).To(ContainSubstring(ws.Outputs()["id"]))
	w.Expect(w.AWSCalls(func(call control.AWSCall) bool { return call.Service == "dynamodb" })).To(And(
		ContainElements(HaveField("Action", "PutItem"), HaveField("Action", "DeleteItem")), HaveEach(HaveField("Status", http.StatusOK))))
	w.Expect(w.AWSCalls(func(control.AWSCall) bool { return true })).NotTo(ContainElement(HaveField("Key", HaveSuffix(".tflock"))))
}

func TestStateOfACLIWorkspaceIsItsOwnObject(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID(`"old"`) + OutputBlock("workspace", "terraform.workspace")})
	key := w.Namespace + "/app"
	bucket := w.InBucket()
	untouched := ForeignState("default", 1)
	w.WriteState(DemoBucket+key, untouched)
	w.WriteState(DemoBucket+"env:/blue/"+key, ForeignState("blue", 1))
	in := func(name string, engine v1alpha1.EngineName) *Workspace {
		return w.Workspace(name, bucket, AtPath("app"), WithState(v1alpha1.StateSpec{Key: key, Workspace: name}),
			func(s *Spec) { s.Engine.Name = engine })
	}
	blue, green, red := in("blue", v1alpha1.Terraform), in("green", v1alpha1.Terraform), in("red", v1alpha1.OpenTofu)

	plan := blue.WaitPendingBecause("already held 1 resources")
	w.Must(plan.Approve(w.User("approver"), plan.ID))
	for _, ws := range []*Workspace{blue, green, red} {
		location := ws.WaitReady().State.Location
		w.Expect(location).To(Equal(DemoBucket + "env:/" + ws.Name + "/" + key))
		w.Expect(ws.Outputs()).To(HaveKeyWithValue("workspace", ws.Name))
		w.Expect(w.ReadState(location)).To(ContainSubstring(ws.Outputs()["id"]))
	}
	w.Expect(blue.Outputs()).To(HaveKeyWithValue("id", "legacy"))
	w.Expect(w.ReadState(DemoBucket + key)).To(Equal(untouched))

	w.DeleteState(green.Status().State.Location)
	green.Reconcile()
	w.Expect(green.WaitReason(problem.StateMissing).State.Applies).To(BeEquivalentTo(1))
}
