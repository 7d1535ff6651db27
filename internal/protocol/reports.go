package protocol

import (
	"encoding/json"
	"time"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
)

// Progress says what the engine is doing. All text in reports is redacted.
type Progress struct {
	// Message is one line, such as "apply: 2 of 5 done; creating aws_s3_bucket.main".
	Message string `json:"message"`
	// Log is this Job's whole log so far, or empty when it has not grown.
	Log string `json:"log,omitempty"`
}

// ProgressReply can ask the runner to interrupt the engine.
type ProgressReply struct {
	Cancel bool `json:"cancel,omitempty"`
}

// State identifies a version of the state. It is zero when there is no state.
type State struct {
	Lineage string `json:"lineage,omitempty"`
	Serial  int64  `json:"serial,omitempty"`
	// Resources counts managed resource instances.
	Resources int32 `json:"resources,omitempty"`
}

// Lock is a state lock, as the engine describes it.
type Lock struct {
	ID string `json:"id"`
	// Who is USER@HOST.
	Who string `json:"who"`
}

// LockReply says whether the runner may free the lock, and try again.
type LockReply struct {
	// Dead is set for a lock of one of Loam's own pods that is proven dead.
	Dead bool `json:"dead,omitempty"`
}

// Output is one of the module's outputs.
type Output struct {
	Name string `json:"name"`
	// Value is exactly the engine's JSON, compacted, and absent when the output is too large.
	Value json.RawMessage `json:"value,omitempty"`
	// Sensitive is set by the module, or because the value holds a secret.
	Sensitive bool `json:"sensitive,omitempty"`
	TooLarge  bool `json:"tooLarge,omitempty"`
}

// Step is one timed step of a Job.
type Step struct {
	Name     string        `json:"name"`
	Duration time.Duration `json:"duration"`
}

// Result is how a Job ended.
type Result struct {
	// Problem is absent on success.
	Problem *problem.Problem `json:"problem,omitempty"`
	// State is the state at the end, after a failed apply too, if it could be read.
	State *State `json:"state,omitempty"`
	// FailedChecks are those of the apply, or else of the plan.
	FailedChecks []FailedCheck `json:"failedChecks,omitempty"`
	// Creates, if set, takes the place of the record of creates.
	Creates *Creates `json:"creates,omitempty"`
	// Actions are set after an apply, however it ended.
	Actions Actions `json:"actions,omitzero"`
	// FastPath is set by the tasks that plan or apply.
	FastPath runjob.FastPath `json:"fastPath,omitempty"`
	// Outputs are set after a successful apply, and after a plan without changes.
	Outputs       []Output `json:"outputs,omitempty"`
	EngineVersion string   `json:"engineVersion,omitempty"`
	Steps         []Step   `json:"steps,omitempty"`
	Log           string   `json:"log,omitempty"`
}

// MaxReportedActions bounds each list of Actions.
const MaxReportedActions = 50

// Actions is what became of an apply's action blocks, by address.
type Actions struct {
	Succeeded []string `json:"succeeded,omitempty"`
	// Unfinished actions failed, were interrupted, or were left out after their resource had changed.
	Unfinished []string `json:"unfinished,omitempty"`
}
