package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/module/render"
)

type discoverOptions struct {
	url, branch, namespace string
	environments, files    []string
}

func newDiscover(s *session.Session) *cobra.Command {
	var options discoverOptions
	command := &cobra.Command{
		Use:   "discover DIR",
		Short: "Print workspaces that adopt the state of an existing repository",
		Long: "Discover prints a workspace for each module with workspace-templates in each stage that has its working folder,\n" +
			"and for each root module with a backend. Notes for a person go to standard error. It needs no cluster, and changes no file.",
		Example: "  loam discover . --environment prod=payments-prod > workspaces.yaml\n" +
			"  kubectl get tfenv -o yaml | loam discover . -f - -n payments | kubectl apply -f -",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return options.run(command.Context(), s, args[0]) },
	}
	flags := command.Flags()
	flags.StringVar(&options.url, "url", "", "the repository's address (default: that of the remote origin)")
	flags.StringVar(&options.branch, "branch", "", "the branch to follow (default: origin's default branch, else the current one)")
	flags.StringVarP(&options.namespace, "namespace", "n", "", "the workspaces' namespace (default: none is written)")
	flags.StringSliceVarP(&options.environments, "environment", "e", nil,
		"STAGE=NAME maps a stage to an environment; NAME alone is for root modules with no stage in their path")
	flags.StringArrayVarP(&options.files, "filename", "f", nil,
		"a file with the environments, so that notes leave out what those supply; - is standard input")
	return command
}

func (o discoverOptions) run(ctx context.Context, s *session.Session, dir string) error {
	d, err := o.prepare(ctx, s, dir)
	if err != nil {
		return err
	}
	defer d.checkout.root.Close()
	workspaces, notes, err := d.run()
	if err != nil {
		return err
	}
	for _, line := range groupNotes(notes) {
		s.Note("%s", line)
	}
	if len(workspaces) == 0 {
		return fmt.Errorf("no workspace was written; "+
			"%s needs a module with %s and a working folder, or a root module with a backend and an environment", dir, render.TemplatesFolder)
	}
	for _, workspace := range workspaces {
		text, err := yaml.Marshal(workspace)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(s.Out, "---\n%s", text); err != nil {
			return err
		}
	}
	fmt.Fprintf(s.Err, "Found %s.\n", counted(len(workspaces), "workspace"))
	return nil
}

func (o discoverOptions) prepare(ctx context.Context, s *session.Session, dir string) (d *discovery, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; name a checkout, or a folder in one", dir)
	}
	if o.namespace != "" && len(validation.IsDNS1123Label(o.namespace)) > 0 {
		return nil, fmt.Errorf("--namespace %q is not a namespace's name; give small letters, digits and -", o.namespace)
	}
	d = &discovery{namespace: o.namespace}
	d.stages, err = parseStageMap(o.environments)
	if err != nil {
		return nil, err
	}
	d.given, err = readValidManifests(o.files, s.In)
	if err != nil {
		return nil, err
	}
	d.url, err = o.address(ctx, dir)
	if err != nil {
		return nil, err
	}
	// Outside a checkout these are empty, and dir is the root.
	top, _ := git(ctx, dir, "rev-parse", "--show-toplevel")
	prefix, _ := git(ctx, dir, "rev-parse", "--show-prefix")
	current, _ := git(ctx, dir, "branch", "--show-current")
	usual, _ := git(ctx, dir, "symbolic-ref", "refs/remotes/origin/HEAD")
	d.folder = path.Clean(prefix)
	d.ref = v1alpha1.GitRef{Branch: cmp.Or(o.branch, strings.TrimPrefix(usual, "refs/remotes/origin/"), current)}
	if current != "" && current != d.ref.Branch {
		s.Note("Warning: the checkout is on %s, and the workspaces follow %s; --branch changes that.", current, d.ref.Branch)
	}
	d.checkout, err = openCheckout(ctx, cmp.Or(top, dir))
	return d, err
}

func (o discoverOptions) address(ctx context.Context, dir string) (giturl.URL, error) {
	if o.url != "" {
		return giturl.Parse(o.url)
	}
	origin := originURL(ctx, dir)
	if origin == "" {
		return giturl.URL{}, fmt.Errorf("%s is in no checkout with a remote origin; give the repository's address with --url", dir)
	}
	url, err := giturl.Parse(origin)
	if err != nil {
		return url, fmt.Errorf("the remote origin is of no use to a cluster: %w. Give the repository's address with --url", err)
	}
	return url, nil
}

// groupNotes says each thing once, with the paths that it is true of.
func groupNotes(notes []note) []string {
	const maxPaths = 3
	var lines []string
	paths := map[string][]string{}
	for _, n := range notes {
		if paths[n.text] == nil {
			lines = append(lines, n.text)
		}
		if !slices.Contains(paths[n.text], n.path) {
			paths[n.text] = append(paths[n.text], n.path)
		}
	}
	for i, text := range lines {
		where := strings.Join(paths[text][:min(maxPaths, len(paths[text]))], ", ")
		if more := len(paths[text]) - maxPaths; more > 0 {
			where += fmt.Sprintf(" and %d more", more)
		}
		lines[i] = "Note: " + where + ": " + text
	}
	return lines
}
