package statecmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/kube/chunked"
	"github.com/loam-operator/loam/internal/module/address"
	"github.com/loam-operator/loam/internal/text/printable"
)

// ask returns a run's answer. A run that failed can have one too.
func (c commands) ask(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, operation v1alpha1.Operation, request v1alpha1.StateRequest,
) ([]byte, error) {
	recipient, err := chunked.NewRecipient()
	if err != nil {
		return nil, err
	}
	request.PublicKey = recipient.PublicKey()
	run, failure := c.perform(ctx, ws, v1alpha1.RunSpec{Operation: operation, State: &request})
	if run.Status.Answer == nil {
		return nil, cmp.Or(failure, fmt.Errorf("run %s left no answer; use the runner of the manager's version", run.Name))
	}
	sealed, err := chunked.Join(run.Status.Answer, func(name string) ([]byte, error) {
		part := &corev1.ConfigMap{}
		err := c.Get(ctx, client.ObjectKey{Namespace: run.Namespace, Name: name}, part)
		return part.BinaryData[chunked.Key], err
	})
	if err != nil {
		return nil, err
	}
	answer, err := recipient.Open(sealed)
	return answer, cmp.Or(failure, err)
}

func (c commands) list() *cobra.Command {
	command := &cobra.Command{
		Use:   "list NAME [ADDRESS...]",
		Short: "List the resources in the state, or those at the addresses",
		Args:  cobra.MinimumNArgs(1),
	}
	output := session.OutputFlag(command)
	return c.OnWorkspace(command, func(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
		filters, err := address.Normal(afterName(command))
		if err != nil {
			return err
		}
		answer, err := c.ask(ctx, ws, v1alpha1.OperationListResources, v1alpha1.StateRequest{})
		if err != nil {
			return err
		}
		listed := matching(string(answer), filters)
		if output.JSON {
			return c.PrintJSON(listed)
		}
		for _, instance := range listed {
			c.Say("%s", instance)
		}
		return nil
	})
}

func matching(lines string, filters []string) []string {
	listed := []string{}
	for line := range strings.Lines(lines) {
		instance := strings.TrimSuffix(line, "\n")
		if len(filters) == 0 || slices.ContainsFunc(filters, func(filter string) bool { return address.Covers(filter, instance) }) {
			listed = append(listed, instance)
		}
	}
	return listed
}

func (c commands) pull() *cobra.Command {
	command := &cobra.Command{Use: "pull NAME", Short: "Print the state, secrets included"}
	before := command.Flags().Bool("before", false, "Print the state as it was before the last rm, mv or push")
	return c.OnWorkspace(command, func(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
		state, err := c.ask(ctx, ws, v1alpha1.OperationPullState, v1alpha1.StateRequest{Before: *before})
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(c.Out, printable.CleanJSON(string(state)))
		return err
	})
}

func (c commands) versions() *cobra.Command {
	command := &cobra.Command{Use: "versions NAME", Short: "List the kept versions of embedded state"}
	output := session.OutputFlag(command)
	return c.OnWorkspace(command, func(_ context.Context, ws *v1alpha1.TerraformWorkspace) error {
		versions := ws.Status.State.Versions
		if len(versions) == 0 {
			return fmt.Errorf("workspace %s has no kept versions: Loam keeps them of embedded state, from the first apply on; "+
				"for any other, use the backend's own versioning", ws.Name)
		}
		if output.JSON {
			return c.PrintJSON(versions)
		}
		rows := [][]term.Cell{term.Cells("VERSION", "WRITTEN")}
		for _, version := range versions {
			rows = append(rows, term.Cells(strconv.FormatInt(version.Version, 10), version.Time.UTC().Format(time.RFC3339)))
		}
		_, err := fmt.Fprint(c.Out, term.Table(rows, 0))
		return err
	})
}

func (c commands) importer() *cobra.Command {
	command := &cobra.Command{
		Use:   "import NAME ADDRESS ID",
		Short: "Print an import block and the resource's configuration to commit; change nothing",
		Args:  cobra.ExactArgs(3),
	}
	return c.OnWorkspace(command, func(ctx context.Context, ws *v1alpha1.TerraformWorkspace) error {
		to := afterName(command)[0]
		id := strings.TrimRight(afterName(command)[1], "\r\n")
		// The engine copies the id into a comment, which a line break would end.
		if id == "" || strings.ContainsFunc(id, unicode.IsControl) {
			return fmt.Errorf("the id is empty or holds a control character; the provider's page on the resource says which id imports %s", to)
		}
		block, err := address.ImportBlock(to, id)
		if err != nil {
			return err
		}
		generated, err := c.ask(ctx, ws, v1alpha1.OperationImport, v1alpha1.StateRequest{Addresses: []string{to}, ImportID: id})
		if err != nil && len(generated) == 0 {
			return err
		}
		c.Say("%s", strings.TrimSpace(string(block)+"\n"+string(generated)))
		if err != nil {
			return fmt.Errorf("the printed configuration does not plan yet, so correct it before you commit it: %w", err)
		}
		c.Note("Nothing was changed. Commit this to the workspace's module, and the next apply imports %s.", to)
		return nil
	})
}
