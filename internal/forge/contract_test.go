package forge

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/testbed/control"
)

func TestRequestsAreReadOverPagesAndThenOnlyIfChanged(t *testing.T) {
	onEachForge(t, control.ForgeRepository{MaxPageSize: 2}, func(f *fixture) {
		ctx := f.t.Context()
		f.propose("second")
		f.git(f.name, "clone", "--quiet", "--bare", ".", f.dir+"/fork/infra.git")
		forked := f.commit("fork/infra", "idea", "-p", "main")
		f.must(errorOf(f.people.Open(ctx, control.NewRequest{Author: "stranger", Branch: "idea", Fork: "fork/infra"})))

		open, err := f.OpenRequests(ctx)
		f.Expect(open, err).To(HaveLen(3))
		f.Expect(open[0].URL).To(And(HavePrefix(f.forge.URL), HaveSuffix("/1")))
		f.Expect(open[0].UpdatedAt).NotTo(BeZero())
		f.Expect(open[0].PullRequestFacts).To(Equal(v1alpha1.PullRequestFacts{
			Number: 1, URL: open[0].URL, State: v1alpha1.PullRequestOpen,
			Author: f.user("author"), Branch: "change", Head: f.head, BaseBranch: "main"}))
		f.Expect(open[2]).To(And(HaveField("Fork", true), HaveField("Head", forked), HaveField("Author", f.user("stranger"))))
		f.Expect(f.Request(ctx, 1)).To(Equal(open[0]))

		f.newCalls()
		f.Expect(f.open(f.credential, f.name).OpenRequests(ctx)).To(Equal(open))
		calls := map[v1alpha1.ForgeType]int{v1alpha1.GitHub: 2, v1alpha1.GitLab: 3}[f.forge.Type] // GitLab's pipelines are one.
		f.Expect(f.newCalls()).To(And(HaveLen(calls), HaveEach(HaveField("Status", http.StatusNotModified))))
		f.must(f.SetStatus(ctx, Status{Commit: forked, Branch: "idea", Name: "loam/plan", State: Pending}))
	})
}

func TestHowARequestEnds(t *testing.T) {
	for _, how := range []control.Ending{control.Merge, control.Squash, control.FastForward, control.Close, control.Delete} {
		t.Run(string(how), func(t *testing.T) {
			onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
				ctx, how := f.t.Context(), how
				if how == control.FastForward && f.forge.Type == v1alpha1.GitHub {
					how = control.Merge
				}
				tip, err := f.people.End(ctx, 1, how)
				f.must(err)
				f.Expect(f.OpenRequests(ctx)).To(BeEmpty())
				if tip == "" {
					f.Expect(f.Request(ctx, 1)).
						To(And(HaveField("State", v1alpha1.PullRequestClosed), HaveField("BaseCommit", ""), HaveField("MergeCommit", "")))
					f.Expect(f.LatelyMerged(ctx)).To(BeEmpty())
					return
				}
				merged := And(HaveField("State", v1alpha1.PullRequestMerged), HaveField("MergeCommit", tip), HaveField("MergedAt", Not(BeZero())))
				f.Expect(f.Request(ctx, 1)).To(And(merged, HaveField("BaseCommit", f.base)))
				f.Expect(f.LatelyMerged(ctx)).To(ConsistOf(merged))
			})
		})
	}
}

func TestOneCommentIsKeptAmongThoseOfPeople(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		ctx := f.t.Context()
		own, err := f.PutComment(ctx, 1, 0, "first")
		f.Expect(own, err).To(HaveField("Own", true))
		f.say("writer", "loam plan")
		edited := f.say("reader", "hello")
		f.judge(control.Approve, "writer")
		f.must(f.people.EditComment(ctx, edited, "loam apply"))
		f.Expect(f.PutComment(ctx, 1, own.ID, "second")).To(HaveField("ID", own.ID))
		f.Expect(f.Comments(ctx, 1)).To(HaveExactElements(
			And(HaveField("Text", "second"), HaveField("Own", true)),
			And(HaveField("Text", "loam plan"), HaveField("Own", false), HaveField("Edited", false), HaveField("Author", f.user("writer"))),
			And(HaveField("Text", "loam apply"), HaveField("Own", false), HaveField("Edited", true)),
		))

		f.must(f.people.DeleteComment(ctx, own.ID))
		longest := strings.Repeat("x", f.CommentLimit())
		f.Expect(f.PutComment(ctx, 1, own.ID, longest)).To(HaveField("ID", BeNumerically(">", edited)))
		f.Expect(errorOf(f.PutComment(ctx, 1, 0, longest+"x"))).To(beProblem(problem.TooLarge, "bytes"))
		f.must(errorOf(f.people.End(ctx, 1, control.Delete)))
		f.Expect(errorOf(f.Comments(ctx, 1))).To(beProblem(problem.ForgeRefused, "deleted"))
	})
}

