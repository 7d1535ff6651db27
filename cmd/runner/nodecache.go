package main

import (
	"context"
	"errors"
	"flag"
	"os/signal"
	"syscall"
	"time"

	"github.com/loam-operator/loam/internal/runner/nodecache"
)

// providerUser is outside the ranges that Debian, systemd and Loam's image hand out, and within what a user namespace maps.
const providerUser = 60600

// providerMemory must stay well under the memory limit of the agent's container.
const providerMemory = 768 << 20

func runNodeCache(args []string) error {
	var agent nodecache.Agent
	flags := flag.NewFlagSet("node-cache", flag.ExitOnError)
	flags.StringVar(&agent.Dir, "dir", "", "the node's folder")
	flags.StringVar(&agent.GatewayURL, "gateway-url", "", "the manager's gateway")
	flags.StringVar(&agent.CAFile, "gateway-ca-file", "", "the PEM certificate that the gateway is checked against")
	size := flags.Int64("max-gib", 10, "how much disk the unpacked providers may take")
	sandbox := flags.String("sandbox-dir", "", "an empty folder for providers that describe themselves; without it no schemas are made")
	if err := flags.Parse(args); err != nil {
		return err
	}
	agent.MaxBytes = *size << 30
	if *sandbox != "" {
		agent.Sandbox = &nodecache.Sandbox{Dir: *sandbox, User: providerUser, Timeout: time.Minute, MaxMemory: providerMemory}
	}
	if agent.Dir == "" || agent.GatewayURL == "" || agent.CAFile == "" || agent.MaxBytes < 1 || flags.NArg() > 0 {
		return errors.New("usage: loam-runner node-cache --dir DIR --gateway-url URL --gateway-ca-file FILE " +
			"[--max-gib 1 or more] [--sandbox-dir DIR]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	return agent.Serve(ctx)
}
