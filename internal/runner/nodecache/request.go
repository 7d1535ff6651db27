package nodecache

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	packagesRoute = "/v1/packages"

	minBackoff = 50 * time.Millisecond
	maxBackoff = 2 * time.Second
	// agentTimeout covers an agent that starts with its node, or is being replaced.
	agentTimeout = 20 * time.Second
	// outageTimeout covers a restart of the manager.
	outageTimeout = 5 * time.Minute
)

// packageRequest asks for a package on behalf of a run.
type packageRequest struct {
	Package protocol.ProviderPackage `json:"package"`
	Run     string                   `json:"run"`
	Token   string                   `json:"token"`
}

// Request has the node's agent fetch a package, after which Lookup finds it, and Schema its schema if the agent can make one.
// run is NAMESPACE/NAME, and token the pod's token for the gateway.
// The gateway's refusals come back as they are. Outages are retried, and end in a transient problem.
func Request(ctx context.Context, dir string, p protocol.ProviderPackage, run, token string) error {
	body, err := json.Marshal(packageRequest{Package: p, Run: run, Token: strings.TrimSpace(token)})
	if err != nil {
		return err
	}
	began := time.Now()
	answered := began
	for pause := minBackoff; ; pause = min(2*pause, maxBackoff) {
		status, err := ask(ctx, dir, body)
		if status != 0 {
			answered = time.Now()
		}
		final := status != 0 && !retryableStatus(status)
		timedOut := time.Since(answered) > agentTimeout || time.Since(began) > outageTimeout
		if final || timedOut {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// ask returns the status 0 when the agent did not answer.
func ask(ctx context.Context, dir string, body []byte) (int, error) {
	agent := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(dir, socketName))
		},
	}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://agent"+packagesRoute, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	response, err := agent.Do(request)
	if err != nil {
		return 0, problem.Retry(problem.InitFailed,
			"the node's provider cache does not answer (%v); check the pod of the DaemonSet loam-node-cache on this node", err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return response.StatusCode, nil
	}
	return response.StatusCode, refusal(response)
}

// retryableStatus includes 401, which the gateway also gives when the API server cannot check the token.
func retryableStatus(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusUnauthorized
}

func refusal(response *http.Response) *problem.Problem {
	var found problem.Problem
	if json.NewDecoder(io.LimitReader(response.Body, protocol.MaxTextBytes)).Decode(&found) != nil || found.Reason == "" {
		return problem.Retry(problem.InternalError, "the node's provider cache got the answer %s; see the manager's log", response.Status)
	}
	return &found
}
