package pullrequest

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
)

// approvingForge has approved every request, and records the statuses that it is sent.
type approvingForge struct {
	forge.Repository
	protection forge.Protection
	statuses   []forge.Status
}

func (*approvingForge) Review(context.Context, v1alpha1.PullRequestFacts) (forge.Review, error) {
	return forge.Review{Approvers: []string{"colleague"}}, nil
}

func (a *approvingForge) Protection(context.Context, v1alpha1.PullRequestFacts, string) (forge.Protection, error) {
	return a.protection, nil
}

func (a *approvingForge) SetStatus(_ context.Context, status forge.Status) error {
	a.statuses = append(a.statuses, status)
	return nil
}

func TestAnApprovedRequestMustAlsoBeFitToMerge(t *testing.T) {
	for name, tc := range map[string]struct {
		protection forge.Protection
		dbFails    bool
		refusal    string
	}{
		"nothing stands in the way":    {forge.Protection{NeedsPlan: true}, false, "^$"},
		"the forge names a cause":      {forge.Protection{Unmet: "it is a draft"}, false, "would not merge it, because it is a draft"},
		"a required plan status fails": {forge.Protection{NeedsPlan: true}, true, "/plan` fails"},
		"one that is not required":     {forge.Protection{}, true, "^$"},
	} {
		t.Run(name, func(t *testing.T) {
			g, f := NewWithT(t), shown()
			f.forge, f.part("db").Plan.Denied = &approvingForge{protection: tc.protection}, tc.dbFails
			refusal, answered := unmergeable(t.Context(), f, []part{f.part("app")})
			g.Expect(answered).To(BeTrue())
			g.Expect(refusal).To(MatchRegexp(tc.refusal))
		})
	}
}

func TestAWaitingApplyIsCalledOffOnceACheckTurnsRed(t *testing.T) {
	g, f := NewWithT(t), shown()
	said, r, _ := reporting(t, f)
	f.queue("app")
	r.recheck(t.Context(), f)
	g.Expect(f.part("app").Apply).NotTo(BeNil())
	g.Expect(f.after).To(Equal(recheckInterval))

	said.protection.Unmet, f.protection = "a check is red", nil
	r.recheck(t.Context(), f)
	g.Expect(f.protection).To(BeNil(), "the forge is not asked again so soon")
	f.now = f.now.Add(recheckInterval)
	r.recheck(t.Context(), f)
	g.Expect(f.part("app").Apply).To(BeNil())
	g.Expect(f.pr.Status.Answer).To(MatchRegexp("called off.*a check is red"))
}

func TestAppliersDecideOnlyWhereTheForgeDoesNotSayWhoMayMerge(t *testing.T) {
	for name, tc := range map[string]struct {
		right    forge.MergeRight
		appliers []string
		refusal  string
	}{
		"one who may merge":         {forge.MergeRight{Granted: true}, nil, "^$"},
		"one who may not":           {forge.MergeRight{}, nil, "right to merge into `main`"},
		"an applier who may not":    {forge.MergeRight{}, []string{"writer"}, "right to merge into `main`"},
		"one whose right is hidden": {forge.MergeRight{Hidden: "a reason"}, nil, "a reason.*appliers"},
		"such an applier":           {forge.MergeRight{Hidden: "a reason"}, []string{"writer"}, "^$"},
	} {
		t.Run(name, func(t *testing.T) {
			f := shown()
			f.part("app").env.Spec.PullRequests.Appliers = tc.appliers
			NewWithT(t).Expect(judgeRight(tc.right, "Writer", "main", f.parts())).To(MatchRegexp(tc.refusal))
		})
	}
}
