package oneoff

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

const (
	pollInterval = 500 * time.Millisecond
	// exitChanges is Terraform's code for a plan with changes.
	exitChanges       = 2
	autoApproveAdvice = "pass --auto-approve to go on without asking"
)

var errDeclined = errors.New("the plan was not approved, and nothing was applied")

// driver takes one run from its creation to its end.
type driver struct {
	*session.Session
	*request
	json bool
	ws   *v1alpha1.TerraformWorkspace

	run       *v1alpha1.TerraformRun
	planShown bool
}

func (d *driver) drive(ctx context.Context) error {
	spec, err := d.spec()
	if err != nil {
		return err
	}
	if err := d.confirmDestroy(spec); err != nil {
		return err
	}
	// An interrupt must not abort the calls that create, cancel or report the run, or it would go on unnoticed.
	lasting := context.WithoutCancel(ctx)
	d.run, err = d.Start(lasting, d.ws, d.verb(), spec)
	if err != nil {
		return err
	}
	d.Note("Started run %s.", d.run.Name)
	if holder := holder(d.ws, d.operation); holder != "" {
		d.Note("%s", holder)
	}
	switch err := d.followToEnd(ctx); {
	case errors.Is(err, errDeclined), errors.Is(err, session.ErrNoAnswer):
		return errors.Join(err, d.cancel(lasting))
	case err != nil && ctx.Err() != nil:
		return d.interrupted(lasting)
	case err != nil:
		return err
	}
	return d.report(lasting)
}

func (d *driver) confirmDestroy(spec v1alpha1.RunSpec) error {
	if d.operation != v1alpha1.OperationDestroy {
		return nil
	}
	d.Note("%s", destroyWarning(d.ws))
	if d.autoApprove {
		return nil
	}
	what := "everything that"
	if len(spec.Targets) > 0 {
		what = "the targets, and all that depends on them, which"
	}
	key := ctrlclient.ObjectKeyFromObject(d.ws)
	question := fmt.Sprintf("Destroy %s workspace %s manages in environment %s?", what, key, d.ws.Spec.Environment)
	return d.RequireYes(question, autoApproveAdvice, errors.New("the destroy was not confirmed, and no run was started"))
}

// followToEnd follows the run to its end, through each wait at the gate.
func (d *driver) followToEnd(ctx context.Context) (err error) {
	for {
		d.run, err = d.Follow(ctx, d.run)
		if err != nil || d.run.Status.Phase.Finished() {
			return err
		}
		if err := d.showPlan(ctx); err != nil {
			return err
		}
		if held := conditions.Read(d.run.Status.Conditions); held.Reason == v1alpha1.ReasonAwaitingApproval {
			err = d.approve(ctx, held)
		} else {
			err = d.awaitGate(ctx, held)
		}
		if err != nil {
			return err
		}
	}
}

func (d *driver) approve(ctx context.Context, held conditions.Summary) error {
	id := d.run.Status.Plan.ID
	d.Note("%s", approvalNeed(held.Message))
	if !d.autoApprove {
		if err := d.RequireYes(fmt.Sprintf("Apply plan %s?", id), autoApproveAdvice, errDeclined); err != nil {
			return err
		}
	}
	if err := d.Approve(ctx, d.run, id); err != nil {
		return fmt.Errorf("%w\nWhile run %s waits, an approver can use `loam approve %s --plan %s`, and `loam cancel %[3]s` ends it",
			d.Explain(err), d.run.Name, d.ws.Name, id)
	}
	return nil
}

// awaitGate waits while the gate blocks the plan for a reason other than approval, such as an apply window.
func (d *driver) awaitGate(ctx context.Context, held conditions.Summary) error {
	d.Note("Run %s: %s. Ctrl-C cancels it.", d.run.Name, held.Message)
	return wait.PollUntilContextCancel(ctx, pollInterval, false, func(ctx context.Context) (bool, error) {
		now := &v1alpha1.TerraformRun{}
		err := d.Get(ctx, ctrlclient.ObjectKeyFromObject(d.run), now)
		return conditions.Read(now.Status.Conditions) != held, ctrlclient.IgnoreNotFound(err) // Follow reports a deleted run.
	})
}

// interrupted cancels the run and prints any error itself, because the root command would say that the run goes on.
func (d *driver) interrupted(ctx context.Context) error {
	err := d.cancel(ctx)
	if err == nil {
		err = d.report(ctx)
	}
	if _, chosen := errors.AsType[session.ExitError](err); chosen || err == nil {
		return err
	}
	d.Note("Error: %v", d.Explain(err))
	return session.ExitError{Code: 1}
}

func (d *driver) cancel(ctx context.Context) (err error) {
	d.Note("Cancelling run %s. An engine at work first saves its state.", d.run.Name)
	if err := d.Cancel(ctx, d.run); err != nil {
		return fmt.Errorf("run %s goes on, because it could not be cancelled: %w", d.run.Name, d.Explain(err))
	}
	d.run, err = d.Follow(ctx, d.run)
	return err
}

func (d *driver) showPlan(ctx context.Context) error {
	if d.planShown {
		return nil
	}
	text, err := d.PlanText(ctx, d.run)
	if err != nil || text == "" {
		return err
	}
	out := d.Out
	if d.json {
		out = d.Err
	}
	d.planShown = true
	_, err = fmt.Fprintln(out, term.For(out).Plan(text))
	return err
}

func (d *driver) report(ctx context.Context) error {
	if err := d.showPlan(ctx); err != nil {
		d.Note("Warning: %v", d.Explain(err)) // An unreadable plan text must not change the exit code.
	}
	failure := client.Failure(d.run)
	if d.json {
		if err := d.PrintJSON(d.run); err != nil {
			return err
		}
	} else if failure == nil {
		d.Say("%s", outcome(d.run))
	}
	if next := aftermath(d.ws, d.run); next != "" {
		d.Note("%s", next)
	}
	if failure == nil && d.detailedExitCode && d.run.Status.Plan.HasChanges {
		return session.ExitError{Code: exitChanges}
	}
	return failure
}
