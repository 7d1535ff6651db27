package pullrequest

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
)

func TestWhatIsPlannedAgain(t *testing.T) {
	applyElsewhere := func(f *facts) { f.part("app").ws.Status.State.Applies++ }
	for _, tc := range []struct {
		name     string
		event    func(*facts)
		planning []string
	}{
		{"nothing, at rest", func(*facts) {}, nil},
		{"nothing, for a push that changes no input", func(f *facts) { f.push("2", map[string]string{"app": "a1", "db": "d1"}) }, nil},
		{"what a push changes", func(f *facts) { f.push("2", map[string]string{"app": "a1", "db": "d2", "dns": "n1"}) }, []string{"db", "dns"}},
		{"a workspace that was edited", func(f *facts) { f.part("db").ws.Generation++ }, []string{"db"}},
		{"a workspace that has applied something else", applyElsewhere, []string{"app"}},
		{"a workspace whose state was edited", func(f *facts) { f.part("app").ws.Status.State.Serial++ }, []string{"app"}},
		{"not while it is still at work", func(f *facts) {
			applyElsewhere(f)
			conditions.Summarise(&f.part("app").ws.Status.Conditions, 0,
				conditions.Summary{Health: conditions.Working, Reason: v1alpha1.ReasonApplying})
		}, nil},
		{"nor while another request holds it", func(f *facts) { applyElsewhere(f); f.part("app").ws.Status.Hold = &v1alpha1.Hold{} }, nil},
		{"nor, with an apply queued, while its way back waits", func(f *facts) {
			applyElsewhere(f)
			f.queue("app")
			status := &f.part("app").ws.Status
			status.LastApplied, status.PendingPlan = &v1alpha1.AppliedRun{Unmerged: true}, &v1alpha1.PendingPlan{}
		}, nil},
		{"nor once the base has the change", func(f *facts) { applyElsewhere(f); f.effects[keyOf("app")] = inputs.Effect{Fingerprint: "a1"} },
			nil},
		{"nor while it is suspended", func(f *facts) { applyElsewhere(f); f.part("app").ws.Spec.Suspend = true }, nil},
		{"everything, on request", func(f *facts) { replan(f, writtenAt(noon), "") }, []string{"app", "db"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := shown()
			tc.event(f)
			f.settle()
			NewWithT(t).Expect(f.planning()).To(Equal(tc.planning))
		})
	}
}

func TestALostRunIsMadeAgainButNotForEver(t *testing.T) {
	g, f := NewWithT(t), opened()
	runs := map[string]bool{}
	for f.part("app").planning() {
		runs[f.part("app").Run] = true
		recordPlanResult(f, f.part("app"),
			v1alpha1.RunStatus{Phase: v1alpha1.PhaseFailed, Failure: &v1alpha1.Failure{Reason: string(problem.Interrupted), Transient: true}})
		f.settle()
	}
	g.Expect(runs).To(HaveLen(1 + maxLost))
	f.planAll()
	g.Expect(planVerdict(f)).To(Equal(verdict{forge.Failure, "1 of 2 workspaces could not be planned"}))
}

func TestAnOutageOfGitKeepsThePlans(t *testing.T) {
	g, f := NewWithT(t), shown()
	before := f.pr.Status.DeepCopy()
	f.effects, f.obstacle = nil, problem.Retry(problem.GitUnavailable, "429")
	f.settle()
	g.Expect(&f.pr.Status).To(Equal(before))
}

func TestNoPushEndsAHoldOrLeavesAPlanOfOtherInputs(t *testing.T) {
	changes := rapid.MapOf(rapid.SampledFrom([]string{"app", "db", "dns"}), rapid.SampledFrom([]string{"x", "y"}))
	rapid.Check(t, func(t *rapid.T) {
		g, f := NewWithT(t), shown()
		f.part("db").Claimed = true
		for i, changed := range rapid.SliceOf(changes).Draw(t, "pushes") {
			if f.push(string(rune('a'+i)), changed); rapid.Bool().Draw(t, "plans end") {
				f.planAll()
			}
			g.Expect(f.part("db").Claimed).To(BeTrue())
			for _, p := range f.parts() {
				g.Expect(p.Claimed || changed[p.Name] != "").To(BeTrue())
				g.Expect(p.planning() || p.Plan.Content == "changes of "+changed[p.Name]).To(BeTrue())
			}
			for name := range changed {
				g.Expect(f.pr.Workspace(keyOf(name))).NotTo(BeNil())
			}
		}
	})
}

func TestCommentsAreReadUntilARequestHasBeenQuietForAWhile(t *testing.T) {
	g, seen := NewWithT(t), &activity{}
	var reads []int
	for minute := range 10 {
		updatedAt := noon
		if minute >= 6 {
			updatedAt = noon.Add(6 * time.Minute)
		}
		if seen.unread = false; seen.polled(updatedAt, noon.Add(time.Duration(minute)*time.Minute)) {
			reads = append(reads, minute)
		}
	}
	g.Expect(reads).To(Equal([]int{0, 1, 2, 6, 7, 8}))
}

func TestARecordsNameIsValidAndItsOwn(t *testing.T) {
	g := NewWithT(t)
	seen := map[string]bool{}
	for _, repository := range []string{"h/a/infra", "h/b/infra", "h/a/.infra_", "h/a/___", "h/a/" + string(make([]byte, 300))} {
		for _, name := range []string{"loam", "prod"} {
			made := recordName(repositoryKey(repository, name), 12)
			g.Expect(made).To(MatchRegexp(`^[a-z0-9][-a-z0-9]{0,61}[a-z0-9]$`))
			g.Expect(seen).NotTo(HaveKey(made))
			seen[made] = true
		}
	}
}
