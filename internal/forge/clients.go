package forge

import (
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

// Clients opens repositories. Its zero value is ready for use.
type Clients struct{}

// Open makes no network call. The repository is a giturl.Identity.
func (c *Clients) Open(f v1alpha1.Forge, _ Credential, _ string) (Repository, error) {
	return nil, problem.New(problem.ForgeRefused, "this build has no client for %s", f.Type)
}

// RetryAt is when the rate limit that caused err ends, and zero for other errors.
func RetryAt(error) time.Time { return time.Time{} }
