package allow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	refPrefix    = "refs/"
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
)

// Refs picks, from the full names of a repository's refs, those that env admits. Without allow.refs, that is all.
func Refs(env *v1alpha1.TerraformEnvironment, known []string) []string {
	if len(env.Spec.Allow.Refs) == 0 {
		return known
	}
	exists := make(map[string]bool, len(known))
	for _, name := range known {
		exists[name] = true
	}
	return slices.DeleteFunc(slices.Clone(known), func(name string) bool {
		return !slices.ContainsFunc(env.Spec.Allow.Refs, func(pattern string) bool { return admits(cleanGlob(pattern), name, exists) })
	})
}

func admits(glob, name string, exists map[string]bool) bool {
	branch, isBranch := strings.CutPrefix(name, branchPrefix)
	tag, isTag := strings.CutPrefix(name, tagPrefix)
	switch {
	case !isBranch && !isTag:
		return false
	case strings.HasPrefix(glob, refPrefix):
		return matches(glob, name)
	case isBranch:
		return matches(glob, branch)
	}
	// Protecting a branch does not stop anybody from pushing a tag of its name.
	meansBranch := !strings.ContainsAny(glob, "*?[") && exists[branchPrefix+tag]
	return !meansBranch && matches(glob, tag)
}

// History reports whether a commit can be reached from the refs that pick chooses. rules is the cache key of that choice.
type History func(rules string, pick func(known []string) []string) (bool, error)

// Commit checks that a commit, found through the ref of that name if any, is in the history of a branch or a tag that env admits.
func Commit(env *v1alpha1.TerraformEnvironment, commit, name string, history History) error {
	if len(env.Spec.Allow.Refs) == 0 {
		return nil
	}
	if err := validateRefs(env); err != nil {
		return err
	}
	rules := fmt.Sprintf("%q", env.Spec.Allow.Refs)
	reachable, err := history(rules, func(known []string) []string { return Refs(env, known) })
	if reachable || err != nil {
		return err
	}
	if name != "" {
		commit += " of " + name
	}
	return problem.New(problem.NotAllowed, "environment %q allows only commits in the history of %s, and %s is not one; "+
		"merge it, or ask the environment's owners to extend spec.allow.refs",
		env.Name, strings.Join(env.Spec.Allow.Refs, ", "), commit)
}

// RequestRefused is the error for a pull request whose code allow.refs does not admit for that use.
func RequestRefused(env *v1alpha1.TerraformEnvironment, use v1alpha1.RefException) error {
	return problem.New(problem.NotAllowed, "environment %q allows only commits in the history of %s, which a pull request's are not; "+
		"merge it, or ask the environment's owners to set spec.pullRequests.beyondRefs to %s",
		env.Name, strings.Join(env.Spec.Allow.Refs, ", "), use)
}

func validateRefs(env *v1alpha1.TerraformEnvironment) error {
	for _, pattern := range env.Spec.Allow.Refs {
		glob := cleanGlob(pattern)
		branchOrTag := strings.HasPrefix(glob, branchPrefix) || strings.HasPrefix(glob, tagPrefix)
		if strings.HasPrefix(glob, refPrefix) && !branchOrTag {
			return invalid(env, "refs",
				fmt.Errorf("%q names neither branches nor tags; give a pattern such as main, refs/heads/main or refs/tags/v*", pattern))
		}
	}
	return validateGlobs(env, "refs", env.Spec.Allow.Refs)
}
