package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/runjob"
)

// Plan summarises a plan.
type Plan struct {
	// The plan's id. It covers the inputs, the changes and the state's version, and is spent once an apply starts.
	ID string `json:"id"`
	// A digest of the inputs and the changes alone. It is the same whenever the same plan is made again.
	// +optional
	Content string `json:"content,omitempty"`

	ChangeCounts `json:",inline"`

	// Whether applying would do anything. Outputs count too, and reads do not.
	HasChanges bool `json:"hasChanges"`
	// The first 20 changes, those that need approval first.
	// +optional
	Changes []ResourceChange `json:"changes,omitempty"`
	// How many changes that list leaves out.
	// +optional
	Unlisted int32 `json:"unlisted,omitempty"`
	// How many changes are to addresses that drift handling leaves alone. A drift check counts them nowhere else.
	// +optional
	Ignored int32 `json:"ignored,omitempty"`
	// What an interrupted apply may have created, and this plan neither finds nor imports. The plan then needs approval.
	// +optional
	Unaccounted *Unaccounted `json:"unaccounted,omitempty"`
	// The policies that matched, or could not judge.
	// +optional
	Policies []PolicyVerdict `json:"policies,omitempty"`
	// The state that was planned against.
	// +optional
	State StateVersion `json:"state,omitzero"`
	// The format version of the engine's JSON plan, which the gate judges.
	// +optional
	Format string `json:"format,omitempty"`
	// The gate's answer to the Job: `Apply`, `Hold` (store the plan) or `Finish`.
	// +optional
	Verdict runjob.Verdict `json:"verdict,omitempty"`
	// When the plan was made.
	Time metav1.Time `json:"time"`
}

// ResourceChange is one thing that a plan does. A resource that is moved and updated has two.
type ResourceChange struct {
	// The address of the resource or the action.
	Address string `json:"address"`
	// `create`, `update`, `replace`, `delete`, `forget`, `import`, `move`, `invoke` or `unknown`.
	Action string `json:"action"`
	// The attributes that force a replacement, or that an update changes.
	// +optional
	Attributes []string `json:"attributes,omitempty"`
	// The address before a move.
	// +optional
	From string `json:"from,omitempty"`
	// The resource whose change invokes the action.
	// +optional
	Trigger string `json:"trigger,omitempty"`
}

// FailedCheck is a `check` block, or another condition of the module, that does not hold.
type FailedCheck struct {
	// The check's address.
	Address string `json:"address"`
	// Its error messages.
	// +optional
	Message string `json:"message,omitempty"`
}

// FailedChecks are the checks that did not hold in a plan, or at the end of an apply.
type FailedChecks struct {
	// The first 10.
	Checks []FailedCheck `json:"checks"`
	// How many more failed.
	// +optional
	More int32 `json:"more,omitempty"`
}
