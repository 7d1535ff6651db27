package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/loam-operator/loam/internal/problem"
)

const defaultWorkspace = "default"

var (
	errNoWorkspace = errors.New("the backend does not list the CLI workspace")

	lockAdvice  = regexp.MustCompile(`^Warning: Incomplete lock file|^\w+ has (made some changes to the provider|created a lock file)`)
	afterAdvice = regexp.MustCompile(`^(Warning: |Error: |Initializing |- )|successfully initialized`)
)

// InitOptions say how to prepare the working folder.
type InitOptions struct {
	// FetchModules downloads the modules that are not there.
	FetchModules bool
	// Workspace is the CLI workspace, or empty for the default one.
	Workspace string
	// CreateWorkspace lets a missing workspace be made, with an empty state.
	CreateWorkspace bool
	// Env is added to the environment, for init alone.
	Env map[string]string
}

// Init prepares the working folder, and selects the workspace for every later command.
func (e *Engine) Init(ctx context.Context, options InitOptions) error {
	if err := e.setEnv(e.tf, options.Env); err != nil {
		return err
	}
	defer func() { _ = e.setEnv(e.tf, nil) }() // Open has already set this environment without error.

	workspace := cmp.Or(options.Workspace, defaultWorkspace)
	err := e.initIn(ctx, workspace, options.FetchModules)
	if errors.Is(err, errNoWorkspace) && options.CreateWorkspace {
		if err := e.createWorkspace(ctx, workspace, options.FetchModules); err != nil {
			return err
		}
		err = e.initIn(ctx, workspace, options.FetchModules)
	}
	if errors.Is(err, errNoWorkspace) {
		return problem.Retry(problem.StateMissing, "the backend does not list the CLI workspace %q. A run that may apply creates it; "+
			"if it should be there, check spec.state.workspace and the right to list the backend's states", workspace)
	}
	return err
}

// initIn selects the workspace first, because init reads the state, and the default one may be out of the session's reach.
func (e *Engine) initIn(ctx context.Context, workspace string, fetchModules bool) error {
	selection := e.dataFile("environment")
	if err := selectWorkspace(selection, workspace); err != nil {
		return err
	}
	err := e.withLockRecovery(ctx, func(*tfexec.LockTimeoutOption) error { return e.runInit(ctx, tfexec.Get(fetchModules)) })
	if workspace == defaultWorkspace {
		return err
	}
	// When the backend has just one workspace, init silently switches to it.
	selected, readErr := os.ReadFile(selection)
	switched := readErr == nil && strings.TrimSpace(string(selected)) != workspace
	if switched || hasDiagnostic(err, "Currently selected workspace") {
		return errNoWorkspace
	}
	return cmp.Or(err, readErr)
}

func (e *Engine) runInit(ctx context.Context, option tfexec.InitOption) error {
	log := &lineWriter{line: e.initLog()}
	// OpenTofu's `init -json` leaves most diagnostics as text.
	if !e.atLeast("terraform", "1.9.0") {
		e.tf.SetStdout(log)
		return e.run(ctx, e.tf, "init", func() error { return e.tf.Init(ctx, option) })
	}
	logEvent := func(event event) {
		if event.Type != "version" {
			_, _ = fmt.Fprintln(log, event.Message) // A lineWriter never fails.
		}
	}
	return e.stream(ctx, "init", logEvent, func(events io.Writer) error { return e.tf.InitJSON(ctx, events, option) })
}

// selectWorkspace names any but the default workspace in a file: terraform-exec drops TF_WORKSPACE, and `workspace select` needs an init.
func selectWorkspace(selection, workspace string) error {
	if workspace == defaultWorkspace {
		return os.RemoveAll(selection)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(selection), 0o750), os.WriteFile(selection, []byte(workspace), 0o600))
}

// initLog leaves out the advice about the lock file that init wrote, which is not the one in the repository.
func (e *Engine) initLog() func([]byte) {
	skipping := false
	return func(line []byte) {
		skipping = lockAdvice.Match(line) || skipping && !afterAdvice.Match(line)
		if !skipping {
			e.observer.Log(string(line))
		}
	}
}

func (e *Engine) createWorkspace(ctx context.Context, workspace string, fetchModules bool) error {
	e.observer.Log("Creating the CLI workspace " + workspace + ".")
	// This init only has to record the backend, which it does before it reads the default state.
	_ = e.initIn(ctx, defaultWorkspace, fetchModules)
	return e.withLockRecovery(ctx, func(wait *tfexec.LockTimeoutOption) error {
		return e.run(ctx, e.tf, "workspace new", func() error { return e.tf.WorkspaceNew(ctx, workspace, wait) })
	})
}

func (e *Engine) dataFile(name string) string {
	return filepath.Join(e.tf.WorkingDir(), ".terraform", name)
}
