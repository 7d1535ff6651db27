// Package controllertest runs the whole manager against a real API server, for the reconcilers' tests. It needs no root.
// No pod runs there: a test plays each Job's pod, and calls the gateway as a runner would.
package controllertest

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/manager"
	"github.com/loam-operator/loam/test/apiserver"
)

// One API server and one manager serve all the tests of a package.
var (
	server         apiserver.Server
	gatewayAddress string
	logFile        string
	// started starts both for the first test that needs them, so that the package's other tests can run without.
	started = sync.OnceValue(start)
	// stops undo start, from the last to the first.
	stops []func() error
)

// Main is the body of a TestMain. It runs the tests, stops what they started, and exits.
func Main(m *testing.M) {
	code := m.Run()
	for _, stop := range slices.Backward(stops) {
		if err := stop(); err != nil {
			fmt.Fprintln(os.Stderr, "the test manager:", err)
			code = 1
		}
	}
	os.Exit(code)
}

func start() error {
	dir, err := os.MkdirTemp("", "loam-manager")
	if err != nil {
		return err
	}
	stops = append(stops, func() error { return os.RemoveAll(dir) }, server.Stop)
	logFile = filepath.Join(dir, "log")
	log, err := os.Create(logFile)
	if err != nil {
		return err
	}
	logger := logr.FromSlogHandler(slog.NewTextHandler(log, nil))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	if err := server.Start(); err != nil {
		return err
	}
	if err := errors.Join(install(), reserveGatewayAddress()); err != nil {
		return err
	}
	return startManager(dir)
}

// install creates what the manager needs of Loam's manifests. test/admission covers the roles and the admission policies.
func install() (err error) {
	for _, object := range []client.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: manager.SystemNamespace}},
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: manager.RunsNamespace}},
		&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: manager.RunsNamespace, Name: "loam-runner"}},
	} {
		err = errors.Join(err, server.Client.Create(context.Background(), object))
	}
	return err
}

// reserveGatewayAddress holds a port on 127.0.0.1, and gives the gateway the same port on 127.0.0.2.
// A port that was closed again could be taken by another package's tests before the gateway listens.
func reserveGatewayAddress() error {
	held, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	stops = append(stops, held.Close)
	gatewayAddress = fmt.Sprintf("127.0.0.2:%d", held.Addr().(*net.TCPAddr).Port)
	return nil
}

func startManager(cacheDir string) error {
	var options manager.Options
	flags := flag.NewFlagSet("manager", flag.ContinueOnError)
	options.Bind(flags)
	err := flags.Parse([]string{
		"--runner-image=stand-in", "--registry=none", "--cache-dir=" + cacheDir, "--gateway-bind-address=" + gatewayAddress,
		"--webhook-bind-address=0", "--metrics-bind-address=0", "--health-probe-bind-address=0",
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		cancel(manager.Run(ctx, server.Config, options))
	}()
	stops = append(stops, func() error {
		early := context.Cause(ctx)
		cancel(nil)
		<-ended
		return early
	})
	return awaitGateway(ctx)
}

// awaitGateway keeps tests from using client-go's global scheme while the starting manager still writes to it.
func awaitGateway(ctx context.Context) error {
	dialer := tls.Dialer{Config: &tls.Config{InsecureSkipVerify: true}} // Nothing is sent.
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		if connection, err := dialer.DialContext(ctx, "tcp", gatewayAddress); err == nil {
			return true, connection.Close()
		}
		return false, nil
	})
	if err != nil {
		return fmt.Errorf("the manager did not start: %w", cmp.Or(context.Cause(ctx), err))
	}
	return nil
}
