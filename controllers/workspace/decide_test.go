package workspace

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
)

var noon = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)

// applied is a workspace whose inputs "one" are applied.
func applied() facts {
	env := &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: "dev"}}
	conditions.Summarise(&env.Status.Conditions, 0, conditions.Summary{Health: conditions.Ready, Reason: v1alpha1.ReasonAvailable})
	f := facts{now: noon, env: env, ws: &v1alpha1.TerraformWorkspace{ObjectMeta: metav1.ObjectMeta{Name: "web", UID: "web"}}}
	f.see("one")
	f.finish("web-1", v1alpha1.PhaseSucceeded, true, nil)
	return f
}

func (f *facts) see(fingerprint string) {
	f.inputs, f.inputsErr = &inputs.Metadata{Fingerprint: fingerprint, Revision: source.Revision{CheckedAt: f.now}}, nil
	noteInputs(*f)
}

func (f *facts) cannotSee(err error) {
	f.inputs, f.inputsErr = nil, err
	noteInputs(*f)
}

func (f *facts) run(name string, phase v1alpha1.RunPhase) *v1alpha1.TerraformRun {
	return &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Annotations: map[string]string{v1alpha1.CauseAnnotation: "due"}},
		Spec:       v1alpha1.RunSpec{Workspace: f.ws.Name, Operation: v1alpha1.OperationApply},
		Status: v1alpha1.RunStatus{
			Phase: phase, FinishedAt: new(metav1.NewTime(f.now)), Plan: &v1alpha1.Plan{},
			Inputs: &v1alpha1.RunInputs{WorkspaceUID: f.ws.UID, Fingerprint: f.ws.Status.Fingerprint, Settings: inputs.Settings(f.ws, f.env)},
			Job: &v1alpha1.RunJob{
				PodUID: "pod", Report: &v1alpha1.JobReport{State: &v1alpha1.StateVersion{Lineage: "l", Serial: 1, Resources: 1}},
			},
		},
	}
}

func (f *facts) finish(name string, phase v1alpha1.RunPhase, applyStarted bool, err error) {
	f.end(f.run(name, phase), applyStarted, err)
}

func (f *facts) finishPartial(phase v1alpha1.RunPhase, applyStarted bool, err error) {
	run := f.run("targeted", phase)
	run.Annotations, run.Spec.Targets = nil, []string{"a.b"}
	f.end(run, applyStarted, err)
}

func (f *facts) end(run *v1alpha1.TerraformRun, applyStarted bool, err error) {
	if applyStarted {
		run.Status.ApplyStartedAt = run.Status.FinishedAt
	}
	if err != nil {
		run.Status.Failure = new(conditions.Failure(err))
	}
	recordResult(f.ws, run)
}

