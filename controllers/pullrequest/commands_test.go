package pullrequest

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

func TestWhatAnApplyCommandMeans(t *testing.T) {
	for _, tc := range []struct {
		name    string
		change  func(*facts)
		named   []string
		chosen  int
		refusal string
	}{
		{name: "every changed workspace", chosen: 2},
		{name: "those that it names, once", named: []string{"db", "shop/db"}, chosen: 1},
		{name: "none that only a merge applies", change: func(f *facts) { f.part("db").ws.Spec.PullRequests.ApplyBeforeMerge = false },
			chosen: 1},
		{name: "none that is on its way", change: func(f *facts) { f.queue("db") }, chosen: 1},
		{name: "an applier, however spelt", change: func(f *facts) { f.part("db").env.Spec.PullRequests.Appliers = []string{"@writer"} },
			chosen: 2},
		{name: "another writer", change: func(f *facts) { f.part("db").env.Spec.PullRequests.Appliers = []string{"lead"} }, refusal: "appliers"},
		{name: "an unchanged workspace", named: []string{"dns"}, refusal: "changes no workspace `dns`"},
		{name: "an environment's default", change: func(f *facts) { f.part("db").env.Spec.PullRequests.ApplyBeforeMerge = false },
			refusal: "applyBeforeMerge"},
		{name: "an untrusted commit", change: func(f *facts) { f.pr.Status.Trusted = false }, refusal: "loam plan"},
		{name: "a plan under way", change: func(f *facts) { forgetPlan(f.part("db").PullRequestWorkspace) }, refusal: "has no plan"},
		{name: "a denied plan", change: func(f *facts) { f.part("db").Plan.Denied = true }, refusal: "denies"},
		{name: "a plan that the comment lacks", change: func(f *facts) { f.part("db").Plan.ShownAt = nil }, refusal: "only after the command"},
		{name: "a plan that it had no room for", change: func(f *facts) { f.part("db").Plan.Printed = false }, refusal: "no room"},
		{name: "that plan, by name", change: func(f *facts) { f.part("db").Plan.Printed = false }, named: []string{"db"}, chosen: 1},
		{name: "a plan that came after the command", change: func(f *facts) {
			f.push("2", map[string]string{"app": "a1", "db": "d2"})
			f.planAll()
			noteShown(f, noon.Add(time.Minute), always)
		}, refusal: "`shop/db` has a plan that was shown only after"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			g, f := NewWithT(t), shown()
			if tc.change != nil {
				tc.change(f)
			}
			chosen, refusal := choose(f, writtenAt(noon.Add(time.Second)), tc.named)
			g.Expect(chosen).To(HaveLen(tc.chosen))
			g.Expect(refusal).To(ContainSubstring(tc.refusal))
		})
	}
}

func TestWhichAskTrustsAFork(t *testing.T) {
	for _, tc := range []struct {
		name, commit string
		after        time.Duration
		trusts       bool
	}{
		{"one after the comment named the commit", "", time.Second, true},
		{"not one from before", "", -time.Second, false},
		{"one that names the commit, at any time", "0123456789ABCDEF", -time.Second, true},
		{"not one that names another", "0123456789abcdee", time.Second, false},
		{"not one with only the start of it", "0123456789ab", time.Second, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := shown()
			f.pr.Status.Trusted = false
			replan(f, writtenAt(noon.Add(tc.after)), tc.commit)
			NewWithT(t).Expect(f.pr.Status.Trusted).To(Equal(tc.trusts))
		})
	}
}

func TestTheStrictestEnvironmentSetsTheApprovals(t *testing.T) {
	g, f := NewWithT(t), shown()
	one := forge.Review{Approvers: []string{"a"}}
	g.Expect(judgeReview(forge.Review{}, f.parts(), "")).To(ContainSubstring("needs 1 approval "))
	g.Expect(judgeReview(one, f.parts(), "")).To(BeEmpty())
	g.Expect(judgeReview(forge.Review{Approvers: one.Approvers, Objectors: []string{"b"}}, f.parts(), "")).
		To(ContainSubstring("`b` asked for changes"))
	parts := f.parts()
	parts[1].env = &v1alpha1.TerraformEnvironment{Spec: v1alpha1.EnvironmentSpec{PullRequests: v1alpha1.PullRequestRules{Approvals: 2}}}
	g.Expect(judgeReview(one, parts, "")).To(ContainSubstring("needs 2 approvals"))
}

func TestAQueuedApplyOutlivesOnlyTheSamePlan(t *testing.T) {
	again := func(content string) func(*facts) {
		return func(f *facts) {
			f.part("app").ws.Status.State.Applies++
			f.settle()
			f.planned("app", content)
		}
	}
	for name, tc := range map[string]struct {
		event func(*facts)
		stays bool
	}{
		"the same plan":                {again("changes of a1"), true},
		"another plan":                 {again("other changes"), false},
		"a push that changes no input": {func(f *facts) { f.push("2", map[string]string{"app": "a1"}) }, false},
		"an unlock":                    {func(f *facts) { unlock(f) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := shown()
			f.queue("app")
			tc.event(f)
			NewWithT(t).Expect(f.part("app").Apply != nil).To(Equal(tc.stays))
		})
	}
}

func TestALaterCommitDoesNotTurnAFailedMergeIntoASuccess(t *testing.T) {
	g, f := NewWithT(t), shown()
	f.pr.Spec.State, f.pr.Status.Merged = v1alpha1.PullRequestMerged, true
	reach := func(name, fingerprint string, health conditions.Health) {
		f.part(name).ws.Status.Fingerprint = fingerprint
		conditions.Summarise(&f.part(name).ws.Status.Conditions, 0, conditions.Summary{Health: health, Reason: "Some"})
		judgeOutcome(f.part(name))
	}
	reach("app", "a1", conditions.Retrying)
	reach("db", "d1", conditions.Retrying)
	reach("app", "a1", conditions.Ready)
	g.Expect(f.ended()).To(BeFalse())
	reach("db", "d2", conditions.Ready)
	g.Expect(mergeVerdict(f)).To(Equal(verdict{forge.Failure, "1 of 2 workspaces could not be applied"}))
	g.Expect(f.ended()).To(BeTrue())
}

func TestTheApplyStatusCanBeARequiredCheck(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*facts)
		state  forge.State
	}{
		"pending while something is not applied": {func(*facts) {}, forge.Pending},
		"successful with nothing to apply":       {func(f *facts) { f.push("2", nil) }, forge.Success},
		"pending for a commit that is unplanned": {func(f *facts) { f.push("2", nil); f.pr.Status.Trusted = false }, forge.Pending},
		"absent where nothing applies early":     {func(f *facts) { f.part("app").env.Spec.PullRequests.ApplyBeforeMerge = false }, ""},
		"taken back on closing": {func(f *facts) {
			f.pr.Spec.State = v1alpha1.PullRequestClosed
			f.pr.Status.Told.ApplyStatus = "told"
		}, forge.Failure},
	} {
		t.Run(name, func(t *testing.T) {
			f := shown()
			tc.change(f)
			NewWithT(t).Expect(applyVerdict(f).state).To(Equal(tc.state))
		})
	}
}
