package nodecache

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

const (
	// SandboxCommand is the runner's subcommand that RunSandbox serves.
	SandboxCommand = "provider-sandbox"

	// ownProgram can be started by a user who may not enter the program's folder.
	ownProgram = "/proc/self/exe"

	maxSchemaBytes = 128 << 20
	maxCauseBytes  = 4 << 10
	// sweepTimeout is how long the supervisor may take to end what a provider started.
	sweepTimeout = 30 * time.Second
)

var errNotSwept = errors.New("a provider's processes may be left; the agent stops, so that they end with its container")

// Sandbox has an untrusted provider describe itself. It takes two more processes of this program. The supervisor keeps
// the agent's user, so the provider cannot signal it, and ends all that the provider started. The client speaks to the provider
// as the provider's user, so neither a socket that the provider names nor a reply that it forges reaches anything privileged.
type Sandbox struct {
	// Dir is the provider's home and temporary folder. It is emptied before and after each provider.
	Dir string
	// User is the provider's user and group id, which nothing else may use. With 0 it keeps the agent's, and is not confined.
	User int
	// Timeout bounds one provider.
	Timeout time.Duration
	// MaxMemory bounds the data of each process, in bytes. It ends a greedy provider before the container's limit does,
	// which with cgroup v2 would end the agent too.
	MaxMemory uint64
}

// command starts one of the sandbox's processes, which RunSandbox then plays.
func (s *Sandbox) command(ctx context.Context, role, program string) *exec.Cmd {
	settings, _ := json.Marshal(s) // Strings and numbers always encode.
	command := exec.CommandContext(ctx, ownProgram, SandboxCommand, role, string(settings), program)
	command.Env = []string{
		"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + s.Dir, "TMPDIR=" + s.Dir, "GOMAXPROCS=2", fmt.Sprint("GOMEMLIMIT=", s.MaxMemory/2),
	}
	return command
}

// describe writes program's schema file to out. Only one call may run at a time.
func (s *Sandbox) describe(ctx context.Context, program string, out io.Writer) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("the provider took more than %s", s.Timeout))
	defer cancel()
	var cause bytes.Buffer
	supervisor := s.command(ctx, supervisorRole, program)
	supervisor.Stdout = &capped{to: out, room: maxSchemaBytes}
	supervisor.Stderr = &capped{to: &cause, room: maxCauseBytes}
	// The supervisor ends the provider when this pipe closes, which it also does if the agent dies.
	lifeline, err := supervisor.StdinPipe()
	if err != nil {
		return err
	}
	supervisor.Cancel = lifeline.Close
	supervisor.WaitDelay = sweepTimeout
	if err := supervisor.Start(); err != nil {
		return err
	}
	err = supervisor.Wait()
	switch supervisor.ProcessState.ExitCode() {
	case 0:
		return err
	case exitFailed:
		return errors.Join(context.Cause(ctx), errors.New(string(bytes.TrimSpace(cause.Bytes()))))
	}
	return fmt.Errorf("%w (the supervisor ended with %w: %s)", errNotSwept, err, &cause)
}

// capped passes on what fits, and then fails.
type capped struct {
	to   io.Writer
	room int
}

func (c *capped) Write(content []byte) (int, error) {
	written, err := c.to.Write(content[:min(len(content), c.room)])
	c.room -= written
	if err == nil && written < len(content) {
		err = errors.New("the provider's answer is too long")
	}
	return written, err
}
