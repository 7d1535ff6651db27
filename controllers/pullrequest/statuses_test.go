package pullrequest

import (
	"context"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
)

// listedRequests is a cache that has only these.
type listedRequests struct {
	client.Reader
	all []*facts
}

func (l listedRequests) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	requests := list.(*v1alpha1.TerraformPullRequestList)
	for _, f := range l.all {
		requests.Items = append(requests.Items, *f.pr)
	}
	return nil
}

// reporting gives the requests one forge, and a function that sends it the statuses of one.
func reporting(t *testing.T, requests ...*facts) (*approvingForge, *Reconciler, func(*facts)) {
	sent, r := &approvingForge{}, &Reconciler{Cache: listedRequests{all: requests}}
	for i, f := range requests {
		f.forge, f.pr.Spec.Forge, f.pr.Spec.Number = sent, "loam", int64(i+1)
		r.repositories.watch(repositoryOf(f.pr), noon)
	}
	return sent, r, func(f *facts) { NewWithT(t).Expect(r.reportInStatuses(t.Context(), f)).To(Succeed()) }
}

func (a *approvingForge) latest(name string) (last forge.Status) {
	for _, status := range a.statuses {
		if status.Name == name {
			last = status
		}
	}
	return last
}

func TestAMergeSetsNoStatusThatAnOpenRequestHas(t *testing.T) {
	g, f := NewWithT(t), shown()
	sent, _, report := reporting(t, f)
	f.pr.Spec.State, f.pr.Spec.BaseBranch, f.pr.Spec.MergeCommit, f.pr.Status.Merged = v1alpha1.PullRequestMerged, "dev", "abc", true
	report(f)
	g.Expect(sent.statuses).To(ConsistOf(And(HaveField("Name", "loam/merged/dev"), HaveField("Commit", "abc"))))
}

func TestANewPipelineGetsTheStatusesAgain(t *testing.T) {
	g, f := NewWithT(t), shown()
	sent, r, report := reporting(t, f)
	for _, step := range []struct {
		pipeline int64
		sent     int
	}{{0, 2}, {0, 2}, {7, 4}, {7, 4}, {0, 4}, {8, 6}} {
		r.repositories.with(repositoryOf(f.pr), func(w *watched) { w.request(1).ran(step.pipeline) })
		report(f)
		g.Expect(sent.statuses).To(HaveLen(step.sent))
	}
}

func TestARequestDoesNotTurnAnotherWithItsHeadGreen(t *testing.T) {
	g, planned, planning := NewWithT(t), shown(), opened()
	sent, _, report := reporting(t, planned, planning)
	for _, f := range []*facts{planned, planning, planned} {
		report(f)
		g.Expect(sent.latest("loam/plan").State).To(Equal(forge.Pending))
	}
	g.Expect(sent.latest("loam/plan").Description).To(Equal("request 2: planning 2 workspaces"))

	planning.pr.Spec.State = v1alpha1.PullRequestClosed
	report(planning)
	g.Expect(sent.latest("loam/apply").State).To(Equal(forge.Pending), "closing one does not fail the other")
	report(planned)
	g.Expect(sent.latest("loam/plan").State).To(Equal(forge.Success))
}

func TestRequestsWithOneHeadAgreeOnItsStatus(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		states := rapid.SliceOfN(rapid.SampledFrom([]forge.State{forge.Success, forge.Pending, forge.Failure}), 2, 4).Draw(t, "states")
		var all []headVerdicts
		for i, state := range states {
			all = append(all, headVerdicts{number: int64(i), plan: verdict{state: state}})
		}
		first := worstOf(all[0], all[1:]).plan
		for i := range all {
			g.Expect(worstOf(all[i], slices.Concat(all[:i], all[i+1:])).plan).To(Equal(first))
			g.Expect(severity[first.state]).To(BeNumerically(">=", severity[states[i]]))
		}
	})
}

func promotedFrom(name string) v1alpha1.GitRef {
	return v1alpha1.GitRef{PromoteFrom: &v1alpha1.Promotion{WorkspaceReference: v1alpha1.WorkspaceReference{Name: name}}}
}

func following(name string, ref v1alpha1.GitRef) *v1alpha1.TerraformWorkspace {
	ws := &v1alpha1.TerraformWorkspace{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name}}
	ws.Spec.Source.Ref = ref
	return ws
}

func TestWhatWasNotPlannedIsSaidBeforeAndAfterTheMerge(t *testing.T) {
	g, f := NewWithT(t), shown()
	for _, name := range []string{"eu", "us", "za"} {
		f.unplanned = append(f.unplanned, bystander{member: member{ws: following(name, promotedFrom("app")), env: f.part("app").env}})
	}
	g.Expect(planVerdict(f).text).To(HavePrefix("not planned: shop/eu, shop/us and 1 more; 2 workspaces: 2 to add"))

	f.push("2", nil)
	g.Expect(planVerdict(f)).To(Equal(verdict{forge.Success, "not planned: shop/eu, shop/us and 1 more"}))
	g.Expect(worthAComment(f)).To(BeTrue())
	g.Expect(commentFor(f, nil).Workspaces).To(And(HaveLen(3), HaveEach(And(
		HaveField("State", "not planned"), HaveField("Notes", ConsistOf(ContainSubstring("promotion from `shop/app`")))))))

	f.pr.Spec.State, f.pr.Status.Merged = v1alpha1.PullRequestMerged, true
	g.Expect(mergeVerdict(f).text).To(Equal("not followed: shop/eu, shop/us and 1 more"))
	f.unplanned, f.unchecked = nil, 1
	g.Expect(mergeVerdict(f).text).To(Equal("1 workspace could not be checked"))
}

func TestWhichWorkspacesAMergeIntoMainMayReach(t *testing.T) {
	all := map[client.ObjectKey]*v1alpha1.TerraformWorkspace{}
	for name, ref := range map[string]v1alpha1.GitRef{
		"dev": {}, "stage": promotedFrom("dev"), "prod": promotedFrom("stage"), "released": {Semver: "~1"},
		"next": {Branch: "next"}, "after-next": promotedFrom("next"), "pinned": {Tag: "v1"}, "after-pinned": promotedFrom("pinned"),
		"orphan": promotedFrom("gone"), "circular": promotedFrom("circular"),
	} {
		all[keyOf(name)] = following(name, ref)
	}
	var main tip
	main.Name = branchPrefix + "main"
	var reached []string
	for key, ws := range all {
		if standsBy(ws, true) && (bystander{origin: originOf(ws, all)}).reachedBy("main", map[string]tip{"": main}) {
			reached = append(reached, key.Name)
		}
	}
	NewWithT(t).Expect(reached).To(ConsistOf("dev", "stage", "prod", "released", "orphan", "circular"))
}
