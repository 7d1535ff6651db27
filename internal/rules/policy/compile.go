package policy

import (
	"fmt"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/ext"

	"github.com/loam-operator/loam/internal/limits/lru"
	"github.com/loam-operator/loam/internal/text/bom"
)

const (
	// costLimit is stated in docs/policies.md.
	costLimit      = 5_000_000
	cachedPrograms = 512
	// interruptEvery is how many steps of a loop pass between looks at the context.
	interruptEvery = 100
)

var language = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.DefaultUTCTimeZone(true),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
		ext.Strings(), ext.Lists(), ext.Sets(), ext.Bindings(),
		withSchema,
		cel.Variable("changes", cel.ListType(cel.ObjectType(changeType))),
		cel.Variable("workspace", cel.ObjectType(workspaceType)),
		cel.Variable("environment", cel.ObjectType(environmentType)),
	)
})

var programs = lru.New[string, *program](cachedPrograms)

type program struct {
	cel.Program
	source *ast.SourceInfo
}

func compile(when string) (*program, error) {
	if found, ok := programs.Get(when); ok {
		return found, nil
	}
	env, err := language()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(bom.Decode(when))
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("it does not compile%s: %.300s; correct its `when`", at(first.Location), first.Message)
	}
	source := checked.NativeRep().SourceInfo()
	if result := checked.OutputType(); !result.IsExactType(cel.BoolType) {
		return nil, fmt.Errorf("it gives %s%s, not bool; make its `when` a condition, such as a comparison with ==",
			result, at(source.GetStartLocation(checked.NativeRep().Expr().ID())))
	}
	planned, err := env.Program(checked, cel.CostLimit(costLimit), cel.InterruptCheckFrequency(interruptEvery))
	if err != nil {
		return nil, fmt.Errorf("it does not compile: %w; correct its `when`", err)
	}
	compiled := &program{Program: planned, source: source}
	programs.Add(when, compiled, 1)
	return compiled, nil
}

// at is empty for an unknown place. CEL counts columns from 0.
func at(place common.Location) string {
	if place.Line() < 1 {
		return ""
	}
	return fmt.Sprintf(" at %d:%d", place.Line(), place.Column()+1)
}
