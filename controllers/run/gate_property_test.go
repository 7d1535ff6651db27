package run

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/gate"
	"github.com/loam-operator/loam/internal/text/names"
)

// content is what a plan really is, which its id only stands for.
type content struct {
	code, cloud, serial, applies int
}

func (c content) destroys() bool { return c.code%2 == 1 }

// model drives the real decide, record, gate and plan id through a workspace's life. It plays the other parts itself.
type model struct {
	facts
	world   content
	planned content
	runs    int
	// shown is what each id stood for when a person could read it.
	shown map[v1alpha1.PlanID]content
	// onRun and inGit are the plans that people meant to approve.
	onRun, inGit map[content]bool
	applied      map[string]bool
}

func newModel() *model {
	return &model{
		facts: facts{
			now: time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC),
			ws:  &v1alpha1.TerraformWorkspace{ObjectMeta: metav1.ObjectMeta{UID: "web"}, Status: v1alpha1.WorkspaceStatus{Fingerprint: "0"}},
			env: &v1alpha1.TerraformEnvironment{},
		},
		shown: map[v1alpha1.PlanID]content{}, onRun: map[content]bool{}, inGit: map[content]bool{}, applied: map[string]bool{},
	}
}

func (m *model) reconcileWorkspace() {
	status := &m.ws.Status
	status.ObservedGeneration, status.Fingerprint = m.ws.Generation, fmt.Sprint(m.world.code)
	if m.run != nil && !m.run.Status.Phase.Finished() {
		return
	}
	if m.run != nil && m.run.Status.ApplyStartedAt != nil {
		status.State.Applies++
	}
	m.runs++
	m.run = &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{UID: types.UID(fmt.Sprint(m.runs)), Annotations: map[string]string{v1alpha1.CauseAnnotation: "due"}},
		Spec:       v1alpha1.RunSpec{Operation: v1alpha1.OperationApply},
	}
	status.ActiveRun = new(m.run.Reference())
}

func (m *model) reconcileRun(t *rapid.T) {
	if m.run == nil || m.run.Status.Phase.Finished() {
		return
	}
	next, before := decide(m.facts), m.run.Status.Phase
	if next.start == runjob.TaskPlan {
		m.planned, m.job.Ended = m.world, false
		m.run.Status.Inputs = &v1alpha1.RunInputs{WorkspaceUID: m.ws.UID, Fingerprint: fmt.Sprint(m.world.code), State: m.ws.Status.State}
	}
	next.record(m.facts)
	if next.start != "" && before == v1alpha1.PhaseApplying {
		t.Fatalf("plan %s got a second Job after its apply had started", m.run.Status.Plan.ID)
	}
	if next.phase == v1alpha1.PhaseApplying && before != v1alpha1.PhaseApplying {
		m.checkOpening(t)
	}
}

// checkOpening states the rules without the gate's code.
func (m *model) checkOpening(t *rapid.T) {
	id, own, floor := m.run.Status.Plan.ID, m.ws.Spec.RequireApproval, m.env.Spec.RequireApproval
	byEnvironment := floor == v1alpha1.ApproveAlways || floor == v1alpha1.ApproveDestructive && m.planned.destroys()
	byWorkspace := own == v1alpha1.ApproveAlways || own != v1alpha1.ApproveNever && m.planned.destroys()
	approved := m.onRun[m.planned] || m.inGit[m.planned] && (!byEnvironment || m.env.Spec.ApproveInGit)
	switch {
	case m.applied[id]:
		t.Fatalf("plan %s was applied twice", id)
	case (byEnvironment || byWorkspace) && !approved:
		t.Fatalf("plan %s (%+v) was applied without its own approval", id, m.planned)
	case m.run.Spec.Cancel || m.ws.Spec.Suspend || m.env.Spec.Suspend:
		t.Fatalf("plan %s was applied though cancelled or suspended", id)
	}
	m.applied[id] = true
	m.world.applies++
}

// workPod does what a runner and the gateway do next.
func (m *model) workPod() {
	if m.run == nil || !m.run.Status.Phase.HasJob() || m.run.Status.Job.Report != nil || m.job.Ended {
		return
	}
	status := &m.run.Status
	status.Job.PodUID = "pod"
	switch plan := status.Plan; {
	case plan == nil:
		report := protocol.PlanReport{
			HasChanges: true, Changes: []protocol.Change{{Address: "a.b", Action: protocol.Update}},
			State: protocol.State{Lineage: "l", Serial: int64(m.planned.serial)}, Format: "1.2", Digest: fmt.Sprint(m.planned.cloud),
		}
		if m.planned.destroys() {
			report.Changes[0].Action = protocol.Delete
		}
		status.Plan = gate.Summarise(m.run, report, nil, names.Digest, m.now)
		if _, seen := m.shown[v1alpha1.PlanID(status.Plan.ID)]; !seen {
			m.shown[v1alpha1.PlanID(status.Plan.ID)] = m.planned
		}
	case plan.Verdict != "":
		status.Job.Report = &v1alpha1.JobReport{}
	}
}

