package allow

import (
	"maps"
	"slices"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

// OtherRef checks that env can plan a ref other than a workspace's own: that code is unreviewed, and must hold no apply role.
func OtherRef(env *v1alpha1.TerraformEnvironment) error {
	aws := env.Spec.AWS
	if aws == nil {
		return nil
	}
	lacks := func(field string) error {
		return problem.New(problem.NotAllowed, "environment %q has no %s.planRoleARN, so another ref would be planned with the apply role; "+
			"use the workspace's own ref, or ask the environment's owners to add a read-only role", env.Name, field)
	}
	if aws.PlanRoleARN == "" {
		return lacks("spec.aws")
	}
	for _, name := range slices.Sorted(maps.Keys(aws.Profiles)) {
		if aws.Profiles[name].PlanRoleARN == "" {
			return lacks("spec.aws.profiles." + name)
		}
	}
	return nil
}
