package forge

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/testbed/control"
)

// underEachProtection runs a contract against a GitHub protection rule, a GitHub ruleset and GitLab.
func underEachProtection(t *testing.T, protection control.Protection, test func(f *fixture)) {
	for name, wanted := range map[string]control.ForgeRepository{
		"a protection rule": {Kind: control.GitHub},
		"a ruleset":         {Kind: control.GitHub, App: true, Protection: control.Protection{Ruleset: true}},
		"GitLab":            {Kind: control.GitLab},
	} {
		protection.Ruleset = wanted.Protection.Ruleset
		wanted.Name, wanted.Protection = "acme/infra", protection
		t.Run(name, func(t *testing.T) { test(newFixture(t, wanted)) })
	}
}

func (f *fixture) protection() Protection {
	q, err := f.Request(f.t.Context(), 1)
	f.must(err)
	protection, err := f.Protection(f.t.Context(), q.PullRequestFacts, "loam")
	f.must(err)
	return protection
}

func (f *fixture) setStatus(name string, state State) {
	f.must(f.SetStatus(f.t.Context(), Status{Commit: f.head, Branch: "change", Request: 1, Name: name, State: state}))
}

func (f *fixture) flag(flags control.RequestFlags) {
	flags.Request = 1
	f.must(f.people.SetFlags(f.t.Context(), flags))
}

func (f *fixture) runTests(kind control.PipelineKind, state State) {
	f.must(f.people.RunCI(f.t.Context(), control.CIRun{Request: 1, Kind: kind, Jobs: map[string]string{"test": string(state)}}))
}

func (f *fixture) mergeState() (string, error) { return f.people.MergeState(f.t.Context(), 1) }

func lacks(what string) OmegaMatcher { return HaveField("Unmet", ContainSubstring(what)) }

func TestEveryRuleCountsButLoamsOwnStatuses(t *testing.T) {
	strict := control.Protection{Checks: []string{"test", "loam/plan", "loam/apply"}, CodeOwner: "admin", ResolveThreads: true}
	underEachProtection(t, strict, func(f *fixture) {
		afterCI := func(state State) Protection {
			f.runTests(control.RequestPipeline, state)
			f.setStatus("loam/plan", Pending)
			f.setStatus("loam/apply", Pending)
			return f.protection()
		}
		f.flag(control.RequestFlags{Draft: true})
		f.Expect(f.protection()).To(lacks("draft"))
		f.flag(control.RequestFlags{})
		f.judge(control.Approve, "writer")
		f.Expect(f.protection()).To(lacks("code owner"))
		f.judge(control.Approve, "admin")
		f.flag(control.RequestFlags{OpenThread: true})
		f.Expect(f.protection()).To(lacks("not resolved"))
		f.flag(control.RequestFlags{Checking: true})
		f.Expect(f.protection()).To(Equal(Protection{Undecided: true}))
		f.flag(control.RequestFlags{})
		f.Expect(f.protection()).To(Or(lacks("`test` has not reported"), lacks("has none")))

		f.Expect(afterCI(Pending)).To(lacks("`test` has the state"))
		f.Expect(afterCI(Failure)).To(lacks("`test` has the state `fail"))
		f.Expect(afterCI(Success)).To(Equal(Protection{NeedsPlan: true}))
		f.Expect(f.mergeState()).To(BeElementOf("blocked", "ci_still_running"))

		f.setStatus("loam/apply", Failure)
		f.Expect(f.protection().Unmet).To(BeEmpty(), "a failed apply can be asked for again")
		f.setStatus("loam/plan", Success)
		f.setStatus("loam/apply", Success)
		f.Expect(f.mergeState()).To(BeElementOf("clean", "mergeable"))
		f.Expect(f.protection()).To(BeZero())
	})
}

