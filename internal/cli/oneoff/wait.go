package oneoff

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
)

const defaultTimeout = 30 * time.Minute

var commitID = regexp.MustCompile(`^[0-9a-f]{7,40}$`)

type waiter struct {
	*session.Session
	question
	timeout time.Duration
	ws      *v1alpha1.TerraformWorkspace
	// said is the latest progress message, kept so that it is printed once.
	said string
}

func waitCommand(s *session.Session) *cobra.Command {
	w := &waiter{Session: s}
	command := &cobra.Command{
		Use:   "wait NAME",
		Short: "Wait until a workspace is Ready, or has a commit applied",
		Long: "Wait until a workspace is Ready, or has a commit applied.\n\n" +
			"With --commit, Loam looks at git at once. A commit counts even if it needed no run, or if later ones followed it.\n" +
			"The exit code is 1 if the workspace has stalled or failed, or if the time runs out.",
	}
	command.Flags().StringVar(&w.commit, "commit", "", "the commit's `id`, or at least its first 7 characters")
	command.Flags().DurationVar(&w.timeout, "timeout", defaultTimeout, "how long to wait")
	output := session.OutputFlag(command)
	return s.OnWorkspace(command, func(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
		w.ws = ws
		w.commit = strings.ToLower(strings.TrimSpace(w.commit))
		if command.Flags().Changed("commit") && !commitID.MatchString(w.commit) {
			return fmt.Errorf("--commit %.100q is not a commit's id; give 7 to 40 hex digits, as from `git rev-parse HEAD`", w.commit)
		}
		if w.timeout <= 0 {
			return errors.New("--timeout must be above zero, such as 10m")
		}
		if err := w.wait(ctx); err != nil {
			return err
		}
		if output.JSON {
			return s.PrintJSON(w.ws)
		}
		s.Say("%s", w.said)
		return nil
	})
}

func (w *waiter) wait(ctx context.Context) error {
	if err := w.CheckManager(ctx, w.ws.Labels[v1alpha1.ShardLabel]); err != nil {
		w.Note("Warning: %v", err) // The manager may come back before the timeout.
	}
	if w.commit != "" {
		if err := w.ask(ctx); err != nil {
			return err
		}
		defer w.withdraw(ctx)
	}
	limited, stop := context.WithTimeout(ctx, w.timeout)
	defer stop()
	err := wait.PollUntilContextCancel(limited, pollInterval, true, w.look)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		_, reason, _ := w.judge(w.ws)
		return fmt.Errorf("gave up on workspace %s after %s: %s; see `loam status %[1]s`", w.ws.Name, w.timeout, reason)
	}
	return err
}

func (w *waiter) look(ctx context.Context) (bool, error) {
	now := &v1alpha1.TerraformWorkspace{}
	if err := w.Get(ctx, client.ObjectKeyFromObject(w.ws), now); apierrors.IsNotFound(err) {
		return false, fmt.Errorf("workspace %s was deleted", w.ws.Name)
	} else if err != nil {
		return false, err
	}
	done, news, err := w.judge(now)
	waiting := !done && err == nil
	if waiting && news != w.said {
		w.Note("Waiting: %s", news)
	}
	w.ws = now
	w.said = news
	if waiting && w.commit != "" && now.Annotations[w.key()] == "" {
		err = w.ask(ctx) // Something replaced the annotations, as `kubectl replace` does.
	}
	return done, err
}
