package setup

import (
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/rules/allow"
)

// checkAllowRules judges each kind of rule alone, to find more than the first that is wrong.
func checkAllowRules(environment *v1alpha1.TerraformEnvironment) []error {
	var errs []error
	all := environment.Spec.Allow
	single := environment.DeepCopy()
	for _, single.Spec.Allow = range []v1alpha1.Allow{
		{NamespaceSelector: all.NamespaceSelector},
		{Repositories: all.Repositories},
		{Paths: all.Paths},
		{Refs: all.Refs},
		{StateKeys: all.StateKeys},
	} {
		errs = append(errs, allow.Validate(single))
	}
	return errs
}

func checkAdmitted(environment *v1alpha1.TerraformEnvironment, workspace *v1alpha1.TerraformWorkspace) []error {
	errs := []error{allow.Repository(environment, workspace.Spec.Source.URL)}
	// Only the cluster knows a namespace's labels.
	if workspace.Namespace != "" && environment.Spec.Allow.NamespaceSelector == nil {
		errs = append(errs, allow.Namespace(environment, workspace.Namespace, nil))
	}
	return errs
}

func checkAdmittedModule(environment *v1alpha1.TerraformEnvironment, result render.Result) []error {
	return []error{allow.Path(environment, result.Path), allow.StateKey(environment, result.Backend)}
}
