package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/spelling"
)

const (
	maxSuggestions    = 3
	completionTimeout = 5 * time.Second
)

// Workspace reads a workspace of the session's namespace. For a name that none has, it suggests the near ones.
func (s *Session) Workspace(ctx context.Context, name string) (*v1alpha1.TerraformWorkspace, error) {
	name = strings.TrimSuffix(strings.TrimSpace(name), "/")
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil, s.noWorkspace(ctx, name)
	}
	ws := &v1alpha1.TerraformWorkspace{}
	err := s.Get(ctx, client.ObjectKey{Namespace: s.Namespace(), Name: name}, ws)
	if apierrors.IsNotFound(err) {
		err = s.noWorkspace(ctx, name)
	}
	if err != nil {
		return nil, err
	}
	return ws, nil
}

func (s *Session) noWorkspace(ctx context.Context, name string) error {
	advice := "; `loam status` lists them, and -n chooses another namespace"
	if near := Nearest(name, s.workspaceNames(ctx)); len(near) > 0 {
		advice = "; did you mean " + strings.Join(near, " or ") + "?"
	}
	return problem.New(problem.WorkspaceNotFound, "there is no workspace %.100q in namespace %s%s", name, s.Namespace(), advice)
}

// workspaceNames serves only hints, so a failure just gives none.
func (s *Session) workspaceNames(ctx context.Context) (names []string) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("TerraformWorkspaceList"))
	if c, err := s.Client(); err != nil || c.List(ctx, list, client.InNamespace(s.Namespace())) != nil {
		return nil
	}
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names
}

// Nearest gives the few candidates that name is most likely a misspelling or a part of, best first.
func Nearest(name string, candidates []string) (near []string) {
	if name == "" {
		return nil
	}
	for _, match := range spelling.Rank(name, slices.Sorted(slices.Values(candidates))) {
		if match.IsTypo(name) || strings.Contains(match.Name, strings.ToLower(name)) {
			near = append(near, match.Name)
		}
	}
	return near[:min(len(near), maxSuggestions)]
}

// CompleteWorkspace is the ValidArgsFunction of a command whose first argument is a workspace.
func (s *Session) CompleteWorkspace(command *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
	defer cancel()
	names := slices.DeleteFunc(s.workspaceNames(ctx), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	return names, cobra.ShellCompDirectiveNoFileComp
}

// OnWorkspace makes command one whose first argument names a workspace. Unless command has its own Args, that is the only one.
func (s *Session) OnWorkspace(command *cobra.Command, run func(context.Context, *v1alpha1.TerraformWorkspace) error) *cobra.Command {
	if command.Args == nil {
		command.Args = cobra.ExactArgs(1)
	}
	command.ValidArgsFunction = s.CompleteWorkspace
	command.RunE = func(command *cobra.Command, args []string) error {
		ws, err := s.Workspace(command.Context(), args[0])
		if err != nil {
			return err
		}
		return run(command.Context(), ws)
	}
	return command
}
