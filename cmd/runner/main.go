// Command loam-runner is the program of Loam's Jobs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner"
	"github.com/loam-operator/loam/internal/runner/fastpath"
	"github.com/loam-operator/loam/internal/runner/nodecache"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "loam-runner:", err)
		if errors.Is(err, runner.ErrNoGateway) {
			os.Exit(protocol.ExitNoGateway)
		}
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 0:
		return runJob()
	case len(args) == 2 && args[0] == "install":
		return runner.Install(args[1])
	case len(args) == 3 && args[0] == runner.CredentialsCommand:
		return runner.PrintCredentials(os.Stdout, args[1], args[2])
	case len(args) == 2 && args[0] == fastpath.ShimCommand:
		return fastpath.RunShim(args[1])
	case args[0] == "node-cache":
		return runNodeCache(args[1:])
	case args[0] == nodecache.SandboxCommand:
		os.Exit(nodecache.RunSandbox(args[1:]))
	}
	return errors.New("usage: loam-runner [install DIR | credentials SOCKET PROFILE | provider SHIM | node-cache FLAGS]")
}

func runJob() error {
	config, err := runner.ConfigFromEnv()
	if err != nil {
		return err
	}
	// Later signals are caught and dropped: the engine would abort on a second interrupt.
	shutdown, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	if os.Getpid() == 1 {
		go runner.ReapOrphans(context.Background())
	}
	return runner.Run(shutdown, config)
}
