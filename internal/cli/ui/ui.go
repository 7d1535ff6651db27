// Package ui holds the command that serves the dashboard.
package ui

import (
	"fmt"
	"net"
	"net/netip"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/dashboard"
)

// Commands are this package's commands.
func Commands(s *session.Session) []*cobra.Command {
	var port uint16
	command := &cobra.Command{
		Use:   "ui",
		Short: "Serve the dashboard on this machine",
		Long: "Serve the dashboard on 127.0.0.1 until interrupted, and print a link that works once.\n" +
			"It acts with your kubeconfig. It shows all namespaces, unless you pass --namespace or may not list them all.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port)))
			if err != nil {
				return fmt.Errorf("%w; choose another --port, or leave it out to get a free one", err)
			}
			defer listener.Close()
			server, err := dashboard.New(command.Context(), &s.Caller, listener)
			if err != nil {
				return err
			}
			s.Note("Showing %s. This link works once; Ctrl-C stops the dashboard.", server.Scope())
			s.Say("%s", server.Link())
			return server.Serve(command.Context())
		},
	}
	command.Flags().Uint16Var(&port, "port", 0, "The port on 127.0.0.1; by default a free one")
	return []*cobra.Command{command}
}
