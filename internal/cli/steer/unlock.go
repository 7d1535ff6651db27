package steer

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
)

func newUnlock(s *session.Session) *cobra.Command {
	command := &cobra.Command{
		Use:   "unlock NAME",
		Short: "Free a state lock whose holder is gone",
		Long:  "Unlock names the lock that stopped the last run, and asks. Freeing a lock whose holder is still at work can corrupt the state.",
	}
	given := command.Flags().String("lock", "", "the lock's id; it is freed without a question")
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		id := strings.TrimSpace(*given)
		if id == "" {
			lock := ws.Status.State.Lock
			if lock == nil {
				return fmt.Errorf("no lock has stopped a run of workspace %s; to free one that you know of, give its id with --lock", ws.Name)
			}
			id = lock.ID
			s.Note("Lock %s of %s is held by %s. If that is still at work, freeing the lock can corrupt the state.",
				id, ws.Status.State.Location, cmp.Or(lock.Holder, "somebody unknown"))
			if err := ask(s, "Free the lock?", "--lock "+id); err != nil {
				return err
			}
		}
		r, err := s.Start(ctx, ws, "unlock", v1alpha1.RunSpec{Operation: v1alpha1.OperationUnlock, LockID: id})
		if err != nil {
			return err
		}
		return followAndReport(ctx, s, r)
	})
}
