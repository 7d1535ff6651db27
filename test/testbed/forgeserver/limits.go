package forgeserver

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
)

// quotas are those of github.com and gitlab.com.
var quotas = map[control.ForgeKind]struct {
	calls  int
	window time.Duration
}{control.GitHub: {5000, time.Hour}, control.GitLab: {2000, time.Minute}}

type limits struct {
	remaining int
	reset     time.Time
	// blocked is when the secondary limit ends.
	blocked time.Time
	silent  bool
}

func (l *limits) renew(r *repository) {
	if quota := quotas[r.Kind]; !r.now().Before(l.reset) {
		l.remaining = quota.calls
		l.reset = r.now().Add(quota.window).Truncate(time.Second)
	}
}

func (r *repository) limit(wanted control.ForgeLimit) (time.Time, error) {
	end := r.server.Now().Add(wanted.For + time.Second - 1).Truncate(time.Second)
	if wanted.Secondary {
		r.limits.blocked, r.limits.silent = end, wanted.Silent
	} else {
		r.limits.remaining, r.limits.reset = 0, end
	}
	return end, nil
}

// blocked reports a secondary limit, and says when to come back.
func (c *call) blocked() bool {
	l := c.repo.limits
	blocked := c.repo.now().Before(l.blocked)
	if blocked && !l.silent {
		c.retryAfter(l.blocked)
	}
	return blocked
}

func (c *call) retryAfter(end time.Time) {
	c.header.Set("Retry-After", fmt.Sprint(math.Ceil(end.Sub(c.repo.server.Now()).Seconds())))
}

func (c *call) quotaHeaders(prefix, used string) {
	l := c.repo.limits
	quota := quotas[c.repo.Kind].calls
	c.header.Set(prefix+"Limit", strconv.Itoa(quota))
	c.header.Set(prefix+"Remaining", strconv.Itoa(l.remaining))
	c.header.Set(prefix+used, strconv.Itoa(quota-l.remaining))
	c.header.Set(prefix+"Reset", strconv.FormatInt(l.reset.Unix(), 10))
}

func (g gitHub) throttle(c *call) (reply, bool) {
	g.tellQuota(c)
	switch {
	case c.blocked():
		return gitHubErrorAt(http.StatusForbidden, "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.",
			"/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits"), true
	case c.repo.limits.remaining == 0 && !c.isApp:
		return gitHubErrorAt(http.StatusForbidden, fmt.Sprintf("API rate limit exceeded for user ID %d.", c.repo.client.id),
			"/overview/rate-limits-for-the-rest-api"), true
	}
	return reply{}, false
}

func (g gitHub) charge(c *call, status int) {
	if status != http.StatusNotModified && !c.isApp {
		c.repo.limits.remaining--
	}
	g.tellQuota(c)
}

func (gitHub) tellQuota(c *call) {
	if !c.isApp {
		c.quotaHeaders("X-RateLimit-", "Used")
		c.header.Set("X-RateLimit-Resource", "core")
	}
}

func (g gitLab) throttle(c *call) (reply, bool) {
	switch l := c.repo.limits; {
	case l.remaining == 0:
		g.tellQuota(c)
		c.retryAfter(l.reset)
		c.header.Set("RateLimit-ResetTime", l.reset.UTC().Format(http.TimeFormat))
		return reply{status: http.StatusTooManyRequests, contentType: "text/plain", body: []byte("Retry later\n")}, true
	case c.blocked():
		return gitLabError(http.StatusTooManyRequests,
			map[string]string{"error": "This endpoint has been requested too many times. Try again later."}), true
	}
	return reply{}, false
}

func (g gitLab) charge(c *call, _ int) {
	c.repo.limits.remaining--
	g.tellQuota(c)
}

func (gitLab) tellQuota(c *call) {
	c.quotaHeaders("RateLimit-", "Observed")
	c.header.Set("RateLimit-Name", "throttle_authenticated_api")
}
