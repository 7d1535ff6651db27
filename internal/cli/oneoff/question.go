package oneoff

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

const (
	// clockSlack keeps a waiter from removing the annotation of another whose clock is behind.
	clockSlack       = 10 * time.Minute
	withdrawPatience = 10 * time.Second
)

// question is the annotation that asks the manager whether a workspace includes a commit. Its name starts with the waiter's deadline.
type question struct{ name, commit string }

func (q question) key() string { return v1alpha1.WaitAnnotationPrefix + q.name }

// abandoned reports whether the annotation is the question of a waiter that was killed.
func abandoned(key string, now time.Time) bool {
	name, asks := strings.CutPrefix(key, v1alpha1.WaitAnnotationPrefix)
	stamp, _, _ := strings.Cut(name, "-")
	deadline, err := strconv.ParseInt(stamp, 10, 64)
	return asks && err == nil && now.After(time.Unix(deadline, 0).Add(clockSlack))
}

// ask gives each waiter an annotation of its own, so that none disturbs another.
func (w *waiter) ask(ctx context.Context) error {
	now := time.Now()
	w.name = fmt.Sprintf("%d-%s", now.Add(w.timeout).Unix(), strings.ToLower(rand.Text()[:8]))
	return w.annotate(ctx, func(ws *metav1.ObjectMeta) {
		maps.DeleteFunc(ws.Annotations, func(key, _ string) bool { return abandoned(key, now) })
		metav1.SetMetaDataAnnotation(ws, w.key(), w.commit)
	})
}

func (w *waiter) withdraw(ctx context.Context) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), withdrawPatience)
	defer stop()
	_ = w.annotate(ctx, func(ws *metav1.ObjectMeta) { delete(ws.Annotations, w.key()) }) // On failure, a later waiter removes it.
}

func (w *waiter) annotate(ctx context.Context, change func(*metav1.ObjectMeta)) error {
	c, err := w.Client()
	if err != nil {
		return err
	}
	// A merge patch that removes the last annotation sets the map to null, which drops those that others added since.
	// A placeholder on both sides keeps the map from being empty.
	before := w.ws.DeepCopy()
	metav1.SetMetaDataAnnotation(&before.ObjectMeta, v1alpha1.WaitAnnotationPrefix, "")
	after := before.DeepCopy()
	change(&after.ObjectMeta)
	return c.Patch(ctx, after, client.MergeFrom(before))
}

// judge reports whether the wait is over, with the message to print. An error also ends the wait.
func (q question) judge(ws *v1alpha1.TerraformWorkspace) (done bool, news string, _ error) {
	status := ws.Status
	summary := conditions.Read(ws.Status.Conditions)
	answer, answered := q.answerIn(status)
	runRequested := ws.ReconcileRequested() && status.Fingerprint != "" && summary.Health != conditions.Waiting
	switch {
	case kube.Deleting(ws):
		return false, "", fmt.Errorf("workspace %s is being deleted", ws.Name)
	case status.ObservedGeneration != ws.Generation:
		return false, "the manager has yet to see the workspace's settings", nil
	case !answered:
		return false, unanswered(status, summary), nil
	case runRequested && q.commit == "":
		return false, "a run was requested", nil
	case summary.Health == conditions.Stalled || summary.Health == conditions.Retrying:
		return false, "", fmt.Errorf("workspace %s has failed with %s: %s", ws.Name, summary.Reason, summary.Message)
	case !answer.Included:
		return false, fmt.Sprintf("commit %.12s is not in the history of the workspace's ref", q.commit), nil
	case summary.Health == conditions.Ready && q.commit == "":
		return true, fmt.Sprintf("Workspace %s is Ready.", ws.Name), nil
	case summary.Health == conditions.Ready:
		return true, fmt.Sprintf("Workspace %s is Ready, and includes commit %.12s.", ws.Name, q.commit), nil
	case summary.Health == conditions.Waiting && answer.Passed:
		return true, fmt.Sprintf("Workspace %s has applied commit %.12s. A later change waits: %s.", ws.Name, q.commit, summary.Reason), nil
	}
	return false, summary.Message, nil
}

func (q question) answerIn(status v1alpha1.WorkspaceStatus) (v1alpha1.CommitAnswer, bool) {
	if q.commit == "" {
		return v1alpha1.CommitAnswer{Included: true}, true
	}
	at := slices.IndexFunc(status.Commits, func(answer v1alpha1.CommitAnswer) bool { return answer.Question == q.name })
	if at < 0 {
		return v1alpha1.CommitAnswer{}, false
	}
	return status.Commits[at], true
}

func unanswered(status v1alpha1.WorkspaceStatus, summary conditions.Summary) string {
	const news = "the manager has yet to look at git"
	switch source := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionSourceReady); {
	case source != nil && source.Status == metav1.ConditionFalse:
		return source.Message
	case len(status.Commits) >= v1alpha1.MaxCommitQuestions:
		return fmt.Sprintf("%d others wait for the workspace, and it answers no more at a time", len(status.Commits))
	case summary.Health == conditions.Ready:
		return news
	default:
		return news + "; " + summary.Message
	}
}
