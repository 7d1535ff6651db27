// Package calls counts the calls to git servers, forges and STS by their result.
package calls

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/loam-operator/loam/internal/problem"
)

const (
	ok          = "OK"
	refused     = "Refused"
	unavailable = "Unavailable"
	other       = "Other"
)

var (
	gitRequests   = byResult("loam_git_requests_total", "Calls to git servers.", problem.GitReasons...)
	forgeRequests = byResult("loam_forge_requests_total", "Calls to forges' APIs, and those that a rate limit held back.",
		problem.ForgeUnavailable, problem.ForgeAuthFailed, problem.ForgeRateLimited, problem.ForgeRefused)
	stsRequests = byResult("loam_sts_requests_total", "Attempts to assume an environment's role.", refused, unavailable)
)

// Register adds the counters to a registry.
func Register(registry prometheus.Registerer) {
	registry.MustRegister(gitRequests, forgeRequests, stsRequests)
}

// byResult starts each result at zero, or rate() would miss its first failure.
func byResult(name, help string, failures ...problem.Reason) *prometheus.CounterVec {
	counter := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"result"})
	counter.WithLabelValues(ok)
	for _, failure := range failures {
		counter.WithLabelValues(string(failure))
	}
	return counter
}

// CountGit counts a call to a git server.
func CountGit(err error) { gitRequests.WithLabelValues(resultOf(err)).Inc() }

// CountForge counts a call to a forge's API.
func CountForge(err error) { forgeRequests.WithLabelValues(resultOf(err)).Inc() }

func resultOf(err error) string {
	if err == nil {
		return ok
	}
	if reason := problem.From(err).Reason; reason.Known() {
		return string(reason)
	}
	return other
}

// CountSTS counts an attempt to assume a role.
func CountSTS(err error) {
	result := refused
	if err == nil {
		result = ok
	} else if problem.From(err).Transient {
		result = unavailable
	}
	stsRequests.WithLabelValues(result).Inc()
}