func TestACheckThatTheForgeDoesNotRequireStopsNothing(t *testing.T) {
	underEachProtection(t, control.Protection{}, func(f *fixture) {
		f.runTests(control.RequestPipeline, Failure)
		f.Expect(f.protection()).To(BeZero())
	})
	underEachProtection(t, control.Protection{Checks: []string{"test", "loam/apply"}}, func(f *fixture) {
		jobs := map[string]string{"test": "success", "style": "failure"}
		f.must(f.people.RunCI(f.t.Context(), control.CIRun{Request: 1, Jobs: jobs, MayFail: []string{"style"}}))
		f.setStatus("loam/apply", Pending)
		f.Expect(f.protection().Unmet).To(BeEmpty())
	})
}

func TestTwoClustersDoNotWaitForEachOthersApply(t *testing.T) {
	underEachProtection(t, control.Protection{Checks: []string{"loam/apply", "east/apply"}}, func(f *fixture) {
		f.setStatus("loam/apply", Pending)
		f.setStatus("east/apply", Pending)
		f.Expect(f.protection()).To(lacks("east/apply"), "without a plan, it is somebody else's check")
		f.setStatus("east/plan", Success)
		f.Expect(f.protection().Unmet).To(BeEmpty())
		f.setStatus("east/apply", Failure)
		f.Expect(f.protection()).To(lacks("east/apply"))
	})
}

func TestWhoMayMerge(t *testing.T) {
	const yes, no, hidden = "yes", "no", "hidden"
	restricted := control.Protection{Mergers: control.Maintain, AlsoMergers: []string{"author"}}
	for name, c := range map[string]struct {
		wanted                            control.ForgeRepository
		writer, author, maintainer, admin string
	}{
		"GitHub by default": {control.ForgeRepository{Kind: control.GitHub}, yes, yes, yes, yes},
		"GitHub with a list": {
			control.ForgeRepository{Kind: control.GitHub, Protection: restricted, ReadsAdministration: true}, no, yes, yes, yes,
		},
		"GitHub with an unread list": {control.ForgeRepository{Kind: control.GitHub, Protection: restricted}, hidden, hidden, yes, yes},
		"GitHub with restricted update": {
			control.ForgeRepository{Kind: control.GitHub, Protection: control.Protection{Mergers: control.Maintain, Ruleset: true}},
			hidden, hidden, hidden, yes,
		},
		"GitLab by default":  {control.ForgeRepository{Kind: control.GitLab}, no, no, yes, yes},
		"GitLab with a list": {control.ForgeRepository{Kind: control.GitLab, Protection: restricted}, no, yes, yes, yes},
		"GitLab open to Developers": {
			control.ForgeRepository{Kind: control.GitLab, Protection: control.Protection{Mergers: control.Write}}, yes, yes, yes, yes,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.wanted.Name = "acme/infra"
			f := newFixture(t, c.wanted)
			for login, want := range map[string]string{
				"reader": no, "writer": c.writer, "author": c.author, "maintainer": c.maintainer, "admin": c.admin,
			} {
				right, err := f.MergeRight(t.Context(), f.user(login), "main")
				f.Expect(right.Granted, err).To(Equal(want == yes), login)
				f.Expect(right.Hidden != "").To(Equal(want == hidden), login)
			}
			f.propose("team/topic")
			f.Expect(f.MergeRight(t.Context(), f.user("writer"), "team/topic")).To(Equal(MergeRight{Granted: true}))
		})
	}
}

func TestAnApprovalEndsWithAnotherBaseOrAForcedPush(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		ctx, approved := f.t.Context(), Review{Approvers: []string{"writer"}}
		f.git(f.name, "branch", "dev", "main")
		f.must(f.people.Retarget(ctx, 1, "dev"))
		f.judge(control.Approve, "writer")
		f.Expect(f.review()).To(Equal(approved))

		f.tick()
		f.must(f.people.Retarget(ctx, 1, "main"))
		f.Expect(f.review()).To(BeZero())
		f.judge(control.Approve, "writer")
		f.Expect(f.review()).To(Equal(approved))

		f.tick()
		f.commit(f.name, "change", "-p", "main", "-m", "reworded")
		f.must(f.people.Pushed(ctx))
		f.Expect(f.review()).To(BeZero())
	})
}