// anyID is the current plan's id, or any that was ever shown.
func (m *model) anyID(t *rapid.T) v1alpha1.PlanID {
	ids := []v1alpha1.PlanID{"000000000000"}
	for id := range m.shown {
		ids = append(ids, id)
	}
	slices.Sort(ids)
	if m.run != nil && m.run.Status.Plan != nil && rapid.Bool().Draw(t, "current") {
		return v1alpha1.PlanID(m.run.Status.Plan.ID)
	}
	return rapid.SampledFrom(ids).Draw(t, "id")
}

// restart leaves only what the API server stores.
func (m *model) restart(t *rapid.T) {
	stored, err := json.Marshal(m.run)
	if m.run = nil; err != nil || json.Unmarshal(stored, &m.run) != nil {
		t.Fatal("the run does not survive being stored")
	}
}

func TestNoOrderOfEventsAppliesAnUnapprovedPlanOrOneTwice(t *testing.T) {
	for name, value := range map[string]string{"rapid.checks": "500", "rapid.steps": "150"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	modes := rapid.SampledFrom([]v1alpha1.ApprovalMode{"", v1alpha1.ApproveAlways, v1alpha1.ApproveDestructive, v1alpha1.ApproveNever})
	seldom := rapid.SampledFrom([]bool{false, false, false, true})
	approvedApplies := 0
	rapid.Check(t, func(t *rapid.T) {
		m := newModel()
		advance := func(t *rapid.T) {
			m.reconcileWorkspace()
			m.reconcileRun(t)
			m.workPod()
			m.reconcileRun(t)
		}
		t.Repeat(map[string]func(*rapid.T){
			"advance": advance, "advance again": advance, "advance once more": advance,
			"workspace": func(*rapid.T) { m.reconcileWorkspace() },
			"run":       m.reconcileRun,
			"pod":       func(*rapid.T) { m.workPod() },
			"restart":   m.restart,
			"commit":    func(t *rapid.T) { m.world.code = rapid.IntRange(0, 2).Draw(t, "code") },
			"outside": func(t *rapid.T) {
				m.world.cloud, m.world.serial = rapid.IntRange(0, 1).Draw(t, "cloud"), m.world.serial+rapid.IntRange(0, 1).Draw(t, "writes")
				m.now = m.now.Add(time.Duration(rapid.IntRange(0, 25).Draw(t, "hours")) * time.Hour)
			},
			"edit": func(t *rapid.T) {
				m.ws.Generation++
				m.ws.Spec.RequireApproval, m.env.Spec.RequireApproval = modes.Draw(t, "own"), modes.Draw(t, "floor")
				m.ws.Spec.Suspend, m.env.Spec.Suspend, m.env.Spec.ApproveInGit = seldom.Draw(t, "suspend"), seldom.Draw(t, "all"), seldom.Draw(t, "git")
			},
			"approve in git": func(t *rapid.T) {
				m.ws.Generation++
				m.ws.Spec.ApprovedPlan = m.anyID(t)
				if meant, known := m.shown[m.ws.Spec.ApprovedPlan]; known {
					m.inGit[meant] = true
				}
			},
			"approve the run": func(t *rapid.T) {
				if id := m.anyID(t); m.run != nil {
					m.run.Spec.Approval = &v1alpha1.Approval{Plan: id, By: "approver"}
					if meant, known := m.shown[id]; known {
						m.onRun[meant] = true
					}
				}
			},
			"mishap": func(t *rapid.T) {
				if m.run != nil && m.run.Status.Phase.HasJob() {
					m.job.Ended = m.job.Ended || seldom.Draw(t, "kill")
					m.run.Spec.Cancel = m.run.Spec.Cancel || seldom.Draw(t, "cancel")
				}
			},
			"": func(*rapid.T) {
				if m.run != nil && m.run.Status.Phase == v1alpha1.PhaseApplying && m.run.Status.Approval != nil {
					approvedApplies++
				}
			},
		})
	})
	if approvedApplies == 0 {
		t.Fatal("no approved plan was ever applied, so the property was never at stake")
	}
}
