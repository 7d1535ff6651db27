package oneoff

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

func TestFlagsBecomeASpec(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	ref := func(text string) request { return request{ref: text, refGiven: true} }
	for name, tc := range map[string]struct {
		request request
		spec    v1alpha1.RunSpec
		refusal string
	}{
		"no flags": {},
		"an address stays whole": {
			request: request{targets: []string{` a.b["x, -y"]` + "\r\n"}}, spec: v1alpha1.RunSpec{Targets: []string{`a.b["x, -y"]`}},
		},
		"a branch or a tag":       {request: ref("team/topic/\n"), spec: v1alpha1.RunSpec{Ref: &v1alpha1.RunRef{Name: "team/topic"}}},
		"a branch":                {request: ref("refs/heads/v1"), spec: v1alpha1.RunSpec{Ref: &v1alpha1.RunRef{Branch: "v1"}}},
		"a tag":                   {request: ref("refs/tags/v1"), spec: v1alpha1.RunSpec{Ref: &v1alpha1.RunRef{Tag: "v1"}}},
		"a commit":                {request: ref(commit), spec: v1alpha1.RunSpec{Ref: &v1alpha1.RunRef{Commit: commit}}},
		"an empty ref":            {request: ref(""), refusal: "--ref is empty"},
		"an empty target":         {request: request{targets: []string{""}}, refusal: "is not an address"},
		"an option as an address": {request: request{replace: []string{"-destroy"}}, refusal: `--replace "-destroy" is not an address`},
		"too many targets":        {request: request{targets: slices.Repeat([]string{"a.b"}, 65)}, refusal: "at most 64"},
		"a refresh that replaces": {request: request{refreshOnly: true, replace: []string{"a.b"}}, refusal: "cannot go with --replace"},
	} {
		t.Run(name, func(t *testing.T) {
			if g := NewWithT(t); tc.refusal == "" {
				g.Expect(tc.request.spec()).To(Equal(tc.spec))
			} else {
				_, err := tc.request.spec()
				g.Expect(err).To(MatchError(ContainSubstring(tc.refusal)))
			}
		})
	}
}

func TestWhenAWaitEnds(t *testing.T) {
	mine := question{name: "mine", commit: "abcdef0"}
	type answers = []v1alpha1.CommitAnswer
	absent, included, passed := answers{{Question: "mine"}}, answers{{Question: "mine", Included: true}}, answers{
		{Question: "mine", Included: true, Passed: true},
	}
	requested := func(ws *v1alpha1.TerraformWorkspace) {
		ws.Annotations, ws.Status.Fingerprint = map[string]string{v1alpha1.ReconcileAnnotation: "1"}, "one"
	}
	for name, tc := range map[string]struct {
		question    question
		health      conditions.Health
		answers     answers
		change      func(*v1alpha1.TerraformWorkspace)
		done, fails bool
	}{
		"Ready is enough without a commit": {health: conditions.Ready, done: true},
		"Ready for older settings is not":  {health: conditions.Ready, change: func(ws *v1alpha1.TerraformWorkspace) { ws.Generation++ }},
		"a request outdates a failure":     {health: conditions.Stalled, change: requested},
		"a deleted workspace fails": {
			health: conditions.Ready, change: func(ws *v1alpha1.TerraformWorkspace) { ws.DeletionTimestamp = new(metav1.Now()) }, fails: true,
		},
		"Ready from before the question is stale": {question: mine, health: conditions.Ready},
		"so is a failure, which the commit mends": {question: mine, health: conditions.Stalled},
		"another waiter's answer is not mine": {
			question: mine, health: conditions.Ready, answers: answers{{Question: "theirs", Included: true}},
		},
		"a commit that is not merged is awaited":   {question: mine, health: conditions.Ready, answers: absent},
		"a commit that is being applied, too":      {question: mine, health: conditions.Working, answers: included},
		"and one whose plan waits":                 {question: mine, health: conditions.Waiting, answers: included},
		"Ready with the commit ends it":            {question: mine, health: conditions.Ready, answers: included, done: true},
		"a later plan that waits does not hold it": {question: mine, health: conditions.Waiting, answers: passed, done: true},
		"a stalled workspace fails":                {question: mine, health: conditions.Stalled, answers: absent, fails: true},
		"a failed apply fails":                     {question: mine, health: conditions.Retrying, answers: included, fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			g, ws := NewWithT(t), &v1alpha1.TerraformWorkspace{Status: v1alpha1.WorkspaceStatus{Commits: tc.answers}}
			conditions.Summarise(&ws.Status.Conditions, 0, conditions.Summary{Health: tc.health})
			if tc.change != nil {
				tc.change(ws)
			}
			done, _, err := tc.question.judge(ws)
			g.Expect(done).To(Equal(tc.done))
			g.Expect(err != nil).To(Equal(tc.fails))
		})
	}
}

func TestOnlyQuestionsLongPastTheirTimeAreCleared(t *testing.T) {
	now := time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)
	until := func(ago time.Duration) string { return fmt.Sprintf("%d-abc", now.Add(-ago).Unix()) }
	for key, want := range map[string]bool{
		v1alpha1.WaitAnnotationPrefix + until(time.Hour):   true,
		v1alpha1.WaitAnnotationPrefix + until(time.Minute): false,
		v1alpha1.WaitAnnotationPrefix + "by-hand":          false,
		until(time.Hour): false,
	} {
		NewWithT(t).Expect(abandoned(key, now)).To(Equal(want), key)
	}
}