func TestDecide(t *testing.T) {
	passing, lasting := problem.Retry(problem.ApplyFailed, "no"), problem.New(problem.PlanFailed, "no")
	failWith := func(f *facts, err error) {
		f.see("two")
		f.finish("web-2", v1alpha1.PhaseFailed, problem.Is(err, problem.ApplyFailed), err)
	}
	for _, tc := range []struct {
		name   string
		change func(*facts)
		starts bool
		health conditions.Health
	}{
		{"applied inputs start nothing", func(*facts) {}, false, conditions.Ready},
		{"new inputs start a run", func(f *facts) { f.see("two") }, true, conditions.Working},
		{"a request starts a run", func(f *facts) {
			f.ws.Annotations = map[string]string{v1alpha1.ReconcileAnnotation: "1"}
		}, true, conditions.Working},
		{"a git outage leaves it Ready", func(f *facts) { f.cannotSee(problem.Retry(problem.GitUnavailable, "429")) }, false, conditions.Ready},
		{"an edit during a git outage is not Ready", func(f *facts) {
			f.ws.Generation++
			f.cannotSee(problem.Retry(problem.GitUnavailable, "429"))
		}, false, conditions.Retrying},
		{"bad input stalls it", func(f *facts) { f.cannotSee(problem.New(problem.InvalidConfiguration, "no")) }, false, conditions.Stalled},
		{"unpublished outputs are not Ready", func(f *facts) {
			f.outputsErr = problem.New(problem.OutputsConflict, "no")
		}, false, conditions.Stalled},
		{"a failure waits for its delay", func(f *facts) { failWith(f, passing) }, false, conditions.Retrying},
		{"a failure is retried after its delay", func(f *facts) {
			failWith(f, passing)
			f.now = f.now.Add(firstRetry)
		}, true, conditions.Working},
		{"a lasting failure is not retried", func(f *facts) {
			failWith(f, lasting)
			f.now = f.now.Add(longestRetry)
		}, false, conditions.Stalled},
		{"an edit of the environment retries at once", func(f *facts) {
			failWith(f, lasting)
			f.env.Generation, f.env.Status.ObservedGeneration = 1, 1
		}, true, conditions.Working},
		{"a revert after a failed plan needs no run", func(f *facts) {
			failWith(f, lasting)
			f.see("one")
		}, false, conditions.Ready},
		{"a revert after a failed apply runs", func(f *facts) {
			failWith(f, passing)
			f.see("one")
		}, true, conditions.Working},
		{"a person's failed destroy that touched nothing changes nothing", func(f *facts) {
			run := f.run("oops", v1alpha1.PhaseFailed)
			run.Annotations, run.Spec.Operation, run.Status.Failure = nil, v1alpha1.OperationDestroy, new(conditions.Failure(passing))
			recordResult(f.ws, run)
			f.now = f.now.Add(firstRetry)
		}, false, conditions.Ready},
		{"a targeted apply is followed by the whole", func(f *facts) {
			f.finishPartial(v1alpha1.PhaseSucceeded, true, nil)
		}, true, conditions.Working},
		{"a targeted apply stands while the workspace is suspended", func(f *facts) {
			f.ws.Spec.Suspend = true
			f.finishPartial(v1alpha1.PhaseSucceeded, true, nil)
		}, false, conditions.Waiting},
		{"a targeted run without changes moves nothing", func(f *facts) {
			f.finishPartial(v1alpha1.PhaseSucceeded, false, nil)
		}, false, conditions.Ready},
		{"a targeted run without changes does not apply new inputs", func(f *facts) {
			f.see("two")
			f.finishPartial(v1alpha1.PhaseSucceeded, false, nil)
		}, true, conditions.Working},
		{"a targeted run's failure does not stall new inputs", func(f *facts) {
			f.see("two")
			f.finishPartial(v1alpha1.PhaseFailed, false, lasting)
		}, true, conditions.Working},
		{"a targeted repair gives failed inputs another try", func(f *facts) {
			failWith(f, lasting)
			f.finishPartial(v1alpha1.PhaseSucceeded, true, nil)
		}, true, conditions.Working},
		{"a run that vanished may have applied", func(f *facts) {
			f.ws.Status.ActiveRun = &v1alpha1.RunReference{Run: "web-2", UID: "web-2"}
			recordLostRun(&f.ws.Status)
		}, true, conditions.Working},
		{"the run of an earlier workspace ends first", func(f *facts) {
			earlier := f.run("web-9", v1alpha1.PhaseApplying)
			earlier.Status.Inputs.WorkspaceUID = "earlier"
			f.runs = append(f.runs, *earlier)
			f.see("two")
		}, false, conditions.Working},
		{"a broken environment starts nothing", func(f *facts) {
			conditions.Summarise(&f.env.Status.Conditions, 0, conditions.OfError(problem.New(problem.AssumeRoleFailed, "no")))
			f.see("two")
		}, false, conditions.Stalled},
	} {
		t.Run(tc.name, func(t *testing.T) {
			g := NewWithT(t)
			f := applied()
			tc.change(&f)
			next := decide(f)
			g.Expect(next.start != nil).To(Equal(tc.starts))
			g.Expect(next.summary.Health).To(Equal(tc.health))
			g.Expect(next.wake).To(BeTemporally(">", f.now))
		})
	}
}

func TestRetriesSlowDownAndKeepWhatWasApplied(t *testing.T) {
	g := NewWithT(t)
	f := applied()
	f.see("two")
	var delays []time.Duration
	for range 80 {
		f.finish("web-2", v1alpha1.PhaseFailed, true, problem.Retry(problem.ApplyFailed, "no"))
		delays = append(delays, f.ws.Status.LastFailure.RetryAt.Sub(f.now))
	}
	g.Expect(delays[:3]).To(Equal([]time.Duration{10 * time.Second, 20 * time.Second, 40 * time.Second}))
	g.Expect(delays[7:]).To(HaveEach(longestRetry))
	g.Expect(f.ws.Status.LastApplied.Run).To(Equal("web-1"))
}

func TestAnApplyThatNeverBeganLeavesTheStateUnmet(t *testing.T) {
	for _, reason := range beforeAnyChange {
		f := applied()
		f.ws.Status = v1alpha1.WorkspaceStatus{}
		run := f.run("web-1", v1alpha1.PhaseFailed)
		run.Status.ApplyStartedAt, run.Status.Failure = run.Status.FinishedAt, &v1alpha1.Failure{Reason: string(reason)}
		run.Status.Job.Report.Failure = run.Status.Failure
		recordResult(f.ws, run)
		NewWithT(t).Expect(f.ws.Status.State).To(Equal(v1alpha1.StateStatus{Applies: 1}), string(reason))
	}
}
