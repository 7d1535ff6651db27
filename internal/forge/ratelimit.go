package forge

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/problem"
)

const (
	// longestPause bounds what a server can ask for. The forges' windows last an hour at most.
	longestPause = 2 * time.Hour
	// A limit that names no end is waited out for firstBackoff, and twice as long if it is back within calmPeriod.
	firstBackoff = time.Minute
	lastBackoff  = 32 * time.Minute
	calmPeriod   = 10 * time.Minute
)

// RetryAt is when the rate limit that caused err ends, and zero for other errors.
func RetryAt(err error) time.Time {
	if limited, ok := errors.AsType[*rateLimited](err); ok {
		return limited.until
	}
	return time.Time{}
}

type rateLimited struct {
	host  string
	until time.Time
}

func (e *rateLimited) Error() string { return e.Unwrap().Error() }

func (e *rateLimited) Unwrap() error {
	return problem.Retry(problem.ForgeRateLimited, "%s limits this credential's calls until %s, and Loam makes none before then; "+
		"if that happens often, raise the forge's interval or give Loam a credential of its own", e.host, e.until.UTC().Format(time.RFC3339))
}

// pause is the time during which a rate limit allows a credential no calls.
type pause struct {
	until   time.Time
	backoff time.Duration
}

// observe starts a pause if the answer asks for one, and reports whether a limit refused the call.
func (p *pause) observe(now time.Time, a response) (refused bool) {
	remaining := rateHeader(a.header, "Remaining")
	forbiddenByLimit := a.status == http.StatusForbidden &&
		(remaining == "0" || a.header.Get("Retry-After") != "" || strings.Contains(strings.ToLower(a.message()), "rate limit"))
	refused = a.status == http.StatusTooManyRequests || forbiddenByLimit
	// Reset times are compared with the forge's Date header, so that clock skew does not matter.
	serverNow, err := http.ParseTime(a.header.Get("Date"))
	if err != nil {
		serverNow = now
	}
	var wait time.Duration
	// If calls remain, a secondary limit refused the call, and the Reset header says nothing about that one.
	exhausted := remaining == "0" || refused && remaining == ""
	if reset, err := strconv.ParseInt(rateHeader(a.header, "Reset"), 10, 64); err == nil && exhausted {
		wait = time.Unix(reset, 0).Sub(serverNow)
	}
	if refused {
		wait = max(wait, retryAfter(a.header, serverNow))
		if wait <= 0 {
			wait = p.nextBackoff(now)
		}
	}
	if wait > 0 {
		p.until = now.Add(min(wait, longestPause))
	}
	return refused
}

// nextBackoff ignores successes in between, since a limit on writing lets reads pass.
func (p *pause) nextBackoff(now time.Time) time.Duration {
	if now.Sub(p.until) > calmPeriod {
		p.backoff = 0
	}
	p.backoff = min(max(2*p.backoff, firstBackoff), lastBackoff)
	return p.backoff
}

// rateHeader reads GitHub's spelling or GitLab's.
func rateHeader(header http.Header, name string) string {
	return cmp.Or(header.Get("X-RateLimit-"+name), header.Get("RateLimit-"+name))
}

func retryAfter(header http.Header, serverNow time.Time) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return max(time.Duration(seconds), 1) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return at.Sub(serverNow)
	}
	return 0
}
