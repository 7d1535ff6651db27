package engine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/internal/protocol"
)

// PlanOptions say how to plan.
type PlanOptions struct {
	File     string
	VarFiles []string
	NoLock   bool
	Destroy  bool
	Targets  []string
	Replace  []string
	// RefreshOnly excludes Destroy and Replace.
	RefreshOnly bool
}

// SavedPlan is a plan in a file.
type SavedPlan struct {
	options PlanOptions
	// applicable is the engine's own judgement, for which even a read is something to apply.
	applicable bool
}

// Applicable reports whether the engine has anything to do for the plan.
func (s SavedPlan) Applicable() bool { return s.applicable }

// Plan is what a saved plan would do. All but Text comes from its JSON.
type Plan struct {
	// Format is the JSON's format_version.
	Format     string
	HasChanges bool
	Changes    []protocol.Change
	// Digest covers the changes, their values and the providers' versions.
	Digest       string
	FailedChecks []protocol.FailedCheck
	// Document is all of `show -json`, and JSON the part that protocol.PlanJSON holds.
	Document, JSON []byte
	// Text is for people only: a module's own strings can pass for any part of it.
	Text string
}

// Plan saves a plan.
func (e *Engine) Plan(ctx context.Context, options PlanOptions) (SavedPlan, error) {
	args := []tfexec.PlanOption{tfexec.Out(options.File), tfexec.Lock(!options.NoLock), tfexec.Destroy(options.Destroy)}
	for _, file := range options.VarFiles {
		args = append(args, tfexec.VarFile(file))
	}
	for _, address := range options.Targets {
		args = append(args, tfexec.Target(address))
	}
	for _, address := range options.Replace {
		args = append(args, tfexec.Replace(address))
	}
	args = append(args, tfexec.RefreshOnly(options.RefreshOnly))
	saved := SavedPlan{options: options}
	err := e.withLockRecovery(ctx, func(wait *tfexec.LockTimeoutOption) error {
		return e.stream(ctx, "plan", e.logPlan(), func(events io.Writer) (err error) {
			saved.applicable, err = e.tf.PlanJSON(ctx, events, append(args, wait)...)
			return err
		})
	})
	return saved, err
}

// Show reads a saved plan. lock has the providers that it was made with.
func (e *Engine) Show(ctx context.Context, saved SavedPlan, lock LockFile) (*Plan, error) {
	var document []byte
	var text string
	var both errgroup.Group
	both.Go(func() (err error) {
		document, err = e.Document(ctx, saved.options.File)
		return err
	})
	if saved.applicable {
		both.Go(func() (err error) {
			text, err = e.read(ctx, "show", func(tf *tfexec.Terraform) (string, error) { return tf.ShowPlanFileRaw(ctx, saved.options.File) })
			return err
		})
	}
	if err := both.Wait(); err != nil {
		return nil, err
	}
	plan, err := parsePlan(document, saved, lock)
	if err != nil {
		return nil, err
	}
	plan.Text = strings.Trim(text, "\n") + "\n"
	return plan, nil
}

// Document is all of a saved plan's JSON.
func (e *Engine) Document(ctx context.Context, planFile string) ([]byte, error) {
	var document bytes.Buffer
	err := e.run(ctx, e.tf, "show", func() error {
		// The library's types would drop fields that they do not know.
		e.tf.SetStdout(&document)
		_, err := e.tf.ShowPlanFile(ctx, planFile, tfexec.JSONNumber(true))
		return err
	})
	return document.Bytes(), err
}

// logPlan follows the events of one plan.
func (e *Engine) logPlan() func(event) {
	refreshed := 0
	return func(event event) {
		switch event.Type {
		case "refresh_start":
			refreshed++
			e.observer.Progress(fmt.Sprintf("plan: %d refreshed", refreshed))
		case "version", "refresh_complete", "outputs":
			return
		}
		e.observer.Log(event.Message)
	}
}
