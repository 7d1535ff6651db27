package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/redact"
)

const maxCommitBytes = 64

// questions are the commits that `loam wait` asks about in annotations, each as a blank answer.
func questions(ws *v1alpha1.TerraformWorkspace) []v1alpha1.CommitAnswer {
	var asked []v1alpha1.CommitAnswer
	for _, key := range slices.Sorted(maps.Keys(ws.Annotations)) {
		if name, asks := strings.CutPrefix(key, v1alpha1.WaitAnnotationPrefix); asks && len(asked) < v1alpha1.MaxCommitQuestions {
			asked = append(asked, v1alpha1.CommitAnswer{Question: name, Commit: redact.Clip(ws.Annotations[key], maxCommitBytes)})
		}
	}
	return asked
}

func recordedAnswer(ws *v1alpha1.TerraformWorkspace, asked v1alpha1.CommitAnswer) (v1alpha1.CommitAnswer, bool) {
	for _, answer := range ws.Status.Commits {
		if answer.Question == asked.Question && answer.Commit == asked.Commit {
			return answer, true
		}
	}
	return asked, false
}

// newQuestion reports whether a question has no answer yet, which forces a fetch.
func newQuestion(ws *v1alpha1.TerraformWorkspace) bool {
	return slices.ContainsFunc(questions(ws), func(asked v1alpha1.CommitAnswer) bool {
		_, answered := recordedAnswer(ws, asked)
		return !answered
	})
}

// answerQuestions uses the same commit as this reconcile's conditions, so `loam wait` never sees one without the other.
// A transient error leaves a question as it was. Any other error answers it, so that `loam wait` sees the error.
func (r *Reconciler) answerQuestions(ctx context.Context, f facts) {
	var answers []v1alpha1.CommitAnswer
	for _, asked := range questions(f.ws) {
		answer, answered := recordedAnswer(f.ws, asked)
		if f.inputs == nil {
			answered = answered || !problem.From(f.inputsErr).Transient
		} else if fresh, err := r.locate(ctx, f, asked); err != nil {
			log.FromContext(ctx).Error(err, "looking for a commit", "commit", asked.Commit)
		} else {
			answer, answered = fresh, true
		}
		if answered {
			answers = append(answers, answer)
		}
	}
	f.ws.Status.Commits = answers
}

func (r *Reconciler) locate(ctx context.Context, f facts, answer v1alpha1.CommitAnswer) (_ v1alpha1.CommitAnswer, err error) {
	tip := f.inputs.Commit
	applied := f.ws.Status.LastApplied
	answer.Included, err = r.Resolver.Contains(ctx, f.ws, tip, answer.Commit)
	if !answer.Included || applied == nil || applied.Commit == tip || f.ws.PastRuns()[0].UID != applied.UID {
		return answer, err
	}
	if onTheWay, err := r.Resolver.Contains(ctx, f.ws, tip, applied.Commit); !onTheWay {
		return answer, err
	}
	answer.Passed, err = r.Resolver.Contains(ctx, f.ws, applied.Commit, answer.Commit)
	return answer, err
}
