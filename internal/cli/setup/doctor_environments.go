package setup

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

func (e examination) chosenEnvironments(ctx context.Context) ([]v1alpha1.TerraformEnvironment, error) {
	var all v1alpha1.TerraformEnvironmentList
	err := e.cluster.List(ctx, &all)
	return slices.DeleteFunc(all.Items, func(environment v1alpha1.TerraformEnvironment) bool {
		return len(e.environments) > 0 && !slices.Contains(e.environments, environment.Name)
	}), err
}

func (e examination) awsIdentity(ctx context.Context) ([]diagnosis, error) {
	const restart = "kubectl -n loam-system rollout restart deployment"
	environments, err := e.chosenEnvironments(ctx)
	environments = slices.DeleteFunc(environments, func(environment v1alpha1.TerraformEnvironment) bool {
		return len(usesOf(&environment)) == 0
	})
	if len(environments) == 0 {
		return passing("no environment needs one"), err
	}
	found, err := managerIdentity(ctx, e.cluster)
	switch {
	case apierrors.IsNotFound(err):
		return fault(reinstall, "there is no service account %s", managerName), nil
	case err != nil:
		return nil, err
	case found.annotated != "" && found.annotated != found.injected:
		return fault(restart, "the service account names %s, but the manager's pods do not have that role", found.annotated), nil
	case found.injected != "":
		return passing("the manager has " + found.injected), nil
	case found.other:
		return passing("the manager has Pod Identity or keys"), nil
	case slices.ContainsFunc(environments, isReady):
		return passing("the manager can assume roles"), nil
	}
	return fault("kubectl -n loam-system annotate serviceaccount loam-manager "+roleAnnotation+"=ARN; "+restart,
		"environment %s names roles, but the manager has neither the IRSA annotation nor Pod Identity", environments[0].Name), nil
}

func isReady(environment v1alpha1.TerraformEnvironment) bool {
	return environment.Status.ObservedGeneration == environment.Generation &&
		meta.IsStatusConditionTrue(environment.Status.Conditions, v1alpha1.ConditionReady)
}

func (e examination) readyEnvironments(ctx context.Context) ([]diagnosis, error) {
	environments, err := e.chosenEnvironments(ctx)
	if len(environments)+len(e.environments) == 0 {
		return passing("there is none yet; a workspace needs one"), err
	}
	var faults []diagnosis
	for _, name := range e.environments {
		if !slices.ContainsFunc(environments, func(environment v1alpha1.TerraformEnvironment) bool { return environment.Name == name }) {
			faults = append(faults, fault("kubectl get tfenv", "%v", noEnvironment(ctx, e.cluster, name))...)
		}
	}
	for _, environment := range environments {
		if !isReady(environment) {
			faults = append(faults, whyNotReady(environment, meta.FindStatusCondition(environment.Status.Conditions, v1alpha1.ConditionReady))...)
		}
		forge := meta.FindStatusCondition(environment.Status.Conditions, v1alpha1.ConditionForgeReady)
		if forge != nil && forge.Status == metav1.ConditionFalse {
			faults = append(faults, fault("check spec.forges and its Secret, with `kubectl describe tfenv "+environment.Name+"`",
				"%s cannot read a forge (%s), so its pull requests wait: %s", environment.Name, forge.Reason, forge.Message)...)
		}
	}
	return faultsOrPassing(faults, "each is Ready"), err
}

func whyNotReady(environment v1alpha1.TerraformEnvironment, ready *metav1.Condition) []diagnosis {
	if ready == nil || environment.Status.ObservedGeneration != environment.Generation {
		return fault("try again in a moment; if it lasts, mend the manager", "the manager has not looked at %s as it is now", environment.Name)
	}
	next := "kubectl describe tfenv " + environment.Name
	if ready.Reason == string(problem.AssumeRoleFailed) {
		next = "compare the roles with `loam iam " + environment.Name + "`"
	}
	return fault(next, "%s is not Ready (%s): %s", environment.Name, ready.Reason, ready.Message)
}
