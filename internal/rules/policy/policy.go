// Package policy judges plans by an environment's CEL rules.
package policy

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
)

// timeLimit is for work that CEL's cost underrates. It is stated in docs/policies.md.
const timeLimit = 30 * time.Second

// These bound the memory of a decoded plan. They are stated there too.
const (
	maxChanges = 100_000
	maxValues  = 1_500_000
)

// Validate finds the first policy that does not compile.
func Validate(env *v1alpha1.TerraformEnvironment) error {
	for _, policy := range env.Spec.Policies {
		if _, err := compile(policy.When); err != nil {
			return problem.New(problem.EnvironmentInvalid, "policy %q of environment %q is invalid: %v", policy.Name, env.Name, err)
		}
	}
	return nil
}

// Evaluate gives a verdict for each policy that matches the plan or cannot judge it, in the environment's order.
// planJSON is a protocol.PlanJSON. No verdict holds a value from it.
func Evaluate(
	ctx context.Context, planJSON []byte, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment,
) []v1alpha1.PolicyVerdict {
	if len(env.Spec.Policies) == 0 {
		return nil
	}
	var vars object
	unreadable := reserveMemory(ctx, planJSON)
	if unreadable == nil {
		vars, unreadable = variables(planJSON, ws, env)
	}
	var verdicts []v1alpha1.PolicyVerdict
	for _, policy := range env.Spec.Policies {
		matched, err := false, unreadable
		if err == nil {
			matched, err = evaluate(ctx, policy.When, vars)
		}
		if err != nil {
			verdicts = append(verdicts, v1alpha1.PolicyVerdict{Name: policy.Name, Action: policy.Action, Message: err.Error(), Errored: true})
		} else if matched {
			verdicts = append(verdicts, v1alpha1.PolicyVerdict{Name: policy.Name, Action: policy.Action, Message: policy.Message})
		}
	}
	return verdicts
}

func reserveMemory(ctx context.Context, planJSON []byte) error {
	values, changes := memory.JSONValues(planJSON)
	if values > maxValues || changes > maxChanges {
		return fmt.Errorf("the plan has over %d changes or %d values, which is more than a policy can read; split the workspace",
			maxChanges, maxValues)
	}
	return memory.Use(ctx, len(planJSON)+values*memory.BytesPerJSONValue)
}

func evaluate(ctx context.Context, when string, vars object) (bool, error) {
	compiled, err := compile(when)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	result, _, err := compiled.ContextEval(ctx, vars)
	if ctx.Err() != nil {
		return false, fmt.Errorf("it was interrupted, or ran for more than %s; simplify its `when`, or plan again", timeLimit)
	}
	if err != nil {
		return false, compiled.explain(err)
	}
	matched, isBool := result.(types.Bool)
	if !isBool {
		return false, errors.New("it gave no bool; make its `when` a condition")
	}
	return bool(matched), nil
}

// explain never passes on CEL's own text, which can quote the plan: even a missing key may be one of its values.
func (p *program) explain(err error) error {
	if cancelled, ok := errors.AsType[interpreter.EvalCancelledError](err); ok && cancelled.Cause == interpreter.CostLimitExceeded {
		return fmt.Errorf("it passed the cost limit of %d; avoid a loop over changes inside another, or split the workspace", costLimit)
	}
	var place string
	if failure, ok := errors.AsType[*types.Err](err); ok {
		place = at(p.source.GetStartLocation(failure.NodeID()))
	}
	switch text := err.Error(); {
	case strings.HasPrefix(text, "no such key"):
		return fmt.Errorf("it read a missing key%s; guard it with has() or .?, since an unknown attribute is absent", place)
	case strings.HasPrefix(text, "no such overload"), strings.Contains(text, "expected iterable"):
		return fmt.Errorf("it met a null or a value of the wrong type%s; compare the value with null first", place)
	case strings.HasPrefix(text, "index out of"):
		return fmt.Errorf("it read past the end of a list%s; check size() first", place)
	}
	return fmt.Errorf("an operation failed%s; check what it gets from the plan. The cause is withheld, since it could quote a secret", place)
}
