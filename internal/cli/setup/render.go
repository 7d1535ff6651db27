package setup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/text/printable"
)

type renderOptions struct {
	files           []string
	repo, namespace string
	dryRun, force   bool
}

func newRender(s *session.Session) *cobra.Command {
	var options renderOptions
	command := &cobra.Command{
		Use:   "render -f FILE... [NAME]",
		Short: "Write a workspace's working folder into a checkout, for plain terraform or tofu",
		Long: "Render writes the files that a run of the workspace would get: its templates, provider, backend and variables.\n" +
			"It needs no cluster, and so reads no Secret or ConfigMap. NAME chooses among several workspaces.",
		Example: "  loam render -f workspace.yaml -f environment.yaml\n" +
			"  kubectl get tfws/orders tfenv/dev -n shop -o yaml | loam render -f - --dry-run",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return options.run(command.Context(), s, cmp.Or(args...))
		},
	}
	flags := command.Flags()
	flags.StringArrayVarP(&options.files, "filename", "f", nil, "a file with the workspace, its environment or both; - is standard input")
	flags.StringVar(&options.repo, "repo", "", "the checkout's root (default: that of the current folder)")
	flags.StringVarP(&options.namespace, "namespace", "n", "", "the workspace's namespace, which is part of the default state key")
	flags.BoolVar(&options.dryRun, "dry-run", false, "print the files, and write nothing")
	flags.BoolVar(&options.force, "force", false, "replace files that have uncommitted changes")
	cobra.CheckErr(command.MarkFlagRequired("filename"))
	return command
}

func (o renderOptions) run(ctx context.Context, s *session.Session, name string) error {
	request, err := o.request(s, name)
	if err != nil {
		return err
	}
	checkout, err := openCheckout(ctx, o.repo)
	if err != nil {
		return err
	}
	defer checkout.root.Close()
	request.Tree = checkout.unrendered
	result, err := render.Render(request)
	if err != nil {
		return err
	}
	result.Module, err = withAutoVarFiles(request.Tree, result.Module)
	if err != nil {
		return err
	}
	if o.dryRun {
		_, err = fmt.Fprint(s.Out, printable.Clean(describeFiles(result)))
		return err
	}
	if atRisk := checkout.atRisk(result.Module); len(atRisk) > 0 && !o.force {
		return fmt.Errorf("nothing was written, because uncommitted work would be lost in %s; commit or move it, or pass --force",
			strings.Join(atRisk, ", "))
	}
	if err := checkout.write(result.Module); err != nil {
		return err
	}
	_, err = fmt.Fprint(s.Out, printable.Clean(nextSteps(checkout.root.Name(), request, result)))
	return err
}

func (o renderOptions) request(s *session.Session, name string) (render.Request, error) {
	found, err := readValidManifests(o.files, s.In)
	if err != nil {
		return render.Request{}, err
	}
	workspace, err := found.workspace(o.namespace, name)
	if err != nil {
		return render.Request{}, err
	}
	workspace.Namespace = cmp.Or(workspace.Namespace, o.namespace)
	if workspace.Namespace == "" {
		workspace.Namespace = "default"
		fmt.Fprintln(s.Err,
			`Warning: the workspace names no namespace, so "default" is used, in the state key too; pass --namespace if that is wrong.`)
	}
	environment, err := found.environment(workspace.Spec.Environment)
	return render.Request{Workspace: workspace, Environment: environment, Offline: true}, err
}
