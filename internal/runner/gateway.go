package runner

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second
	// unauthorizedPatience is how long a 401 is taken for a fault of the API server that checks the token.
	unauthorizedPatience = 2 * time.Minute
)

// gateway is the client of one run's routes.
type gateway struct {
	client    *http.Client
	url       string
	tokenFile string
	log       func(string)
	// gone is called when the run no longer wants this pod.
	gone func()
	// reached, if set, is told of each call whether it got an answer.
	reached     func(bool)
	gitPatience time.Duration
}

func newGateway(config Config, log func(string), gone func()) (*gateway, error) {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(config.GatewayCA)) {
		return nil, fmt.Errorf("%s holds no PEM certificate", protocol.EnvGatewayCA)
	}
	transport := &http.Transport{
		DialContext:           (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSClientConfig:       &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		TLSHandshakeTimeout:   10 * time.Second,
		ResponseHeaderTimeout: 5 * time.Minute,
		ForceAttemptHTTP2:     true,
		// A manager whose node has vanished closes no connection.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 10 * time.Second},
	}
	return &gateway{
		client:      &http.Client{Transport: transport},
		url:         strings.TrimRight(config.GatewayURL, "/") + protocol.RunPath(config.Run),
		tokenFile:   config.TokenFile,
		log:         log,
		gone:        gone,
		gitPatience: config.GitPatience,
	}, nil
}

// request is one call. read gets a successful answer's body, again if the connection breaks, and never for a 204.
type request struct {
	method, route string
	body          []byte
	read          func(io.Reader) error
}

// outage is an error that is worth another try.
type outage struct {
	error
	unauthorized bool
}

func (o outage) Unwrap() error { return o.error }

// do tries until the gateway answers, refuses, or ctx ends.
func (g *gateway) do(ctx context.Context, r request) error {
	lastOtherwise, lastWithGit := time.Now(), time.Now()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := g.try(ctx, r)
		failed, passing := errors.AsType[outage](err)
		if !passing {
			return err
		}
		if !failed.unauthorized {
			lastOtherwise = time.Now()
		} else if time.Since(lastOtherwise) > unauthorizedPatience {
			return failed.error
		}
		if !problem.Is(err, problem.GitUnavailable) {
			lastWithGit = time.Now()
		} else if g.gitPatience > 0 && time.Since(lastWithGit) > g.gitPatience {
			return failed.error
		}
		if pause == firstPause && ctx.Err() == nil {
			g.log(fmt.Sprintf("Waiting for the gateway (%s %s): %v", r.method, r.route, err))
		}
		if !sleep(ctx, pause/2+rand.N(pause/2)) {
			return err
		}
	}
}

func (g *gateway) try(ctx context.Context, r request) error {
	token, err := os.ReadFile(g.tokenFile)
	if err != nil {
		return outage{error: err, unauthorized: true}
	}
	call, err := http.NewRequestWithContext(ctx, r.method, g.url+r.route, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	call.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	response, err := g.client.Do(call)
	if g.reached != nil {
		g.reached(err == nil)
	}
	if err != nil {
		return outage{error: err}
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status >= 500, status == http.StatusTooManyRequests, status == http.StatusUnauthorized:
		return outage{error: refusal(r, response), unauthorized: status == http.StatusUnauthorized}
	case status == http.StatusGone:
		g.gone()
		return refusal(r, response)
	case status >= 300:
		return refusal(r, response)
	case status == http.StatusNoContent, r.read == nil:
		return nil
	}
	body := &watchedReader{Reader: response.Body}
	if err = r.read(body); body.broken != nil {
		return outage{error: body.broken}
	}
	return err
}

func refusal(r request, response *http.Response) error {
	var found problem.Problem
	if json.NewDecoder(io.LimitReader(response.Body, protocol.MaxTextBytes)).Decode(&found) != nil || found.Reason == "" {
		return problem.Retry(problem.InternalError, "the gateway answered %s %s with %s; see the manager's log", r.method, r.route, response.Status)
	}
	return &found
}

// watchedReader tells a broken connection from a body that is complete and wrong.
type watchedReader struct {
	io.Reader
	broken error
}

func (w *watchedReader) Read(buffer []byte) (int, error) {
	n, err := w.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		w.broken = err
	}
	return n, err
}

func (g *gateway) get(ctx context.Context, route string, read func(io.Reader) error) error {
	return g.do(ctx, request{method: http.MethodGet, route: route, read: read})
}

// fetch is empty when the gateway has nothing there.
func (g *gateway) fetch(ctx context.Context, route string) (content []byte, err error) {
	err = g.get(ctx, route, func(body io.Reader) error {
		whole, err := io.ReadAll(body)
		if err == nil {
			content = whole
		}
		return err
	})
	return content, err
}

// download writes the answer to a file. found is false when the gateway has nothing there.
func (g *gateway) download(ctx context.Context, route, name string) (found bool, err error) {
	err = g.get(ctx, route, func(body io.Reader) error {
		found = true
		file, err := os.Create(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, body)
		return errors.Join(err, file.Close())
	})
	return found, err
}

func (g *gateway) store(ctx context.Context, artifact protocol.Artifact, content []byte) error {
	if len(content) > protocol.MaxArtifactBytes {
		return problem.New(problem.TooLarge, "the run's %s takes %d MiB, and the limit is %d MiB; split the workspace, or have it write smaller files",
			artifact, len(content)>>20, protocol.MaxArtifactBytes>>20)
	}
	return g.do(ctx, request{method: http.MethodPut, route: artifactRoute(artifact), body: content})
}

func artifactRoute(artifact protocol.Artifact) string {
	return protocol.ArtifactRoute + string(artifact)
}

// post does not escape HTML, which would change outputs' bytes and sizes.
func post[T any](route string, message T, read func(io.Reader) error) (request, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(message)
	return request{method: http.MethodPost, route: route, body: body.Bytes(), read: read}, err
}

func into[T any](reply *T) func(io.Reader) error {
	return func(body io.Reader) error { return json.NewDecoder(body).Decode(reply) }
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
