package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/text/printable"
)

var roleSyntax = regexp.MustCompile(`^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=,.@/-]+$`)

type iamOptions struct {
	files []string
	hub   hub
}

func newIAM(s *session.Session) *cobra.Command {
	var options iamOptions
	command := &cobra.Command{
		Use:   "iam ENV",
		Short: "Print the trust and permission policies of an environment's AWS roles",
		Long:  "IAM prints the policies of the manager's hub role and of each role that the environment names. It does not call AWS.",
		Example: "  loam iam payments-prod\n" +
			"  loam iam payments-prod -f environments.yaml --hub-role arn:aws:iam::999999999999:role/loam-manager -o json",
		Args: cobra.ExactArgs(1),
	}
	flags := command.Flags()
	flags.StringArrayVarP(&options.files, "filename", "f", nil,
		"a file with the environment, in the place of the cluster; - is standard input")
	flags.StringVar((*string)(&options.hub.role), "hub-role", "",
		"the ARN of the manager's role (default: the one that IRSA gives it in the cluster)")
	flags.StringVar(&options.hub.issuer, "oidc-issuer", "", "the cluster's OIDC issuer, for the hub role's trust policy under IRSA")
	flags.BoolVar(&options.hub.podIdentity, "pod-identity", false, "the manager uses EKS Pod Identity, not IRSA")
	command.MarkFlagsMutuallyExclusive("oidc-issuer", "pod-identity")
	output := session.OutputFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		roles, err := options.roles(command.Context(), s, args[0])
		if err != nil {
			return err
		}
		if output.JSON {
			return s.PrintJSON(roles)
		}
		return printRoles(s, roles)
	}
	return command
}

func (o iamOptions) roles(ctx context.Context, s *session.Session, name string) ([]iamRole, error) {
	environment, err := o.environment(ctx, s, name)
	if err != nil {
		return nil, err
	}
	if len(usesOf(environment)) == 0 {
		return nil, fmt.Errorf("environment %s has neither aws nor backend, so it needs no role", name)
	}
	if o.hub.role == "" {
		if len(o.files) > 0 || o.hub.podIdentity {
			return nil, errors.New("with -f or --pod-identity, give the ARN of the manager's role with --hub-role")
		}
		o.hub.role, err = hubRole(ctx, s)
		if err != nil {
			return nil, err
		}
	}
	if !roleSyntax.MatchString(string(o.hub.role)) {
		return nil, fmt.Errorf("the hub role %q is not a role's ARN; pass --hub-role arn:aws:iam::ACCOUNT:role/NAME", o.hub.role)
	}
	return rolesOf(environment, o.hub)
}

func (o iamOptions) environment(ctx context.Context, s *session.Session, name string) (*v1alpha1.TerraformEnvironment, error) {
	if len(o.files) > 0 {
		return o.environmentInFiles(s, name)
	}
	cluster, err := s.Client()
	if err != nil {
		return nil, err
	}
	environment := &v1alpha1.TerraformEnvironment{}
	err = cluster.Get(ctx, client.ObjectKey{Name: name}, environment)
	if apierrors.IsNotFound(err) {
		return nil, noEnvironment(ctx, cluster, name)
	}
	return environment, err
}

func noEnvironment(ctx context.Context, cluster client.Reader, name string) error {
	var all v1alpha1.TerraformEnvironmentList
	_ = cluster.List(ctx, &all) // If this fails, the error only lacks a suggestion.
	var names []string
	for _, environment := range all.Items {
		names = append(names, environment.Name)
	}
	if near := session.Nearest(name, names); len(near) > 0 {
		return fmt.Errorf("there is no environment %q; did you mean %s?", name, strings.Join(near, " or "))
	}
	return fmt.Errorf("there is no environment %q", name)
}

// environmentInFiles validates the file against the schema, which keeps wildcards out of the policies.
func (o iamOptions) environmentInFiles(s *session.Session, name string) (*v1alpha1.TerraformEnvironment, error) {
	found, err := readValidManifests(o.files, s.In)
	if err != nil {
		return nil, err
	}
	environment, err := found.environment(name)
	if err != nil {
		return nil, err
	}
	schemas, err := loadSchemas()
	if err != nil {
		return nil, err
	}
	d := found.documents[slices.IndexFunc(found.documents, func(d document) bool { return d.object == environment })]
	return environment, joined(d.findings(schemas.check(d)...))
}

func hubRole(ctx context.Context, s *session.Session) (v1alpha1.RoleARN, error) {
	cluster, err := s.Client()
	if err != nil {
		return "", err
	}
	identity, err := managerIdentity(ctx, cluster)
	if err != nil {
		return "", fmt.Errorf("the manager's role cannot be read, so pass --hub-role: %w", err)
	}
	if role := cmp.Or(identity.annotated, identity.injected); role != "" {
		return v1alpha1.RoleARN(role), nil
	}
	return "", fmt.Errorf("the service account %s/%s has no annotation %s; give the ARN of the manager's role with --hub-role",
		systemNamespace, managerName, roleAnnotation)
}

const roleAnnotation = "eks.amazonaws.com/role-arn"

// identity is what the cluster shows of the manager's AWS identity.
type identity struct {
	// annotated is the service account's role, and injected that of the running pods.
	annotated, injected string
	// other is set for Pod Identity and for static keys.
	other bool
}

func managerIdentity(ctx context.Context, cluster client.Reader) (identity, error) {
	var account corev1.ServiceAccount
	if err := cluster.Get(ctx, client.ObjectKey{Namespace: systemNamespace, Name: managerName}, &account); err != nil {
		return identity{}, err
	}
	var pods corev1.PodList
	if err := cluster.List(ctx, &pods, managerSelection()...); err != nil {
		return identity{}, err
	}
	found := identity{annotated: account.Annotations[roleAnnotation]}
	for _, pod := range pods.Items {
		for _, container := range pod.Spec.Containers {
			for _, variable := range container.Env {
				switch variable.Name {
				case "AWS_ROLE_ARN":
					found.injected = variable.Value
				case "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_ACCESS_KEY_ID":
					found.other = true
				}
			}
		}
	}
	return found, nil
}

func printRoles(s *session.Session, roles []iamRole) error {
	var text strings.Builder
	for _, role := range roles {
		fmt.Fprintf(&text, "\n# %s (%s)\n", role.ARN, strings.Join(role.Uses, ", "))
		for _, note := range role.Notes {
			fmt.Fprintln(&text, note)
		}
		for _, part := range []struct {
			title  string
			policy *iamPolicy
		}{{"Trust", role.Trust}, {"Permission", role.Permissions}} {
			if part.policy == nil {
				continue
			}
			document, err := json.MarshalIndent(part.policy, "", "  ")
			if err != nil {
				return err
			}
			fmt.Fprintf(&text, "\n%s policy:\n%s\n", part.title, document)
		}
	}
	_, err := fmt.Fprint(s.Out, printable.Clean(text.String()[1:]))
	return err
}
