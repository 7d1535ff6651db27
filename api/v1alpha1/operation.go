package v1alpha1

import (
	"maps"
	"slices"
)

// Operation is what a run does.
// +kubebuilder:validation:Enum=Apply;Plan;Destroy;DriftCheck;Correct;Unlock;MoveState;RestoreState;RecoverState;DiscardUnsavedState;ListResources;PullState;Import;RemoveFromState;MoveInState;PushState
type Operation string

// The operations that plan.
const (
	OperationApply      Operation = "Apply"
	OperationPlan       Operation = "Plan"
	OperationDestroy    Operation = "Destroy"
	OperationDriftCheck Operation = "DriftCheck"
	OperationCorrect    Operation = "Correct"
)

// The operations that look after the state.
const (
	OperationUnlock              Operation = "Unlock"
	OperationMoveState           Operation = "MoveState"
	OperationRestoreState        Operation = "RestoreState"
	OperationRecoverState        Operation = "RecoverState"
	OperationDiscardUnsavedState Operation = "DiscardUnsavedState"
)

// The operations that take a StateRequest.
const (
	OperationListResources   Operation = "ListResources"
	OperationPullState       Operation = "PullState"
	OperationImport          Operation = "Import"
	OperationRemoveFromState Operation = "RemoveFromState"
	OperationMoveInState     Operation = "MoveInState"
	OperationPushState       Operation = "PushState"
)

// traits say how Loam treats an operation. Each is explained at the predicate that reads it.
type traits struct {
	plans, converges, pinned, readOnly, concurrent, inspects, edits, restores, needsApprover bool
}

// operationTraits has a row for each value of the enum. An operation that does not plan also needs a handler in controllers/run.
// Admission cannot read this table: it asks for an approver when the name ends in "State", and a test holds the two together.
var operationTraits = map[Operation]traits{
	OperationApply:      {plans: true, converges: true},
	OperationPlan:       {plans: true, readOnly: true, concurrent: true},
	OperationDestroy:    {plans: true},
	OperationDriftCheck: {plans: true, pinned: true, readOnly: true},
	OperationCorrect:    {plans: true, pinned: true, converges: true},

	OperationUnlock:              {},
	OperationMoveState:           {needsApprover: true},
	OperationRestoreState:        {restores: true, needsApprover: true},
	OperationRecoverState:        {needsApprover: true},
	OperationDiscardUnsavedState: {needsApprover: true},

	OperationListResources:   {inspects: true, readOnly: true, concurrent: true},
	OperationPullState:       {inspects: true, readOnly: true, concurrent: true, needsApprover: true},
	OperationImport:          {inspects: true, readOnly: true, concurrent: true},
	OperationRemoveFromState: {edits: true, needsApprover: true},
	OperationMoveInState:     {edits: true, needsApprover: true},
	OperationPushState:       {edits: true, needsApprover: true},
}

// Operations lists every operation, sorted by name.
func Operations() []Operation { return slices.Sorted(maps.Keys(operationTraits)) }

// Inspects reports whether the operation changes nothing, and leaves an answer for whoever asked.
func (o Operation) Inspects() bool { return operationTraits[o].inspects }

// Edits reports whether the operation has the engine change the state as a person asks.
func (o Operation) Edits() bool { return operationTraits[o].edits }

// OutdatesPlans reports whether the operation changes the state at a person's request, so that a stored plan could not be applied.
func (o Operation) OutdatesPlans() bool {
	return operationTraits[o].edits || operationTraits[o].restores
}

// Exclusive reports whether a run of this operation needs its workspace to itself.
func (o Operation) Exclusive() bool { return !operationTraits[o].concurrent }

// ReadOnly reports whether the operation only reads, and so takes no lock.
func (o Operation) ReadOnly() bool { return operationTraits[o].readOnly }

// Pinned reports whether the operation uses the providers and modules of the last apply.
func (o Operation) Pinned() bool { return operationTraits[o].pinned }

// Converges reports whether the operation brings the infrastructure in line with the inputs.
func (o Operation) Converges() bool { return operationTraits[o].converges }

// Maintains reports whether the operation looks after the state, and takes no plan to the gate.
func (o Operation) Maintains() bool { return !operationTraits[o].plans }

// NeedsApprover reports whether a person needs the verb approve on the environment to create a run of this operation.
func (o Operation) NeedsApprover() bool { return operationTraits[o].needsApprover }