func newGitLabThatNeedsPipelines(t *testing.T) *fixture {
	return newFixture(t, control.ForgeRepository{
		Kind: control.GitLab, Name: "acme/infra", Protection: control.Protection{Checks: []string{"any"}},
	})
}

func TestAGitLabStatusJoinsTheRequestsPipeline(t *testing.T) {
	for name, kind := range map[string]control.PipelineKind{
		"request": control.RequestPipeline, "branch": control.BranchPipeline, "merged result": control.MergedResultPipeline,
	} {
		t.Run(name, func(t *testing.T) {
			f := newGitLabThatNeedsPipelines(t)
			newest := func() int64 {
				open, err := f.OpenRequests(t.Context())
				f.must(err)
				return open[0].Pipeline
			}
			f.setStatus("loam/plan", Pending)
			f.Expect(newest()).To(BeZero(), "Loam's own pipeline is no news")

			f.runTests(kind, Failure)
			red := newest()
			f.setStatus("loam/plan", Success)
			f.Expect(f.mergeState()).To(Equal("ci_must_pass"), "Loam's green hides no red")

			f.runTests(kind, Success)
			f.Expect(newest()).To(BeNumerically(">", red))
			f.setStatus("loam/plan", Pending)
			f.Expect(f.mergeState()).To(Equal("ci_still_running"), "Loam is waited for")
			f.setStatus("loam/plan", Success)
			f.Expect(f.mergeState()).To(Equal("mergeable"))

			f.head = f.commit(f.name, "change", "-p", "change")
			f.must(f.people.Pushed(t.Context()))
			f.setStatus("loam/plan", Failure)
			all, err := f.people.Statuses(t.Context())
			f.Expect(all[len(all)-1].Commit, err).To(Equal(f.head), "an earlier commit's pipeline is left alone")
		})
	}
}

func TestLoamsStatusDoesNotPassAPipelineThatCouldNotStart(t *testing.T) {
	f := newGitLabThatNeedsPipelines(t)
	f.must(f.people.RunCI(t.Context(), control.CIRun{Request: 1}))
	f.setStatus("loam/plan", Success)
	f.Expect(f.mergeState()).To(Equal("ci_must_pass"))
	f.Expect(f.protection()).To(lacks("no job"))
}

func TestAForksStatusStaysOffTheTargetsBranchOfThatName(t *testing.T) {
	f, ctx := newGitLabThatNeedsPipelines(t), t.Context()
	f.git(f.name, "clone", "--quiet", "--bare", ".", f.dir+"/fork/infra.git")
	head := f.commit("fork/infra", "main", "-p", "main")
	number, err := f.people.Open(ctx, control.NewRequest{Author: "stranger", Branch: "main", Fork: "fork/infra"})
	f.must(err)
	f.must(f.people.RunCI(ctx, control.CIRun{Request: number, Kind: control.BranchPipeline, Jobs: map[string]string{"test": "failure"}}))
	f.must(f.SetStatus(ctx, Status{Commit: head, Branch: "main", Request: number, Fork: true, Name: "loam/plan", State: Success}))
	f.Expect(f.people.Statuses(ctx)).To(ConsistOf(HaveField("Ref", "refs/merge-requests/2/head")))
	f.Expect(f.Protection(ctx, v1alpha1.PullRequestFacts{Number: number, Head: head, BaseBranch: "main"}, "loam")).To(lacks("failed"))
}

func TestARebasedRequestIsMergedAsTheCommitThatItsBaseGot(t *testing.T) {
	f := newGitLabThatNeedsPipelines(t)
	f.commit(f.name, "main", "-p", "main")
	rebased, err := f.people.End(t.Context(), 1, control.Rebase)
	f.must(err)
	f.commit(f.name, "main", "-p", "main")
	f.Expect(f.Request(t.Context(), 1)).To(And(HaveField("MergeCommit", rebased), HaveField("Head", f.head)))
}
