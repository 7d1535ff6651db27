// Package engine runs Terraform or OpenTofu through terraform-exec, and reads what they print.
// Nothing that it returns is redacted.
package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// Observer hears what the engine is doing, from more than one goroutine.
type Observer interface {
	// Log gets readable text without output values or state.
	Log(text string)
	// Progress gets one line that takes the place of the last.
	Progress(message string)
}

// Engine is an engine in a working folder. State may run beside any other method; the others, one at a time.
// When a method's context ends, the engine gets one interrupt and as long as it needs to stop.
type Engine struct {
	// Version is the version that the program reported.
	Version string
	// IsDead says whether a lock that stops a command may be freed. It must be set before Init.
	IsDead func(context.Context, protocol.Lock) (bool, error)
	// OnCreate, if set, hears when Apply starts and completes a create. It must not block.
	OnCreate func(address string, stage protocol.Stage, id string)
	// Actions, if set, follows the action blocks that Apply invokes.
	Actions *Actions

	tf       *tfexec.Terraform
	env      map[string]string
	observer Observer
	// arguments are the environment variables that add to commands' arguments.
	arguments map[string]string
}

// Open asks the program for its version. env is its whole environment, less what terraform-exec prohibits.
func Open(ctx context.Context, program, dir string, env map[string]string, observer Observer) (*Engine, error) {
	e := &Engine{env: tfexec.CleanEnv(maps.Clone(env)), observer: observer}
	var err error
	if e.tf, err = e.newHandle(dir, program); err != nil {
		return nil, err
	}
	version, _, err := e.tf.Version(ctx, false)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, problem.New(problem.EngineUnavailable,
			"%s does not report its version: %v; the environment's runner.image needs glibc, or an engine of its own", program, err)
	}
	e.Version = version.String()
	return e, nil
}

func (e *Engine) newHandle(dir, program string) (*tfexec.Terraform, error) {
	tf, err := tfexec.NewTerraform(dir, program)
	if err != nil {
		return nil, err
	}
	// Without a wait delay nothing kills an engine that is still saving its state.
	return tf, errors.Join(e.setEnv(tf, nil), tf.SetWaitDelay(0))
}

// Apply applies a saved plan. varFiles are those of the plan. A Failure holds any state that could not be written.
func (e *Engine) Apply(ctx context.Context, planFile string, varFiles []string) error {
	args := []tfexec.ApplyOption{tfexec.DirOrPlan(planFile)}
	// A saved plan omits ephemeral variables, so apply needs them again. Engines without that feature refuse any variable here.
	if declaresEphemeralVariable(e.tf.WorkingDir()) {
		for _, file := range varFiles {
			args = append(args, tfexec.VarFile(file))
		}
	}
	// An errored.tfstate in the repository must not be mistaken for this apply's unsaved state.
	errored := filepath.Join(e.tf.WorkingDir(), "errored.tfstate")
	if err := os.RemoveAll(errored); err != nil {
		return err
	}
	progress := &applyStream{Engine: e, stepsLeft: map[string]int{}}
	err := e.withLockRecovery(ctx, func(wait *tfexec.LockTimeoutOption) error {
		return e.stream(ctx, "apply", progress.read, func(events io.Writer) error { return e.tf.ApplyJSON(ctx, events, append(args, wait)...) })
	})
	if failure, ok := errors.AsType[*Failure](err); ok {
		if ctx.Err() == nil && failure.onlyLeftItsLock() {
			e.observer.Log("Warning: the apply is complete, but its lock was not released. The next run frees it.")
			return nil
		}
		// The engine prints the state only when the file, too, could not be written in full.
		failure.UnsavedState = progress.stateDump
		if failure.UnsavedState == nil {
			failure.UnsavedState, _ = os.ReadFile(errored) // Usually there is none.
		}
	}
	return err
}

// State reads the current state, without a lock.
func (e *Engine) State(ctx context.Context) (*State, error) {
	document, err := e.read(ctx, "state pull", func(tf *tfexec.Terraform) (string, error) { return tf.StatePull(ctx) })
	if err != nil {
		return nil, err
	}
	return ParseState([]byte(document))
}

// PushState writes a state file under the lock. It is never forced, so the engine refuses another lineage or a newer serial.
func (e *Engine) PushState(ctx context.Context, file string) error {
	return e.withLockRecovery(ctx, func(wait *tfexec.LockTimeoutOption) error {
		return e.run(ctx, e.tf, "state push", func() error { return e.tf.StatePush(ctx, file, tfexec.Lock(true), wait) })
	})
}

// read runs a command on a handle of its own, so that its output cannot reach another command's writer.
func (e *Engine) read(ctx context.Context, command string, call func(*tfexec.Terraform) (string, error)) (out string, err error) {
	tf, err := e.newHandle(e.tf.WorkingDir(), e.tf.ExecPath())
	if err != nil {
		return "", err
	}
	err = e.run(ctx, tf, command, func() (err error) {
		out, err = call(tf)
		return err
	})
	return out, err
}

// run turns a command's error into a Failure.
func (e *Engine) run(ctx context.Context, tf *tfexec.Terraform, command string, call func() error) error {
	var stderr strings.Builder
	tf.SetStderr(&stderr)
	defer tf.SetStdout(nil)
	err := call()
	if err == nil {
		return nil
	}
	failure := &Failure{Command: command, Diagnostics: parseDiagnostics(stderr.String())}
	for _, diagnostic := range failure.Diagnostics {
		e.observer.Log(diagnostic.String())
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		// After a cancellation terraform-exec keeps only the exit status's text. Its Error method can panic then, and fmt recovers.
		failure.Ending = "it was interrupted"
		failure.Killed = strings.HasPrefix(fmt.Sprint(err), "signal: killed")
	case exited:
		failure.Ending = exit.String()
		failure.Killed = !exit.Exited()
	default:
		failure.Ending = fmt.Sprint(err)
	}
	return failure
}
