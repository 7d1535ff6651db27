package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/git/giturl"
)

type validateOptions struct {
	files           []string
	repo, namespace string
}

// verdict is all that validate found.
type verdict struct {
	Workspaces   int       `json:"workspaces"`
	Environments int       `json:"environments"`
	Problems     []finding `json:"problems"`
	Unchecked    []finding `json:"unchecked"`
}

func newValidate(s *session.Session) *cobra.Command {
	var options validateOptions
	command := &cobra.Command{
		Use:   "validate [-f] FILE...",
		Short: "Check manifests, templates and variables against a checkout, without a cluster",
		Long: "Validate checks every object in the files against Loam's schema, each environment's policies, windows and allow rules,\n" +
			"and each workspace against its environment and its module. It writes nothing, and exits with 1 if it finds a problem.",
		Example: "  loam validate environments.yaml workspaces/*.yaml\n" +
			"  kustomize build . | loam validate -f -",
	}
	flags := command.Flags()
	flags.StringArrayVarP(&options.files, "filename", "f", nil, "a file with workspaces, their environments or both; - is standard input")
	flags.StringVar(&options.repo, "repo", "", "the checkout's root (default: that of the current folder)")
	flags.StringVarP(&options.namespace, "namespace", "n", "", "the namespace of workspaces that name none")
	output := session.OutputFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		options.files = append(options.files, args...)
		result, err := options.run(command.Context(), s)
		if err != nil {
			return err
		}
		if output.JSON {
			err = s.PrintJSON(result)
		} else {
			result.print(s)
		}
		if err == nil && len(result.Problems) > 0 {
			return fmt.Errorf("found %s", counted(len(result.Problems), "problem"))
		}
		return err
	}
	return command
}

func (o validateOptions) run(ctx context.Context, s *session.Session) (*verdict, error) {
	if len(o.files) == 0 {
		return nil, errors.New("name the files to check; - is standard input")
	}
	found, err := readManifests(o.files, s.In)
	if err != nil {
		return nil, err
	}
	if len(found.documents)+len(found.unreadable) == 0 {
		return nil, fmt.Errorf("the files hold no object of %s; pass the workspaces and their environments", v1alpha1.GroupVersion)
	}
	v := newReview(found, o.namespace)
	v.schemas, err = loadSchemas()
	if err != nil {
		return nil, err
	}
	if len(found.workspaces) == 0 {
		return v.run(), nil
	}
	checkout, err := openCheckout(ctx, o.repo)
	if err != nil {
		return nil, err
	}
	defer checkout.root.Close()
	v.files = checkout.unrendered
	v.repository = checkedOut(found.workspaces, originURL(ctx, checkout.root.Name()))
	return v.run(), nil
}

// checkedOut is the identity of the checkout's repository. Where all workspaces name one, origin may be a fork or a mirror of it.
func checkedOut(workspaces []*v1alpha1.TerraformWorkspace, origin string) string {
	var named []string
	for _, workspace := range workspaces {
		if identity := giturl.Identity(workspace.Spec.Source.URL); identity != "" && !slices.Contains(named, identity) {
			named = append(named, identity)
		}
	}
	if len(named) > 1 {
		return giturl.Identity(origin)
	}
	return cmp.Or(named...)
}

func (v *verdict) print(s *session.Session) {
	for _, unchecked := range v.Unchecked {
		s.Note("Warning: %v", unchecked)
	}
	for _, problem := range v.Problems {
		s.Say("%v", problem)
	}
	if len(v.Problems) == 0 {
		fmt.Fprintf(s.Out, "No problems in %s and %s.\n", counted(v.Workspaces, "workspace"), counted(v.Environments, "environment"))
	}
}

func counted(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprint(number, " ", noun)
}
