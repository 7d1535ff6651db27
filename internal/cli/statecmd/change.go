package statecmd

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/address"
)

// change is a run that changes the state, with what a person is asked first.
type change struct {
	question string
	spec     v1alpha1.RunSpec
	// upload is the packed state of a push.
	upload []byte
}

// changing makes command one that asks, unless given --yes, and then makes the change that its further arguments describe.
func (c commands) changing(command *cobra.Command, describe func(args []string) (change, error)) *cobra.Command {
	yes := command.Flags().BoolP("yes", "y", false, "Do not ask")
	return c.OnWorkspace(command, func(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
		wanted, err := describe(afterName(command))
		if err == nil && !*yes {
			err = c.agree(ws, wanted.question)
		}
		if err != nil {
			return err
		}
		return c.carryOut(ctx, ws, wanted)
	})
}

func (c commands) agree(ws *v1alpha1.TerraformWorkspace, question string) error {
	c.Note("This changes the state of %s/%s, in environment %s.", ws.Namespace, ws.Name, ws.Spec.Environment)
	if !ws.Spec.Suspend {
		c.Note("A plan follows at once, and may be applied. If the code has yet to change, first run `loam suspend %s`.", ws.Name)
	}
	return c.RequireYes(question, "pass --yes to go on without the question", errors.New("nothing was changed"))
}

func (c commands) carryOut(ctx context.Context, ws *v1alpha1.TerraformWorkspace, wanted change) error {
	if wanted.upload != nil {
		upload, remove, err := c.upload(ctx, ws, wanted.upload)
		defer remove()
		if err != nil {
			return err
		}
		wanted.spec.State = &v1alpha1.StateRequest{Upload: upload}
	}
	run, err := c.perform(ctx, ws, wanted.spec)
	switch {
	case err != nil:
		return err
	case run.Spec.Operation.Edits():
		c.Say("The state of %s is changed. `loam state pull %[1]s --before` prints it as it was.", ws.Name)
	case run.Spec.Operation == v1alpha1.OperationMoveState:
		c.Say("The state of %s was read, and the next run writes it to %s.", ws.Name, run.Status.Inputs.MoveTo)
	default:
		c.Say("Version %d is the state of %s again.", run.Spec.StateVersion, ws.Name)
	}
	return nil
}

// editAddresses makes command one that runs the operation on its arguments, which are addresses. The question names them.
func (c commands) editAddresses(command *cobra.Command, operation v1alpha1.Operation, verb, separator string) *cobra.Command {
	return c.changing(command, func(args []string) (change, error) {
		addresses, err := address.Normal(args)
		return change{
			question: fmt.Sprintf("%s %s?", verb, strings.Join(addresses, separator)),
			spec:     v1alpha1.RunSpec{Operation: operation, State: &v1alpha1.StateRequest{Addresses: addresses}},
		}, err
	})
}

func (c commands) remove() *cobra.Command {
	command := &cobra.Command{Use: "rm NAME ADDRESS...", Short: "Forget resources, and leave them as they are", Args: cobra.MinimumNArgs(2)}
	return c.editAddresses(command, v1alpha1.OperationRemoveFromState, "Forget", ", ")
}

func (c commands) rename() *cobra.Command {
	command := &cobra.Command{
		Use:   "mv NAME SOURCE DESTINATION",
		Short: "Give a resource or a module another address",
		Args:  cobra.ExactArgs(3),
	}
	return c.editAddresses(command, v1alpha1.OperationMoveInState, "Move", " to ")
}

func (c commands) restore() *cobra.Command {
	command := &cobra.Command{Use: "restore NAME VERSION", Short: "Make a kept version the embedded state again", Args: cobra.ExactArgs(2)}
	return c.changing(command, func(args []string) (change, error) {
		version, err := strconv.ParseInt(strings.TrimSpace(args[0]), 10, 64)
		if err != nil || version < 1 {
			return change{}, fmt.Errorf("%.40q is not a version; `loam state versions` lists them", args[0])
		}
		return change{
			question: fmt.Sprintf("Go back to version %d?", version),
			spec:     v1alpha1.RunSpec{Operation: v1alpha1.OperationRestoreState, StateVersion: version},
		}, nil
	})
}

func (c commands) move() *cobra.Command {
	command := &cobra.Command{Use: "move NAME", Short: "Copy the whole state to the backend or key that the settings now name"}
	return c.changing(command, func([]string) (change, error) {
		return change{question: "Copy the whole state to its new location?", spec: v1alpha1.RunSpec{Operation: v1alpha1.OperationMoveState}}, nil
	})
}
