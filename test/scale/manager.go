package main

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// The benchmark has a network namespace to itself, so fixed ports are free.
const (
	gatewayAddress = "127.0.0.1:8443"
	metricsAddress = "127.0.0.1:8080"
	webhookAddress = "127.0.0.1:8082"
	webhookToken   = "a-token-for-the-benchmark-and-nothing-else"
)

// managerProcess is the real binary. The garbage collector's settings are whatever the environment has.
type managerProcess struct {
	dir     string
	log     *os.File
	fail    context.CancelCauseFunc
	process *os.Process
	// stop ends the process as Kubernetes would, and waits for that. It may be called again.
	stop func()
}

func newManager(dir string, config *rest.Config, fail context.CancelCauseFunc) (*managerProcess, error) {
	log, err := os.Create(*logPath)
	return &managerProcess{dir: dir, log: log, fail: fail, stop: func() {}}, errors.Join(err, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"bench": {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"bench": {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{"bench": {Cluster: "bench", AuthInfo: "bench"}},
		CurrentContext: "bench",
	}, filepath.Join(dir, "kubeconfig")))
}

func (m *managerProcess) start() error {
	command := exec.Command(*binary, "--kubeconfig", filepath.Join(m.dir, "kubeconfig"), "--cache-dir", filepath.Join(m.dir, "cache"),
		"--runner-image=stand-in", "--max-concurrent-runs=1000", "--health-probe-bind-address=0", "--pprof-bind-address=127.0.0.1:6060",
		"--gateway-bind-address", gatewayAddress, "--metrics-bind-address", metricsAddress, "--webhook-bind-address", webhookAddress)
	command.Stderr = m.log
	if err := command.Start(); err != nil {
		return err
	}
	stopping, stop := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := command.Wait(); stopping.Err() == nil {
			m.fail(errors.Join(fmt.Errorf("the manager ended; see %s", *logPath), err))
		}
	}()
	m.process = command.Process
	m.stop = func() {
		stop()
		_ = command.Process.Signal(syscall.SIGTERM) // It may have ended already.
		<-ended
	}
	return nil
}

// awaitIdle returns once the manager has reconciled at least that many workspaces, and has nothing left to do.
func (m *managerProcess) awaitIdle(ctx context.Context, workspaces int) error {
	return await(ctx, "the manager to catch up", 200*time.Millisecond, func() (bool, error) {
		now, err := scrape(http.DefaultClient, "http://"+metricsAddress)
		if errors.Is(err, syscall.ECONNREFUSED) {
			return false, nil
		}
		idle := now.sum("workqueue_depth", `.`)+now.sum("controller_runtime_active_workers", `.`) == 0
		return now.reconciles() >= float64(workspaces) && idle, err
	})
}

// memory is the resident set now and at its highest, in MiB. It leaves out the git processes.
func (m *managerProcess) memory() (now, peak float64, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", m.process.Pid))
	field := func(name string) float64 {
		_, after, _ := strings.Cut(string(status), name)
		text, _, _ := strings.Cut(after, "kB")
		kibibytes, parseErr := strconv.ParseFloat(strings.TrimSpace(text), 64)
		err = errors.Join(err, parseErr)
		return kibibytes / 1024
	}
	now, peak = field("VmRSS:"), field("VmHWM:")
	return now, peak, err
}

func callWebhook(repositoryURL string) error {
	body := fmt.Appendf(nil, `{"url":%q}`, repositoryURL)
	mac := hmac.New(sha256.New, []byte(webhookToken))
	mac.Write(body)
	request, err := http.NewRequest(http.MethodPost, "http://"+webhookAddress+"/hooks/generic", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Loam-Signature", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	_, err = send(http.DefaultClient, request)
	return err
}

// send returns the body of a successful answer.
func send(c *http.Client, request *http.Request) ([]byte, error) {
	response, err := c.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s: %s: %s", request.Method, request.URL.Path, response.Status, body)
	}
	return body, err
}
