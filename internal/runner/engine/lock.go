package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	// lockTimeout outlasts another run's last write. A lock that is held for longer is reported.
	lockTimeout = "3s"
	noWait      = "0s"
	// maxUnlocks allows for a lock file and a DynamoDB lock of different holders.
	maxUnlocks = 3
)

var (
	lockRefused = regexp.MustCompile(`acquiring the state lock|(?i:failed to lock)`)
	lockInfo    = regexp.MustCompile(`Lock Info: ID: (\S+) .*?Who: (.*?) ?Version: .*?Created: (\S+ \S+ \S+)`)
)

// Lock is a lock that somebody holds.
type Lock struct {
	protocol.Lock
	created string
}

// Describe names the holder, the age and the id.
func (l *Lock) Describe(now time.Time) string {
	age := "since " + l.created
	if created, err := time.Parse("2006-01-02 15:04:05.999999999 -0700", l.created); err == nil {
		age = "for " + max(now.Sub(created), 0).Round(time.Second).String()
	}
	return fmt.Sprintf("the state has been locked by %s %s (lock %s)", cmp.Or(l.Who, "an unnamed holder"), age, l.ID)
}

func (l *Lock) problem(now time.Time) *problem.Problem {
	return problem.Retry(problem.StateLocked,
		"%s. Loam waits for it; if the holder is gone for good, create a TerraformRun with operation Unlock and lockID %s.",
		l.Describe(now), l.ID)
}

// heldLock is the lock that stopped the command. A resource's error can quote the lock of some other state.
func (f *Failure) heldLock() *Lock {
	for _, d := range f.Diagnostics {
		ownState := d.Address == "" && lockRefused.MatchString(d.text())
		if info := lockInfo.FindStringSubmatch(d.text()); info != nil && ownState {
			return &Lock{Lock: protocol.Lock{ID: info[1], Who: info[2]}, created: info[3]}
		}
	}
	return nil
}

func lockIn(err error) *Lock {
	if failure, failed := errors.AsType[*Failure](err); failed {
		return failure.heldLock()
	}
	return nil
}

// onlyLeftItsLock reports whether nothing failed but the release of the lock, which is a command's last step.
func (f *Failure) onlyLeftItsLock() bool {
	return !f.Killed && len(f.Diagnostics) > 0 && !slices.ContainsFunc(f.Diagnostics, func(d Diagnostic) bool {
		return !strings.HasPrefix(d.Summary, "Error releasing the state lock")
	})
}

// withLockRecovery repeats a command after freeing a dead holder's lock. Only the first try waits for the lock.
func (e *Engine) withLockRecovery(ctx context.Context, command func(wait *tfexec.LockTimeoutOption) error) error {
	err := command(tfexec.LockTimeout(lockTimeout))
	for range maxUnlocks {
		lock := lockIn(err)
		if lock == nil || ctx.Err() != nil {
			break
		}
		dead, askErr := e.IsDead(ctx, lock.Lock)
		if askErr != nil {
			e.observer.Log(fmt.Sprintf("Warning: it is not known whether the lock's holder is alive: %v", askErr))
		}
		if askErr != nil || !dead {
			break
		}
		e.observer.Log(fmt.Sprintf("Freeing lock %s, because its holder %s is dead.", lock.ID, lock.Who))
		_ = e.forceUnlock(ctx, lock.ID) // It is in the log, and the next try shows whether it worked.
		err = command(tfexec.LockTimeout(noWait))
	}
	return err
}

// forceUnlock can fail although it freed the lock: that happens when only one of the S3 lock file and the DynamoDB lock exists.
func (e *Engine) forceUnlock(ctx context.Context, id string) error {
	return e.run(ctx, e.tf, "force-unlock", func() error { return e.tf.ForceUnlock(ctx, id) })
}

// HeldLock is nil when the state is not locked. No command shows a lock, so it tries to take it for a dry run.
func (e *Engine) HeldLock(ctx context.Context) (*Lock, error) {
	err := e.run(ctx, e.tf, "state rm -dry-run", func() error {
		return e.tf.StateRm(ctx, "terraform_data.loam_lock_probe", tfexec.DryRun(true), tfexec.Lock(true), tfexec.LockTimeout(noWait))
	})
	if lock := lockIn(err); lock != nil || hasDiagnostic(err, "No state file was found") {
		return lock, nil
	}
	return nil, err
}

// Unlock frees a lock that HeldLock has shown: not every backend checks the id.
func (e *Engine) Unlock(ctx context.Context, id string) error {
	failure := e.forceUnlock(ctx, id)
	if failure == nil {
		return nil
	}
	if left, err := e.HeldLock(ctx); err != nil || left != nil && left.ID == id {
		return failure
	}
	return nil
}
