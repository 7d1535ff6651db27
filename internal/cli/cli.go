// Package cli puts the commands of the loam program together.
package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/loam-operator/loam/internal/cli/inspect"
	"github.com/loam-operator/loam/internal/cli/oneoff"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/setup"
	"github.com/loam-operator/loam/internal/cli/statecmd"
	"github.com/loam-operator/loam/internal/cli/steer"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/cli/ui"
	"github.com/loam-operator/loam/internal/text/printable"
)

// exitInterrupted is what shells report for SIGINT.
const exitInterrupted = 130

// Run runs the command that argv gives, with the program's own name first, and returns the exit code.
func Run(ctx context.Context, s *session.Session, version string, argv []string) int {
	root := newRoot(s, version)
	args := argv[1:]
	switch strings.TrimSuffix(filepath.Base(argv[0]), ".exe") {
	case "kubectl-loam":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl loam"}
	case "kubectl_complete-loam":
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	exit, chosen := errors.AsType[session.ExitError](err)
	switch {
	case err == nil:
		return 0
	case chosen:
		return exit.Code
	case ctx.Err() != nil:
		s.Note("Interrupted. Whatever runs in the cluster goes on; `loam cancel NAME` stops it.")
		return exitInterrupted
	}
	fmt.Fprintln(s.Err, term.For(s.Err).Red("Error:"), printable.Clean(s.Explain(err).Error()))
	return 1
}

func newRoot(s *session.Session, version string) *cobra.Command {
	root := &cobra.Command{
		Use:     "loam",
		Short:   "Work with Loam's Terraform and OpenTofu workspaces",
		Long:    "Watch, review and repair Loam's Terraform and OpenTofu workspaces, with your own kubeconfig and permissions.",
		Version: version, SilenceUsage: true, SilenceErrors: true,
	}
	root.SetIn(s.In)
	root.SetOut(s.Out)
	root.SetErr(s.Err)
	root.SetFlagErrorFunc(withUsage)
	addGroup(root, "Look", slices.Concat(inspect.Commands(s), ui.Commands(s)))
	addGroup(root, "Approve and steer", steer.Commands(s))
	addGroup(root, "Run and wait", oneoff.Commands(s))
	addGroup(root, "State", statecmd.Commands(s))
	addGroup(root, "Set up and check", setup.Commands(s))
	addClusterFlags(root, s)
	explainArgs(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands []*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// addClusterFlags keeps the rarer of kubectl's flags out of each command's help, as kubectl does.
func addClusterFlags(root *cobra.Command, s *session.Session) {
	s.AddFlags(root.PersistentFlags())
	all := root.PersistentFlags().FlagUsages()
	root.PersistentFlags().VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = !slices.Contains([]string{"namespace", "context", "kubeconfig"}, flag.Name)
	})
	root.AddCommand(&cobra.Command{
		Use:   "options",
		Short: "All of kubectl's flags that every command takes",
		Long:  "Every command takes these flags:\n\n" + all,
	})
}

func explainArgs(command *cobra.Command) {
	if check := command.Args; check != nil {
		command.Args = func(command *cobra.Command, args []string) error { return withUsage(command, check(command, args)) }
	}
	for _, sub := range command.Commands() {
		explainArgs(sub)
	}
}

func withUsage(command *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nUsage: %s", err, command.UseLine())
}
