package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/rules/health"
)

// scope is the workspaces that a command looks at.
type scope struct {
	*session.Session
	all bool
}

func (s *scope) addFlag(command *cobra.Command) {
	command.Flags().BoolVarP(&s.all, "all-namespaces", "A", false, "look in every namespace")
}

func (s *scope) options(more ...client.ListOption) []client.ListOption {
	if s.all {
		return more
	}
	return append(more, client.InNamespace(s.Namespace()))
}

func (s *scope) list(ctx context.Context, more ...client.ListOption) (*v1alpha1.TerraformWorkspaceList, error) {
	c, err := s.Client()
	if err != nil {
		return nil, err
	}
	list := &v1alpha1.TerraformWorkspaceList{}
	return list, c.List(ctx, list, s.options(more...)...)
}

func (s *scope) noteEmpty() {
	if s.all {
		s.Note("There are no workspaces.")
	} else {
		s.Note("There are no workspaces in namespace %s; -A looks in all.", s.Namespace())
	}
}

type statusCommand struct {
	scope
	output *session.Output
	watch  bool
}

func newStatus(s *session.Session) *cobra.Command {
	c := &statusCommand{scope: scope{Session: s}}
	command := &cobra.Command{
		Use:     "status [NAME]",
		Short:   "List workspaces, trouble first; or explain one, and say what to do",
		Example: "  loam status -A\n  loam status orders --watch",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: s.CompleteWorkspace,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return c.ofFleet(command.Context())
			}
			return c.ofOne(command.Context(), args[0])
		},
	}
	c.output = session.OutputFlag(command)
	c.addFlag(command)
	command.Flags().BoolVarP(&c.watch, "watch", "w", false, "keep showing changes, until interrupted")
	return command
}

func (c *statusCommand) ofOne(ctx context.Context, name string) error {
	if c.all {
		return errors.New("a workspace is named within one namespace; give NAME with -n, or -A alone")
	}
	ws, err := c.Workspace(ctx, name)
	if err != nil {
		return err
	}
	c.WarnIfStopped(ctx, ws.Labels[v1alpha1.ShardLabel])
	if c.watch {
		return c.watchOne(ctx, ws.Name)
	}
	return c.printDetail(describe(ws))
}

func (c *statusCommand) ofFleet(ctx context.Context) error {
	if c.watch {
		return c.watchFleet(ctx)
	}
	list, err := c.list(ctx)
	if err != nil {
		return err
	}
	c.checkManagers(ctx, list.Items)
	fleet := make([]summary, len(list.Items))
	for i := range list.Items {
		fleet[i] = summarise(&list.Items[i])
	}
	slices.SortFunc(fleet, troubleFirst)
	switch {
	case c.output.JSON:
		return c.PrintJSON(fleet)
	case len(fleet) == 0:
		c.noteEmpty()
		return nil
	}
	_, err = fmt.Fprint(c.Out, c.table(fleet, true))
	c.Note("\n%s", tally(fleet))
	return err
}

func (c *statusCommand) checkManagers(ctx context.Context, workspaces []workspace) {
	shards := map[string]bool{"": true}
	for i := range workspaces {
		shards[workspaces[i].Labels[v1alpha1.ShardLabel]] = true
	}
	for shard := range shards {
		if c.WarnIfStopped(ctx, shard) {
			return
		}
	}
}

func (c *statusCommand) table(fleet []summary, heading bool) string {
	style := term.For(c.Out)
	firstColumn := 1
	if c.all {
		firstColumn = 0
	}
	rows := make([][]term.Cell, 0, len(fleet)+1)
	if heading {
		rows = append(rows, term.Cells("NAMESPACE", "NAME", "ENVIRONMENT", "STATUS", "COMMIT", "APPLIED", "MESSAGE")[firstColumn:])
	}
	for _, s := range fleet {
		rows = append(rows, []term.Cell{
			{Text: s.Namespace}, {Text: s.Name}, {Text: s.Environment}, {Text: s.state(), Paint: paint(s.Health, style)},
			{Text: orDash(s.applied())}, {Text: orDash(age(&s.AppliedAt))}, {Text: s.remark()},
		}[firstColumn:])
	}
	width, _ := term.Size(c.Out)
	return term.Table(rows, width)
}

func tally(fleet []summary) string {
	count := map[health.Level]int{}
	for _, s := range fleet {
		count[s.Health]++
	}
	parts := []string{fmt.Sprintf("%d in all", len(fleet))}
	for _, h := range health.Levels {
		if count[h] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count[h], h))
		}
	}
	return strings.Join(parts, ", ")
}
