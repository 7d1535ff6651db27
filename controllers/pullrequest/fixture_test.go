package pullrequest

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/manager/inputs"
)

var noon = time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)

func keyOf(name string) client.ObjectKey { return client.ObjectKey{Namespace: "shop", Name: name} }

// opened is a trusted request that changes app and db, but not dns.
func opened() *facts {
	env := &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: "dev"}}
	env.Spec.PullRequests.ApplyBeforeMerge = true
	f := &facts{observed: observed{
		now: noon, pr: &v1alpha1.TerraformPullRequest{ObjectMeta: metav1.ObjectMeta{Name: "infra-1"}}, members: map[client.ObjectKey]member{},
	}}
	f.pr.Spec.PullRequestFacts = v1alpha1.PullRequestFacts{Number: 1, State: v1alpha1.PullRequestOpen, BaseBranch: "main"}
	for _, name := range []string{"app", "db", "dns"} {
		ws := &v1alpha1.TerraformWorkspace{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, UID: types.UID(name)}}
		ws.Spec.PullRequests.ApplyBeforeMerge = true
		conditions.Summarise(&ws.Status.Conditions, 0, conditions.Summary{Health: conditions.Ready, Reason: v1alpha1.ReasonApplied})
		f.members[keyOf(name)] = member{ws: ws, env: env}
	}
	f.push("0123456789abcdef", map[string]string{"app": "a1", "db": "d1"})
	return f
}

// shown is that request once its plans are in the comment.
func shown() *facts {
	f := opened()
	f.planAll()
	noteShown(f, f.now, always)
	return f
}

// push has a writer push a commit that gives these workspaces these fingerprints.
func (f *facts) push(head string, changed map[string]string) {
	f.pr.Spec.Head, f.recorded = head, f.pr.Status.DeepCopy()
	noteHead(f.pr)
	f.pr.Status.Trusted, f.effects = true, map[client.ObjectKey]inputs.Effect{}
	for key := range f.members {
		f.effects[key] = inputs.Effect{Changes: changed[key.Name] != "", Fingerprint: changed[key.Name]}
	}
	f.settle()
}

func (f *facts) settle() {
	updateParts(f)
	for _, p := range f.parts() {
		recordApplyResult(f, p)
		plan(f, p)
	}
	f.recorded = f.pr.Status.DeepCopy()
}

func (f *facts) part(name string) part {
	return part{f.pr.Workspace(keyOf(name)), f.members[keyOf(name)]}
}

func (f *facts) planAll() {
	for _, p := range f.partsThat(part.planning) {
		f.planned(p.Name, "changes of "+p.Fingerprint)
	}
}

func (f *facts) planned(name, content string) {
	p := f.part(name)
	recordPlanResult(f, p, v1alpha1.RunStatus{
		Phase:  v1alpha1.PhaseSucceeded,
		Inputs: &v1alpha1.RunInputs{Fingerprint: p.Fingerprint, State: p.ws.Status.State},
		Plan:   &v1alpha1.Plan{Content: content, HasChanges: true, ChangeCounts: v1alpha1.ChangeCounts{Add: 1}},
	})
}

func (f *facts) queue(name string) {
	p := f.part(name)
	p.Apply = &v1alpha1.AskedApply{ApplyOrder: v1alpha1.ApplyOrder{ID: 7, Content: p.Plan.Content}, Stage: v1alpha1.ApplyQueued}
}

func (f *facts) planning() (names []string) {
	for _, p := range f.partsThat(part.planning) {
		names = append(names, p.Name)
	}
	return names
}

func writtenAt(at time.Time) forge.Comment {
	return forge.Comment{ID: 7, Author: v1alpha1.ForgeUser{Login: "Writer"}, CreatedAt: at}
}

func always(part) bool { return true }