func TestAnUnchangedFullPageHidesNoNewOne(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		for range perPage {
			f.say("reader", "hello")
		}
		f.Expect(f.Comments(f.t.Context(), 1)).To(HaveLen(perPage))
		f.say("writer", "loam apply")
		f.newCalls()
		f.Expect(f.Comments(f.t.Context(), 1)).To(HaveLen(perPage + 1))
		f.Expect(f.newCalls()).To(HaveExactElements(HaveField("Status", http.StatusNotModified), HaveField("Status", http.StatusOK)))
	})
}

func TestWhoCanWrite(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		ctx := f.t.Context()
		for login, want := range map[string]bool{
			"admin": true, "maintainer": true, "writer": true, "triager": false, "reader": false, "stranger": false,
		} {
			f.Expect(f.CanWrite(ctx, f.user(login))).To(Equal(want), login)
		}
		f.Expect(f.CanWrite(ctx, v1alpha1.ForgeUser{ID: 9, Login: "nobody"})).To(BeFalse())
		f.Expect(f.CanWrite(ctx, v1alpha1.ForgeUser{ID: 9, Login: "updater[bot]"})).To(BeFalse())
		f.must(f.people.SetAccess(ctx, "writer", control.Read))
		f.Expect(f.CanWrite(ctx, f.user("writer"))).To(BeFalse())
	})
}

func TestApprovalsEndWithAPushAndObjectionsDoNot(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		f.judge(control.Approve, "author", "reader", "writer", "admin")
		f.judge(control.RequestChanges, "triager", "maintainer")
		f.judge(control.JustComment, "writer")
		f.Expect(f.review()).To(Equal(Review{Approvers: []string{"admin", "writer"}, Objectors: []string{"maintainer"}}))

		f.tick()
		f.commit(f.name, "change", "-p", "change")
		f.must(f.people.Pushed(f.t.Context()))
		f.Expect(f.review()).To(Equal(Review{Objectors: []string{"maintainer"}}))

		f.judge(control.Approve, "maintainer", "admin")
		f.judge(control.Dismiss, "admin")
		f.Expect(f.review()).To(Equal(Review{Approvers: []string{"maintainer"}}))
	})
}

func TestAnyStatusMayFollowAnyOther(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		for _, state := range []State{Pending, Pending, Success, Success, Pending, Failure, Failure, Success, Failure, Pending} {
			f.must(f.SetStatus(f.t.Context(), Status{Commit: f.head, Branch: "change", Name: "loam/plan", State: state,
				Description: strings.Repeat("é🌱\n", 200), URL: "https://example.com/run"}))
			all, err := f.people.Statuses(f.t.Context())
			f.must(err)
			f.Expect(all[len(all)-1]).To(And(HaveField("State", string(state)), HaveField("Name", "loam/plan"),
				HaveField("URL", "https://example.com/run"), HaveField("Description", HaveSuffix("…"))))
		}
		f.Expect(f.SetStatus(f.t.Context(), Status{Commit: other, Branch: "change", Name: "loam/plan", State: Success})).
			To(beProblem(problem.ForgeRefused, other))
	})
}

func TestARequestsWholeLifeTakesFewCalls(t *testing.T) {
	onEachForge(t, control.ForgeRepository{}, func(f *fixture) {
		ctx := f.t.Context()
		status := func(name string, state State) {
			f.must(f.SetStatus(ctx, Status{Commit: f.head, Branch: "change", Request: 1, Name: name, State: state}))
		}
		open, err := f.OpenRequests(ctx)
		f.must(err)
		f.Expect(f.CanWrite(ctx, open[0].Author)).To(BeTrue())
		status("loam/plan", Pending)
		own, err := f.PutComment(ctx, 1, 0, "planned")
		f.must(err)
		status("loam/plan", Success)
		f.judge(control.Approve, "writer")
		f.say("writer", "loam apply")
		f.Expect(f.Comments(ctx, 1)).To(HaveLen(2))
		f.Expect(f.CanWrite(ctx, f.user("writer"))).To(BeTrue())
		f.Expect(f.Review(ctx, open[0].PullRequestFacts)).To(HaveField("Approvers", HaveLen(1)))
		f.Expect(f.MergeRight(ctx, f.user("maintainer"), "main")).To(HaveField("Granted", true))
		f.Expect(f.Protection(ctx, open[0].PullRequestFacts, "loam")).To(BeZero())
		status("loam/apply", Pending)
		f.must(errorOf(f.PutComment(ctx, 1, own.ID, "applied")))
		status("loam/apply", Success)
		f.must(errorOf(f.people.End(ctx, 1, control.Merge)))
		f.Expect(f.LatelyMerged(ctx)).To(HaveLen(1))
		f.must(errorOf(f.Request(ctx, 1)))
		calls := f.newCalls()
		f.t.Log(len(calls), "calls")
		f.Expect(len(calls)).To(BeNumerically("<", 30))
	})
}
