// Package runjob names what a run's Job is told: its task, and the gate's verdict on its plan.
// A run's status and the gateway's protocol both carry these values. The package imports nothing, so the runner links no Kubernetes code.
package runjob

// Task is what a Job is started for.
type Task string

// The tasks of a run that plans, and those that keep the state usable.
const (
	// TaskPlan plans, reports the plan and follows the verdict.
	TaskPlan Task = "Plan"
	// TaskApply applies a stored plan. It never plans.
	TaskApply Task = "Apply"
	// TaskUnlock frees a lock.
	TaskUnlock Task = "Unlock"
	// TaskPull stores a copy of the state. It fails when there is none.
	TaskPull Task = "Pull"
	// TaskPush writes that copy to the backend, under the lock, if that loses nothing. It succeeds when that is already done.
	TaskPush Task = "Push"
)

// The tasks that a person asks of the state. Each has the name of its run's operation.
const (
	// TaskListResources answers with the state's addresses, one a line.
	TaskListResources Task = "ListResources"
	// TaskPullState answers with the state, or with the one before a person's last change.
	TaskPullState Task = "PullState"
	// TaskImport plans an import, and answers with the configuration that the engine generates.
	TaskImport Task = "Import"
	// TaskRemoveFromState forgets the addresses.
	TaskRemoveFromState Task = "RemoveFromState"
	// TaskMoveInState gives what is at the first address the second.
	TaskMoveInState Task = "MoveInState"
	// TaskPushState writes an uploaded state.
	TaskPushState Task = "PushState"
)

// Verdict is the gate's answer to the Job that planned.
type Verdict string

// The verdicts.
const (
	// VerdictApply means apply now, with fresh credentials. The plan's text is stored meanwhile.
	VerdictApply Verdict = "Apply"
	// VerdictStore means store the plan's text and file for a later Job, and end.
	VerdictStore Verdict = "Hold"
	// VerdictFinish means store the plan's text if there are changes, and end.
	VerdictFinish Verdict = "Finish"
)

// FastPath says how a Job's engine got its providers' schemas.
type FastPath string

// The paths.
const (
	// FastPathTrimmed means that it got only the types in use.
	FastPathTrimmed FastPath = "TrimmedSchemas"
	// FastPathWhole means that it got every type, from a copy.
	FastPathWhole FastPath = "WholeSchemas"
	// FastPathOff means that it ran at least one provider itself.
	FastPathOff FastPath = "Off"
)

// Known reports whether the path is one of those above.
func (p FastPath) Known() bool { return p == FastPathTrimmed || p == FastPathWhole || p == FastPathOff }
