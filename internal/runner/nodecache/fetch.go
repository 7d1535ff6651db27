package nodecache

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	// fetchTimeout ends a download that hangs, which would hold up every run that needs the package.
	fetchTimeout = 15 * time.Minute
	// authorizeTimeout lets a manager that has restarted download the package, which it needs for the hashes.
	authorizeTimeout = time.Minute
)

func (a *Agent) fetch(ctx context.Context, req packageRequest) error {
	began := time.Now()
	work, err := a.disk.scratch()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	zipFile := filepath.Join(work, "package.zip")
	hashes, err := a.download(ctx, req, zipFile)
	if err != nil {
		return err
	}
	if err := a.disk.add(req.Package, hashes, zipFile); err != nil {
		named := *problem.From(err)
		named.Message = fmt.Sprintf("provider %s %s: %s", req.Package.Address, req.Package.Version, named.Message)
		return &named
	}
	slog.Info("cached", "package", req.Package.Path(), "run", req.Run, "took", time.Since(began))
	return nil
}

// authorize has the gateway say whether the request is that of a live run.
func (a *Agent) authorize(ctx context.Context, req packageRequest) error {
	ctx, cancel := context.WithTimeout(ctx, authorizeTimeout)
	defer cancel()
	client, err := a.gatewayClient()
	if err != nil {
		return err
	}
	defer client.CloseIdleConnections()
	answer, err := a.get(ctx, client, req, protocol.ProviderHashesRoute)
	if err != nil {
		return err
	}
	return answer.Close()
}

func (a *Agent) download(ctx context.Context, req packageRequest, zipFile string) (hashes protocol.ProviderHashes, err error) {
	client, err := a.gatewayClient()
	if err != nil {
		return hashes, err
	}
	defer client.CloseIdleConnections()
	answer, err := a.get(ctx, client, req, protocol.ProviderHashesRoute)
	if err != nil {
		return hashes, err
	}
	defer answer.Close()
	if err := json.NewDecoder(io.LimitReader(answer, maxRequestBytes)).Decode(&hashes); err != nil {
		return hashes, unreachable(err)
	}
	content, err := a.get(ctx, client, req, protocol.ProviderZipRoute)
	if err != nil {
		return hashes, err
	}
	defer content.Close()
	file, err := os.Create(zipFile)
	if err != nil {
		return hashes, err
	}
	_, err = io.Copy(file, io.LimitReader(content, maxPackageBytes))
	if _, ofDisk := errors.AsType[*fs.PathError](err); err != nil && !ofDisk {
		err = unreachable(err)
	}
	return hashes, errors.Join(err, file.Close())
}

func (a *Agent) gatewayClient() (*http.Client, error) {
	certificate, err := os.ReadFile(a.CAFile)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(certificate) {
		return nil, fmt.Errorf("%s holds no PEM certificate", a.CAFile)
	}
	// The keep-alive probes notice a manager whose node has vanished.
	dialer := &net.Dialer{Timeout: 5 * time.Second, KeepAliveConfig: net.KeepAliveConfig{Enable: true, Interval: 5 * time.Second, Count: 3}}
	return &http.Client{Timeout: fetchTimeout, Transport: &http.Transport{
		DialContext:         dialer.DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13},
		TLSHandshakeTimeout: 10 * time.Second,
	}}, nil
}

func (a *Agent) get(ctx context.Context, client *http.Client, req packageRequest, route string) (io.ReadCloser, error) {
	url := strings.TrimRight(a.GatewayURL, "/") + protocol.RunPath(req.Run) + route + req.Package.Path()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+req.Token)
	response, err := client.Do(request)
	if err != nil {
		return nil, unreachable(err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNoContent:
		return nil, problem.Retry(problem.InitFailed, "the manager does not mirror %s; check its --registry flags", req.Package.Address)
	case retryableStatus(response.StatusCode):
		return nil, retryable{refusal(response)}
	}
	return nil, refusal(response)
}

func unreachable(cause error) error {
	return retryable{problem.Retry(problem.InitFailed,
		"the node's provider cache cannot reach the manager (%v); check that the manager is running", cause)}
}
