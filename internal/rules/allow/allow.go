// Package allow judges a workspace against its environment's allow rules.
package allow

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/problem"
)

// Validate finds rules that cannot be understood.
func Validate(env *v1alpha1.TerraformEnvironment) error {
	if _, err := metav1.LabelSelectorAsSelector(env.Spec.Allow.NamespaceSelector); err != nil {
		return invalid(env, "namespaceSelector", err)
	}
	for _, pattern := range env.Spec.Allow.Repositories {
		if err := giturl.ValidatePattern(pattern); err != nil {
			return invalid(env, "repositories", err)
		}
	}
	return cmp.Or(validateGlobs(env, "paths", env.Spec.Allow.Paths), validateRefs(env),
		validateGlobs(env, "stateKeys", env.Spec.Allow.StateKeys))
}

// Namespace checks that the namespace, which has these labels, may use env.
func Namespace(env *v1alpha1.TerraformEnvironment, name string, namespaceLabels labels.Set) error {
	selector, err := metav1.LabelSelectorAsSelector(env.Spec.Allow.NamespaceSelector)
	if err != nil {
		return invalid(env, "namespaceSelector", err)
	}
	if slices.Contains(env.Spec.Allow.Namespaces, name) || selector.Matches(namespaceLabels) {
		return nil
	}
	return problem.New(problem.NotAllowed, "environment %q is closed to namespace %q; ask its owners to add it to spec.allow.namespaces",
		env.Name, name)
}

// Repository checks that code from rawURL may run in env.
func Repository(env *v1alpha1.TerraformEnvironment, rawURL string) error {
	url, err := giturl.Parse(rawURL)
	if err != nil {
		return err
	}
	for _, pattern := range env.Spec.Allow.Repositories {
		matches, err := giturl.Match(pattern, url)
		if err != nil {
			return invalid(env, "repositories", err)
		}
		if matches {
			return nil
		}
	}
	return refusal(env, "repository", url.String(), "repositories", env.Spec.Allow.Repositories)
}

func refusal(env *v1alpha1.TerraformEnvironment, what, value, field string, allowed []string) error {
	return problem.New(problem.NotAllowed,
		"environment %q does not allow the %s %q, only %s; use one of those, or ask its owners to add it to spec.allow.%s",
		env.Name, what, value, strings.Join(allowed, ", "), field)
}

func invalid(env *v1alpha1.TerraformEnvironment, field string, err error) error {
	return problem.New(problem.EnvironmentInvalid, "spec.allow.%s of environment %q is invalid: %v", field, env.Name, err)
}
