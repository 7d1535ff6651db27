package inspect

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/printable"
)

type outputValues = map[string]json.RawMessage

type outputsCommand struct {
	*session.Session
	output    *session.Output
	sensitive bool
}

func newOutputs(s *session.Session) *cobra.Command {
	command := &cobra.Command{
		Use: "outputs NAME [OUTPUT]", Short: "Print the outputs, or the bare value of one", Args: cobra.RangeArgs(1, 2),
		Example: "  loam outputs orders\n  loam outputs orders password --sensitive",
	}
	c := &outputsCommand{Session: s, output: session.OutputFlag(command)}
	command.Flags().BoolVar(&c.sensitive, "sensitive", false, "include sensitive outputs, which needs the right to get the outputs Secret")
	return s.OnWorkspace(command, func(ctx context.Context, ws *workspace) error {
		values, err := c.read(ctx, ws)
		if err != nil {
			return err
		}
		if args := command.Flags().Args(); len(args) > 1 {
			return c.printOne(ws, values, args[1])
		}
		return c.printAll(ws, values)
	})
}

// read gives what only the Secret holds as strings: a Secret keeps no types.
func (c *outputsCommand) read(ctx context.Context, ws *workspace) (outputValues, error) {
	if ws.Status.Published == nil {
		return nil, problem.New(problem.ValueNotFound, "workspace %s has published no outputs yet; `loam status %[1]s` says why", ws.Name)
	}
	values := outputValues{}
	if c.sensitive {
		secret := &corev1.Secret{}
		err := c.Get(ctx, client.ObjectKey{Namespace: ws.Namespace, Name: ws.Status.Published.SecretName}, secret)
		if err != nil {
			return nil, err
		}
		for name, data := range secret.Data {
			values[name], err = json.Marshal(string(data))
			if err != nil {
				return nil, err
			}
		}
	}
	for name, value := range ws.Status.Outputs {
		values[name] = value.Raw
		if len(value.Raw) == 0 {
			values[name] = json.RawMessage("null")
		}
	}
	return values, nil
}

func (c *outputsCommand) printAll(ws *workspace, values outputValues) error {
	if published := ws.Status.Published; !c.sensitive && len(published.SecretOnly) > 0 {
		c.Note("Only in the Secret, which --sensitive reads: %s", strings.Join(published.SecretOnly, ", "))
	}
	for _, omission := range ws.Status.Published.Omissions() {
		c.Note("Warning: %s", omission)
	}
	if c.output.JSON {
		return c.PrintJSON(values)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(c.Out, "%s = ", printable.Line(name))
		if err := c.printValue(values[name]); err != nil {
			return err
		}
	}
	if !c.sensitive {
		c.Note("Any sensitive outputs are left out; --sensitive adds them.")
	}
	return nil
}

// printValue decodes first, to undo the API server's escaping of & and <.
func (c *outputsCommand) printValue(value json.RawMessage) error {
	decoder := json.NewDecoder(strings.NewReader(string(value)))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return err
	}
	return c.PrintJSON(decoded)
}

func (c *outputsCommand) printOne(ws *workspace, values outputValues, name string) error {
	value, found := values[name]
	if !found {
		return c.noOutput(ws, values, name)
	}
	var text string
	if c.output.JSON || value[0] != '"' || json.Unmarshal(value, &text) != nil {
		return c.printValue(value)
	}
	// A script gets the exact value.
	if term.IsTerminal(c.Out) {
		text = printable.Clean(text)
	}
	_, err := fmt.Fprintln(c.Out, text)
	return err
}

func (c *outputsCommand) noOutput(ws *workspace, values outputValues, name string) error {
	if published := ws.Status.Published; slices.Contains(published.TooLarge, name) || slices.Contains(published.InvalidKeys, name) {
		return problem.New(problem.ValueNotFound, "workspace %s has not published the output %.100q: %s",
			ws.Name, name, strings.Join(published.Omissions(), "; "))
	}
	hint := ""
	if !c.sensitive {
		hint = "; if it is sensitive, add --sensitive"
	}
	if near := session.Nearest(name, slices.Collect(maps.Keys(values))); len(near) > 0 {
		hint += "; did you mean " + strings.Join(near, " or ") + "?"
	}
	return problem.New(problem.ValueNotFound, "workspace %s shows no output %.100q%s", ws.Name, name, hint)
}
