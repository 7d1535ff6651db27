package session

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/text/printable"
)

// logInterval is how often the log is read while the run itself does not change.
const logInterval = time.Second

// Follow streams a run's log and progress to Err until the run ends or waits, and returns it as it is then.
// A failed run is no error here: see client.Failure. The log that a run had when it came to wait is not shown again.
func (s *Session) Follow(ctx context.Context, run *v1alpha1.TerraformRun) (*v1alpha1.TerraformRun, error) {
	f := follower{Session: s, run: run, log: s.Err}
	if run.Status.Phase == v1alpha1.PhaseAwaitingApproval {
		log, _ := s.LogText(ctx, run) // The first step reports the same error.
		f.shown, _, _ = strings.Cut(log, "\n--- applying the stored plan ---\n")
	}
	return f.follow(ctx)
}

// FollowLog is Follow with the whole log, and that on Out.
func (s *Session) FollowLog(ctx context.Context, run *v1alpha1.TerraformRun) (*v1alpha1.TerraformRun, error) {
	f := follower{Session: s, run: run, log: s.Out}
	return f.follow(ctx)
}

type follower struct {
	*Session
	run         *v1alpha1.TerraformRun
	log         io.Writer
	shown, said string
	logReadAt   time.Time
}

// follow returns the run as it was last seen, even with an error.
func (f *follower) follow(ctx context.Context) (*v1alpha1.TerraformRun, error) {
	seen := f.run.DeepCopy()
	err := f.AwaitManager(ctx, seen, func() bool {
		return seen.Status.ObservedGeneration >= seen.Generation || seen.Status.Phase.Finished()
	})
	if err == nil {
		err = wait.PollUntilContextCancel(ctx, pollInterval, true, f.step)
	}
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("run %s was deleted; see `loam status %s`", f.run.Name, f.run.Spec.Workspace)
	}
	return f.run, err
}

func (f *follower) step(ctx context.Context) (done bool, err error) {
	now := &v1alpha1.TerraformRun{}
	if err := f.Get(ctx, ctrlclient.ObjectKeyFromObject(f.run), now); err != nil {
		return false, err
	}
	changed := now.ResourceVersion != f.run.ResourceVersion
	f.run = now
	if changed || time.Since(f.logReadAt) > logInterval {
		log, err := f.LogText(ctx, now)
		if err != nil {
			return false, err
		}
		fmt.Fprint(f.log, printable.Clean(unseen(f.shown, log)))
		f.shown = log
		f.logReadAt = time.Now()
	}
	if now.Status.Phase.Finished() || client.Waits(now) && now.Status.ObservedGeneration == now.Generation {
		return true, nil
	}
	f.tell(now)
	return false, nil
}

// tell says what the log does not: what the run waits for, or the step that it is at.
func (f *follower) tell(run *v1alpha1.TerraformRun) {
	news := run.Status.Progress
	if run.Status.Phase == v1alpha1.PhaseQueued {
		news = conditions.Read(run.Status.Conditions).Message
	}
	if news != "" && news != f.said && !strings.Contains(f.shown, news) {
		fmt.Fprintln(f.Err, term.For(f.Err).Dim("... "+printable.Line(news)))
		f.said = news
	}
}

// unseen is what log adds to shown. A log's earlier part can change: its middle is cut, or a secret is learnt late.
func unseen(shown, log string) string {
	if rest, grown := strings.CutPrefix(log, shown); grown {
		return rest
	}
	const anchorBytes = 256
	anchor := shown[max(len(shown)-anchorBytes, 0):]
	if _, rest, found := strings.CutLast(log, anchor); found {
		return rest
	}
	lines := strings.Count(shown, "\n")
	if parts := strings.SplitAfterN(log, "\n", lines+1); len(parts) > lines {
		return parts[lines]
	}
	return log
}
