package harness

import (
	"context"
	"errors"
	"os/exec"
	"strings"

	. "github.com/onsi/gomega"
)

// CLIResult is what one call of the command line left.
type CLIResult struct {
	Stdout, Stderr string
	Code           int
}

// Loam runs the command line in the world's namespace, as the cluster's administrator, with no input.
func (w *World) Loam(args ...string) CLIResult {
	w.T.Helper()
	return w.LoamAs(nil, "", args...)
}

// LoamOK returns the standard output of a call that must succeed.
func (w *World) LoamOK(args ...string) string {
	w.T.Helper()
	result := w.Loam(args...)
	w.Expect(result.Code).To(BeZero(), "loam %s: %s%s", strings.Join(args, " "), result.Stdout, result.Stderr)
	return result.Stdout
}

// LoamAs is Loam with more of kubectl's flags, and with input.
func (w *World) LoamAs(kubeArgs []string, stdin string, args ...string) CLIResult {
	w.T.Helper()
	ctx, cancel := context.WithTimeout(w.Ctx, 2*WaitTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "loam", append(append([]string{"--namespace", w.Namespace}, kubeArgs...), args...)...)
	var stdout, stderr strings.Builder
	command.Stdin = strings.NewReader(stdin)
	command.Stdout = &stdout
	command.Stderr = &stderr
	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		w.Must(err)
	}
	w.Expect(ctx.Err()).To(Succeed(), "loam %s did not end: %s%s", strings.Join(args, " "), &stdout, &stderr)
	return CLIResult{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}
