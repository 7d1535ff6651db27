// Package session is what all commands share: the streams, the caller's cluster, and the ways to follow a run in a terminal.
package session

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/client"
)

// Session is one call of the program. Results go to Out; progress, questions and warnings go to Err.
type Session struct {
	client.Caller

	In       io.Reader
	Out, Err io.Writer
	// Interrupted, which may be nil, ends the wait for an answer.
	Interrupted <-chan struct{}

	answers *bufio.Reader
}

// ExitError ends the program with a code, and prints nothing.
type ExitError struct{ Code int }

func (e ExitError) Error() string { return fmt.Sprintf("exit code %d", e.Code) }

// AddFlags adds kubectl's flags for choosing a cluster, a user and a namespace.
func (s *Session) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.Kubeconfig, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig file to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&s.Overrides, flags, names)
}

// WarnIfCut warns an approver who may have read only the plan's ConfigMap that it is truncated. It is silent if that cannot be read.
func (s *Session) WarnIfCut(ctx context.Context, run *v1alpha1.TerraformRun) {
	if excerpt, _ := s.PlanExcerpt(ctx, run); excerpt.Cut != "" {
		s.Note("Warning: ConfigMap %s is not the whole plan: %s.", run.Status.PlanConfigMap, excerpt.Cut)
	}
}
