package session

import (
	"context"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/client"
)

const (
	pollInterval    = 250 * time.Millisecond
	managerPatience = 30 * time.Second
)

// ErrManagerSilent means that a request was not taken up in time.
var ErrManagerSilent = fmt.Errorf("the Loam manager has not answered in %s, so it is stopped or overloaded; "+
	"the request stands until it is back; %s", managerPatience, client.CheckManagerPods)

// WarnIfStopped writes what CheckManager finds to Err, and reports whether it did.
func (s *Session) WarnIfStopped(ctx context.Context, shard string) bool {
	err := s.CheckManager(ctx, shard)
	if err != nil {
		s.Note("Warning: %v", err)
	}
	return err != nil
}

// AwaitManager reads object again and again until seen says that the manager has taken it up. It gives up with ErrManagerSilent.
func (s *Session) AwaitManager(ctx context.Context, object ctrlclient.Object, seen func() bool) error {
	deadline := time.Now().Add(managerPatience)
	warn := sync.OnceFunc(func() { s.WarnIfStopped(ctx, "") })
	return wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		if err := s.Get(ctx, ctrlclient.ObjectKeyFromObject(object), object); err != nil || seen() {
			return true, err
		}
		warn()
		if time.Now().After(deadline) {
			return false, ErrManagerSilent
		}
		return false, nil
	})
}
