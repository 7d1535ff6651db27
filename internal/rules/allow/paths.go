package allow

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
)

const root = "."

// Path checks that the module in dir, whose links are resolved, may run in env.
func Path(env *v1alpha1.TerraformEnvironment, dir string) error {
	return matchAny(env, "path", path.Clean(dir), "paths", env.Spec.Allow.Paths)
}

// StateKey checks that state may be kept at backend.
func StateKey(env *v1alpha1.TerraformEnvironment, backend render.Backend) error {
	allowed := env.Spec.Allow.StateKeys
	switch {
	case len(allowed) == 0, backend.Type == render.Embedded:
		return nil
	case backend.Type != render.S3:
		return problem.New(problem.NotAllowed,
			"environment %q allows state only at the S3 keys %s, but the code declares the backend %q; use an S3 backend with such a key",
			env.Name, strings.Join(allowed, ", "), backend.Type)
	}
	return matchAny(env, "state key", backend.Key, "stateKeys", allowed)
}

func matchAny(env *v1alpha1.TerraformEnvironment, what, name, field string, patterns []string) error {
	if err := validateGlobs(env, field, patterns); err != nil {
		return err
	}
	if len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return matches(cleanGlob(pattern), name) }) {
		return nil
	}
	return refusal(env, what, name, field, patterns)
}

func matches(glob, name string) bool {
	if name == root { // To doublestar it would be a folder that * matches.
		return glob == root || glob == "**"
	}
	matched, err := doublestar.Match(glob, name)
	return matched && err == nil
}

func cleanGlob(pattern string) string {
	return path.Clean(strings.TrimLeft(strings.TrimSpace(pattern), "/"))
}

func validateGlobs(env *v1alpha1.TerraformEnvironment, field string, patterns []string) error {
	for _, pattern := range patterns {
		leavesRoot := slices.Contains(strings.Split(pattern, "/"), "..")
		if strings.TrimSpace(pattern) == "" || leavesRoot || !doublestar.ValidatePattern(cleanGlob(pattern)) {
			return invalid(env, field, fmt.Errorf("%q is not a pattern; give one that is not blank, has no .. and closes each [ and {", pattern))
		}
	}
	return nil
}
