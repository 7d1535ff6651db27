package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/policy"
	"github.com/loam-operator/loam/internal/rules/window"
)

// review holds what validate has learnt so far about some manifests.
type review struct {
	*manifests
	verdict
	schemas *schemas
	files   tree.Tree
	// repository is the identity of the one that files holds.
	repository string
	byKey      map[types.NamespacedName]*v1alpha1.TerraformWorkspace
	// outputs has those that each workspace's module declares, if that could be read.
	outputs map[*v1alpha1.TerraformWorkspace]map[string]bool
	// defined gives each object's place, and claimed each state's workspace.
	defined, claimed map[string]string
}

func newReview(found *manifests, namespace string) *review {
	v := &review{
		manifests: found, defined: map[string]string{}, claimed: map[string]string{},
		byKey: map[types.NamespacedName]*v1alpha1.TerraformWorkspace{}, outputs: map[*v1alpha1.TerraformWorkspace]map[string]bool{},
		verdict: verdict{
			Workspaces: len(found.workspaces), Environments: len(found.environments),
			Problems: append([]finding{}, found.unreadable...), Unchecked: []finding{},
		},
	}
	for _, workspace := range found.workspaces {
		workspace.Namespace = cmp.Or(workspace.Namespace, namespace)
		v.byKey[keyOf(workspace)] = workspace
	}
	return v
}

func keyOf(workspace *v1alpha1.TerraformWorkspace) types.NamespacedName {
	return types.NamespacedName{Namespace: workspace.Namespace, Name: workspace.Name}
}

func (v *review) run() *verdict {
	for _, d := range v.documents {
		errs := slices.Concat(d.flaws, v.schemas.check(d), []error{v.define(d)})
		switch object := d.object.(type) {
		case *v1alpha1.TerraformEnvironment:
			errs = append(errs, checkEnvironment(object)...)
		case *v1alpha1.TerraformWorkspace:
			errs = append(errs, v.checkWorkspace(object)...)
		}
		v.report(d, errs)
	}
	for _, d := range v.documents {
		if workspace, ok := d.object.(*v1alpha1.TerraformWorkspace); ok {
			v.report(d, v.checkReferences(workspace))
		}
	}
	return &v.verdict
}

// warningError is reported as a warning, because the files need not hold all that the cluster does.
type warningError struct{ error }

func (v *review) report(d document, errs []error) {
	for _, err := range errs {
		if _, isWarning := errors.AsType[warningError](err); isWarning {
			v.Unchecked = append(v.Unchecked, d.findings(err)...)
		} else {
			v.Problems = append(v.Problems, d.findings(err)...)
		}
	}
}

func (v *review) define(d document) error {
	key := d.kind + " " + d.object.GetNamespace() + "/" + d.object.GetName()
	if first, again := v.defined[key]; again && d.object.GetName() != "" {
		return fmt.Errorf("it is defined at %s too; remove or rename one", first)
	}
	v.defined[key] = d.place
	return nil
}

// checkEnvironment judges each policy and window alone, because the manager's checks stop at the first that is wrong.
func checkEnvironment(environment *v1alpha1.TerraformEnvironment) []error {
	errs := checkAllowRules(environment)
	single := environment.DeepCopy()
	for _, rule := range environment.Spec.Policies {
		single.Spec.Policies = []v1alpha1.Policy{rule}
		errs = append(errs, policy.Validate(single))
	}
	windows := single.Spec.ApplyWindows
	for i := range windows {
		single.Spec.ApplyWindows = windows[:i+1]
		errs = append(errs, window.Validate(single))
		// A valid window takes its place, so that the message about a later one has the right index.
		windows[i].Schedule = "0 0 * * *"
		windows[i].TimeZone = ""
		windows[i].Duration.Duration = time.Hour
	}
	return errs
}

func (v *review) checkWorkspace(workspace *v1alpha1.TerraformWorkspace) []error {
	errs := []error{checkRange(workspace.Spec.Source.Ref.Semver), v.checkCycle(keyOf(workspace))}
	if workspace.Spec.Environment == "" || workspace.Spec.Source.URL == "" {
		return errs // Schema validation has already reported this.
	}
	environment, err := v.environment(workspace.Spec.Environment)
	_, badURL := giturl.Parse(workspace.Spec.Source.URL)
	if err != nil || badURL != nil {
		return append(errs, err, badURL)
	}
	errs = append(errs, checkAdmitted(environment, workspace)...)
	if giturl.Identity(workspace.Spec.Source.URL) == v.repository {
		errs = append(errs, v.checkModule(environment, workspace)...)
	} else {
		errs = append(errs, warningError{errors.New("its module was not checked, because its repository is not this checkout's origin")})
	}
	// The environment's own errors are reported once, for it, and not for each of its workspaces.
	return slices.DeleteFunc(errs, func(err error) bool { return problem.Is(err, problem.EnvironmentInvalid) })
}

func (v *review) checkModule(environment *v1alpha1.TerraformEnvironment, workspace *v1alpha1.TerraformWorkspace) []error {
	placed := workspace.DeepCopy()
	placed.Namespace = cmp.Or(placed.Namespace, "default")
	t := tryRendering(v.files, placed, environment)
	var errs []error
	for _, unset := range t.unset {
		errs = append(errs, unset.err)
	}
	if t.err != nil || len(errs) > 0 {
		return append(errs, t.err)
	}
	v.outputs[workspace] = t.result.Outputs
	location := t.result.Backend.Location
	owner := placed.StateOwner().String()
	v.claimed[location] = cmp.Or(v.claimed[location], owner)
	if v.claimed[location] != owner {
		errs = append(errs, fmt.Errorf("its state %s is also that of %s; give each its own key", location, v.claimed[location]))
	}
	return append(errs, checkAdmittedModule(environment, t.result)...)
}

func checkRange(versions string) error {
	if _, err := semver.NewConstraint(versions); versions != "" && err != nil {
		return fmt.Errorf("spec.source.ref.semver: %q is no range of versions; give one such as ~1.2", versions)
	}
	return nil
}
