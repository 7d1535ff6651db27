package runner

import (
	"context"
	"net/url"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	// maxStopMargin caps how long before a session expires the engine is interrupted, so that it can still save its state.
	maxStopMargin  = 10 * time.Minute
	minSessionLife = 2 * time.Second
)

// sessions holds the run's AWS credentials, in memory only, and keeps them fresh.
type sessions struct {
	gateway  *gateway
	journal  *journal
	profiles []string
	// lifetime ends all renewal.
	lifetime context.Context
	// interrupt stops the engine while it can still save its state.
	interrupt func(error)

	renewers   sync.WaitGroup
	endRenewal context.CancelFunc

	// swapping makes a command that is already running wait for the new sessions.
	swapping sync.RWMutex
	mu       sync.Mutex
	current  map[string]protocol.Credentials
}

// start drops all sessions and fetches new ones. It does nothing for a run without AWS.
func (s *sessions) start(ctx context.Context) error {
	if s == nil {
		return nil
	}
	s.swapping.Lock()
	defer s.swapping.Unlock()
	// Wait for renewals in flight, or one could overwrite a session for applying with a session for planning.
	if s.endRenewal != nil {
		s.endRenewal()
		s.renewers.Wait()
	}
	s.mu.Lock()
	s.current = map[string]protocol.Credentials{}
	s.mu.Unlock()

	var renewal context.Context
	renewal, s.endRenewal = context.WithCancel(s.lifetime)
	group, ctx := errgroup.WithContext(ctx)
	for _, profile := range s.profiles {
		group.Go(func() error {
			expiry, err := s.fetch(ctx, profile)
			if err == nil {
				s.renewers.Go(func() { s.keepRenewed(renewal, profile, expiry) })
			}
			return err
		})
	}
	return group.Wait()
}

func (s *sessions) fetch(ctx context.Context, profile string) (expiry time.Time, err error) {
	var session protocol.Credentials
	if err := s.gateway.get(ctx, protocol.CredentialsRoute+url.PathEscape(profile), into(&session)); err != nil {
		return expiry, err
	}
	s.journal.addSecrets(session.AccessKeyID, session.SecretAccessKey, session.SessionToken)
	if time.Until(session.Expiration) < minSessionLife {
		return expiry, problem.Retry(problem.AssumeRoleFailed,
			"the session for the AWS profile %s ends at %s, which is too soon to use; check the node's clock",
			profile, session.Expiration.Format(time.RFC3339))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current[profile] = session
	return session.Expiration, nil
}

// keepRenewed renews at half-life. It goes on trying after it has interrupted the engine, which still has a state to write.
func (s *sessions) keepRenewed(ctx context.Context, profile string, expiry time.Time) {
	for life := time.Until(expiry); sleep(ctx, life/2); life = time.Until(expiry) {
		lastCall, cancel := context.WithDeadline(ctx, expiry.Add(-min(life/4, maxStopMargin)))
		renewed, err := s.renew(lastCall, profile)
		cancel()
		if err != nil && ctx.Err() == nil {
			s.interrupt(problem.Retry(problem.AssumeRoleFailed,
				"the session for the AWS profile %s could not be renewed, so the engine was interrupted before it expired: %v", profile, err))
			renewed, _ = s.renew(ctx, profile) // It fails only when ctx has ended, and then so does the loop.
		}
		expiry = renewed
		if ctx.Err() != nil {
			return
		}
	}
}

// renew retries every error, refusals included, until ctx ends. It then returns the last error that ctx's end did not cause.
func (s *sessions) renew(ctx context.Context, profile string) (time.Time, error) {
	var cause error
	for pause := minBackoff; ; pause = min(2*pause, maxBackoff) {
		expiry, err := s.fetch(ctx, profile)
		if err == nil {
			return expiry, nil
		}
		if cause == nil || ctx.Err() == nil {
			cause = err
		}
		if !sleep(ctx, pause) {
			return expiry, cause
		}
	}
}

func (s *sessions) get(profile string) (protocol.Credentials, bool) {
	s.swapping.RLock()
	defer s.swapping.RUnlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	session, found := s.current[profile]
	return session, found
}
