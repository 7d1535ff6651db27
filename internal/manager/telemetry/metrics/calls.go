package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/loam-operator/loam/internal/problem"
)

const (
	ok          = "OK"
	refused     = "Refused"
	unavailable = "Unavailable"
)

var (
	gitRequests = byResult("loam_git_requests_total", "Calls to git servers.", ok, string(problem.GitUnavailable),
		string(problem.GitAuthFailed), string(problem.HostKeyRejected), string(problem.RepositoryNotFound), string(problem.RefNotFound))
	forgeRequests = byResult("loam_forge_requests_total", "Calls to forges' APIs, and those that a rate limit held back.", ok, string(problem.ForgeUnavailable),
		string(problem.ForgeAuthFailed), string(problem.ForgeRateLimited), string(problem.ForgeRefused))
	stsRequests = byResult("loam_sts_requests_total", "Attempts to assume an environment's role.", ok, refused, unavailable)
)

// byResult starts each result at zero, or rate() would miss its first failure.
func byResult(name, help string, results ...string) *prometheus.CounterVec {
	counter := registered.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"result"})
	for _, result := range results {
		counter.WithLabelValues(result)
	}
	return counter
}

// GitCalled counts a call to a git server.
func GitCalled(err error) { gitRequests.WithLabelValues(resultOf(err)).Inc() }

// ForgeCalled counts a call to a forge's API.
func ForgeCalled(err error) { forgeRequests.WithLabelValues(resultOf(err)).Inc() }

func resultOf(err error) string {
	if err == nil {
		return ok
	}
	return ReasonName(string(problem.From(err).Reason))
}

// STSCalled counts an attempt to assume a role.
func STSCalled(err error) {
	result := refused
	if err == nil {
		result = ok
	} else if problem.From(err).Transient {
		result = unavailable
	}
	stsRequests.WithLabelValues(result).Inc()
}
