package forge

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestHowLongACredentialRests(t *testing.T) {
	now := time.Unix(1_800_000_000, 0).UTC()
	in := func(d time.Duration) string { return strconv.FormatInt(now.Add(d).Unix(), 10) }
	date := func(d time.Duration) string { return now.Add(d).Format(http.TimeFormat) }
	for name, c := range map[string]struct {
		status  int
		body    string
		headers []string
		refused bool
		rest    time.Duration
	}{
		"a primary limit":           {403, "", []string{"x-ratelimit-remaining", "0", "x-ratelimit-reset", in(time.Hour)}, true, time.Hour},
		"the last call that passes": {200, "", []string{"x-ratelimit-remaining", "0", "x-ratelimit-reset", in(time.Hour)}, false, time.Hour},
		"a clock that is ahead": {
			429, "", []string{"x-ratelimit-remaining", "0", "x-ratelimit-reset", in(time.Hour), "date", date(55 * time.Minute)},
			true, 5 * time.Minute,
		},
		"a reset that is past": {403, "", []string{"x-ratelimit-remaining", "0", "x-ratelimit-reset", in(-time.Hour)}, true, time.Minute},
		"a secondary limit": {
			403, "", []string{"retry-after", "7", "x-ratelimit-remaining", "9", "x-ratelimit-reset", in(time.Hour)}, true, 7 * time.Second,
		},
		"one that names no end": {
			403, `{"message":"You have exceeded a secondary rate limit."}`,
			[]string{"x-ratelimit-remaining", "9", "x-ratelimit-reset", in(time.Hour)}, true, time.Minute,
		},
		"GitLab's throttle":          {429, "Retry later", []string{"ratelimit-reset", in(30 * time.Second)}, true, 30 * time.Second},
		"GitLab's application limit": {429, `{"message":{"error":"too many"}}`, nil, true, time.Minute},
		"an end given as a date":     {429, "", []string{"retry-after", date(90 * time.Second)}, true, 90 * time.Second},
		"an absurd end":              {429, "", []string{"retry-after", "999999999"}, true, longestPause},
		"a missing permission": {
			403, `{"message":"Resource not accessible"}`, []string{"x-ratelimit-remaining", "9", "x-ratelimit-reset", in(time.Hour)}, false, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, p, header := NewWithT(t), pause{until: now}, http.Header{}
			for i := 0; i < len(c.headers); i += 2 {
				header.Set(c.headers[i], c.headers[i+1])
			}
			g.Expect(p.observe(now, response{c.status, header, []byte(c.body)})).To(Equal(c.refused))
			g.Expect(p.until.Sub(now)).To(Equal(c.rest))
		})
	}
}

func TestALimitThatReturnsIsWaitedOutLonger(t *testing.T) {
	g, now, p := NewWithT(t), time.Unix(1_800_000_000, 0), pause{}
	for _, minutes := range []time.Duration{1, 2, 4, 8, 16, 32, 32} {
		p.observe(now, response{status: http.StatusOK})
		p.observe(now, response{status: http.StatusTooManyRequests})
		g.Expect(p.until.Sub(now)).To(Equal(minutes * time.Minute))
		now = p.until
	}
	now = now.Add(time.Hour)
	p.observe(now, response{status: http.StatusTooManyRequests})
	g.Expect(p.until.Sub(now)).To(Equal(time.Minute))
}
