package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"

	"github.com/loam-operator/loam/internal/limits/calls"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	maxOutputBytes = 32 << 20
	maxStderrBytes = 8 << 10
)

// command prepares a program to run in the mirror. When ctx ends, its whole process group is stopped, ssh included.
func (m *mirror) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = m.dir
	cmd.Env = m.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// call runs a program that talks to the repository's server, and turns its failure into a problem.
func (r *repository) call(ctx context.Context, m *mirror, program string, args ...string) (_ []byte, err error) {
	if m.unanswered.Load() {
		defer r.retries.take(r.url)()
	}
	defer r.calls.take(r.url)()
	defer func() {
		m.unanswered.Store(problem.Is(err, problem.GitUnavailable))
		calls.CountGit(err)
	}()
	watch := r.watch(ctx, r.url.Host)
	defer watch.stop()
	var stdout bytes.Buffer
	var stderr tail
	cmd := m.command(watch.ctx, program, args...)
	cmd.Stdout = writerFunc(func(data []byte) {
		if stdout.Len()+len(data) > maxOutputBytes {
			watch.cancel(problem.New(problem.TooLarge, "%s lists more than %s of refs; delete old branches and tags", r.url, size(maxOutputBytes)))
			return
		}
		stdout.Write(data)
	})
	cmd.Stderr = io.MultiWriter(&stderr, watch)
	err = cmd.Run()
	if cause := context.Cause(watch.ctx); cause != nil {
		return nil, cause
	}
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return nil, r.diagnose(string(stderr))
	}
	if err != nil {
		return nil, fmt.Errorf("running %s: %w", program, err)
	}
	return stdout.Bytes(), nil
}

// watchdog ends a transfer that is silent or takes too long. Each write is a sign of life.
type watchdog struct {
	ctx             context.Context
	cancel          context.CancelCauseFunc
	silence         time.Duration
	silent, overdue *time.Timer
}

func (m *Mirrors) watch(ctx context.Context, host string) *watchdog {
	w := &watchdog{silence: m.limits.silence}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	after := func(limit time.Duration, what string) *time.Timer {
		return time.AfterFunc(limit, func() {
			w.cancel(problem.Retry(problem.GitUnavailable, "%s %s %s; check the server and the network. Loam tries again", host, what, limit))
		})
	}
	w.silent = after(m.limits.silence, "did not answer for")
	w.overdue = after(m.limits.transfer, "did not finish a transfer in")
	return w
}

func (w *watchdog) Write(data []byte) (int, error) {
	w.silent.Reset(w.silence)
	return len(data), nil
}

func (w *watchdog) stop() {
	w.silent.Stop()
	w.overdue.Stop()
	w.cancel(nil)
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}

// tail keeps the last whole lines, so that no secret is cut in two and escapes redaction.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	for len(*t) > maxStderrBytes {
		end := bytes.IndexAny(*t, "\r\n")
		if end < 0 {
			end = len(*t) - 1
		}
		*t = (*t)[end+1:]
	}
	return len(data), nil
}

func size(bytes int64) string {
	if bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
