package main

import (
	"context"
	"flag"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/internal/manager"
	"github.com/loam-operator/loam/internal/storage/state"
)

// commands are for kubectl exec in a manager's pod.
func commands() *cobra.Command {
	root := &cobra.Command{Use: "loam-manager", SilenceUsage: true, CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true}}
	root.AddCommand(exportState(), moveStore())
	return root
}

func exportState() *cobra.Command {
	var choice state.Choice
	command := &cobra.Command{Use: "export-state LOCATION", Short: "Print a stored state", Args: cobra.ExactArgs(1)}
	flags := command.Flags()
	version := flags.Int64("version", 0, "a kept version, from status.state.versions")
	displaced := flags.Int("displaced", 0, "an unsaved state that a later one displaced; 1 is the oldest")
	flags.BoolVar(&choice.Unsaved, "unsaved", false, "the state that waits to be written to the location")
	flags.BoolVar(&choice.Discarded, "discarded", false, "the unsaved state that was set aside last")
	command.MarkFlagsMutuallyExclusive("version", "displaced", "unsaved", "discarded")
	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.Changed("version") {
			choice.Version = version
		}
		if flags.Changed("displaced") {
			choice.Displaced = displaced
		}
		data, err := export(command.Context(), strings.TrimRight(strings.TrimSpace(args[0]), "/"), choice)
		if err == nil {
			_, err = command.OutOrStdout().Write(data)
		}
		return err
	}
	return command
}

func export(ctx context.Context, location string, choice state.Choice) ([]byte, error) {
	selector, err := manager.Stores()
	if err != nil {
		return nil, err
	}
	blobs, err := selector.InUse(ctx)
	if err != nil {
		return nil, err
	}
	return state.Embedded{Store: blobs}.Export(ctx, location, choice)
}

func moveStore() *cobra.Command {
	var options manager.StoreOptions
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	options.BindPlace(flags, "")
	command := &cobra.Command{
		Use: "move-store --store=secrets|s3://BUCKET/PREFIX", Short: "Move everything to another store", Args: cobra.NoArgs,
	}
	command.Flags().AddGoFlagSet(flags)
	command.RunE = func(command *cobra.Command, _ []string) error {
		selector, err := manager.Stores()
		if err != nil {
			return err
		}
		if err := selector.Move(command.Context(), options.Place); err != nil {
			return err
		}
		_, err = fmt.Fprintln(command.OutOrStdout(), "The store is in place. The manager must now run with", options.Flags())
		return err
	}
	return command
}
