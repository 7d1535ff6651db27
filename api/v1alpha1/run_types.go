package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/runjob"
)

// TerraformRun is one plan of a workspace, and its apply. Loam makes one for each change; a user can make one for a one-off.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=tfrun,categories=loam
// +kubebuilder:selectablefield:JSONPath=`.spec.workspace`
// +kubebuilder:printcolumn:name="Workspace",type=string,JSONPath=`.spec.workspace`
// +kubebuilder:printcolumn:name="Operation",type=string,JSONPath=`.spec.operation`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Plan",type=string,JSONPath=`.status.plan.id`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Commit",type=string,priority=1,JSONPath=`.status.inputs.commit`
// +kubebuilder:printcolumn:name="Pod",type=string,priority=1,JSONPath=`.status.job.pod`
type TerraformRun struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The request.
	Spec RunSpec `json:"spec"`
	// The record. Only Loam writes it.
	// +kubebuilder:default={}
	// +optional
	Status RunStatus `json:"status,omitzero"`
}

// TerraformRunList is a list of runs.
// +kubebuilder:object:root=true
type TerraformRunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []TerraformRun `json:"items"`
}

// RunSpec is a request for a run.
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.cancel) || !oldSelf.cancel || has(self.cancel) && self.cancel",message="a cancelled run cannot go on; create another run"
// +kubebuilder:validation:XValidation:rule="has(self.lockID) == (self.operation == 'Unlock')",message="Unlock needs a lockID, and no other operation takes one"
// +kubebuilder:validation:XValidation:rule="has(self.stateVersion) == (self.operation == 'RestoreState')",message="RestoreState needs a stateVersion, and no other operation takes one"
// +kubebuilder:validation:XValidation:rule="has(self.environment) || !self.operation.endsWith('State')",message="this operation reveals or changes state without a plan, so name the workspace's environment in spec.environment; you need the verb approve on it"
// +kubebuilder:validation:XValidation:rule="(has(self.environment) ? has(oldSelf.environment) && self.environment == oldSelf.environment : !has(oldSelf.environment)) && (has(self.workspaceNamespace) ? has(oldSelf.workspaceNamespace) && self.workspaceNamespace == oldSelf.workspaceNamespace : !has(oldSelf.workspaceNamespace)) && (has(self.lockID) ? has(oldSelf.lockID) && self.lockID == oldSelf.lockID : !has(oldSelf.lockID)) && (has(self.stateVersion) ? has(oldSelf.stateVersion) && self.stateVersion == oldSelf.stateVersion : !has(oldSelf.stateVersion))",message="only a run's approval and cancel can be changed; create another run"
// +kubebuilder:validation:XValidation:rule="self.operation in ['Plan', 'Apply', 'Destroy'] || !(has(self.targets) || has(self.replace) || has(self.ref) || has(self.refreshOnly) && self.refreshOnly)",message="only Plan, Apply and Destroy take targets, replace, refreshOnly or ref"
// +kubebuilder:validation:XValidation:rule="[self.operation == 'Destroy', has(self.replace), has(self.refreshOnly) && self.refreshOnly].filter(x, x).size() <= 1",message="Destroy, replace and refreshOnly exclude each other"
// +kubebuilder:validation:XValidation:rule="(has(self.targets) ? has(oldSelf.targets) && self.targets == oldSelf.targets : !has(oldSelf.targets)) && (has(self.replace) ? has(oldSelf.replace) && self.replace == oldSelf.replace : !has(oldSelf.replace)) && (has(self.ref) ? has(oldSelf.ref) && self.ref == oldSelf.ref : !has(oldSelf.ref)) && (has(self.refreshOnly) && self.refreshOnly) == (has(oldSelf.refreshOnly) && oldSelf.refreshOnly)",message="a run's targets, replace, refreshOnly and ref cannot be changed; create another run"
// +kubebuilder:validation:XValidation:rule="has(self.state) == (self.operation in ['ListResources', 'PullState', 'Import', 'RemoveFromState', 'MoveInState', 'PushState'])",message="ListResources, PullState, Import, RemoveFromState, MoveInState and PushState need spec.state, and no other operation takes it"
// +kubebuilder:validation:XValidation:rule="!has(self.state) || has(self.state.publicKey) == (self.operation in ['ListResources', 'PullState', 'Import']) && has(self.state.importID) == (self.operation == 'Import') && has(self.state.upload) == (self.operation == 'PushState') && (!has(self.state.before) || self.operation == 'PullState')",message="in spec.state, ListResources, PullState and Import need publicKey, Import needs importID, PushState needs upload, PullState may have before, and no other operation takes them"
// +kubebuilder:validation:XValidation:rule="!has(self.state) || has(self.state.addresses) == (self.operation in ['Import', 'RemoveFromState', 'MoveInState']) && (!has(self.state.addresses) || self.operation == 'RemoveFromState' || size(self.state.addresses) == (self.operation == 'Import' ? 1 : 2))",message="spec.state.addresses has one address for Import, two for MoveInState, one or more for RemoveFromState, and none for any other operation"
// +kubebuilder:validation:XValidation:rule="has(self.pullRequest) == has(oldSelf.pullRequest)",message="a run's pullRequest cannot be changed"
// +kubebuilder:validation:XValidation:rule="!has(self.pullRequest) || self.operation == 'Plan' && !has(self.ref)",message="only a Plan without a ref takes a pullRequest"
type RunSpec struct {
	// The workspace, in the same namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a run's workspace cannot be changed; create another run"
	Workspace string `json:"workspace"`

	// `Apply` plans, and applies what the gate lets through. `Plan` only plans.
	// `DriftCheck` and `Correct` do the same with the providers and modules of the last apply. `Destroy` is an `Apply` that deletes everything.
	// `Unlock`, `MoveState`, `RestoreState`, `RecoverState` and `DiscardUnsavedState` look after the state.
	// `ListResources`, `PullState`, `Import`, `RemoveFromState`, `MoveInState` and `PushState` are those of `loam state` and `loam import`.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a run's operation cannot be changed; create another run"
	Operation Operation `json:"operation"`

	// Limits the plan to these addresses and what they depend on, as `-target` does.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z_][^[:cntrl:]]*$`
	// +optional
	Targets []string `json:"targets,omitempty"`

	// Replaces the resources at these addresses, as `-replace` does.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=1024
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z_][^[:cntrl:]]*$`
	// +optional
	Replace []string `json:"replace,omitempty"`

	// Only brings the state in line with the infrastructure, as `-refresh-only` does.
	// +optional
	RefreshOnly bool `json:"refreshOnly,omitempty"`

	// Takes the code from here, not from the workspace's ref. The environment's `allow.refs` must admit it, and each of its AWS roles needs a `planRoleARN`.
	// +optional
	Ref *RunRef `json:"ref,omitempty"`

	// Takes the code from a pull request. Only Loam makes such runs.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a run's pullRequest cannot be changed"
	// +optional
	PullRequest *RunPullRequest `json:"pullRequest,omitempty"`

	// The workspace's environment. The operations that change state without a plan need it, and the verb `approve` on it.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Environment string `json:"environment,omitempty"`

	// The workspace's namespace, for a run in `loam-runs`. That is where runs go once their own namespace is being deleted.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	WorkspaceNamespace string `json:"workspaceNamespace,omitempty"`

	// The lock that `Unlock` frees, from the workspace's `status.state.lock.id`.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._:/-]*$`
	// +optional
	LockID string `json:"lockID,omitempty"`

	// The version that `RestoreState` brings back, from the workspace's `status.state.versions`.
	// +kubebuilder:validation:Minimum=1
	// +optional
	StateVersion int64 `json:"stateVersion,omitempty"`

	// What to read from the state, or to change in it.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a run's spec.state cannot be changed; create another run"
	// +optional
	State *StateRequest `json:"state,omitempty"`

	// Approves the plan that waits. It needs the RBAC verb `approve` on the run's TerraformEnvironment, in the run's namespace.
	// +optional
	Approval *Approval `json:"approval,omitempty"`

	// Stops the run. An engine at work is interrupted, and saves its state. It cannot be taken back.
	// +optional
	Cancel bool `json:"cancel,omitempty"`
}

// RunPhase is how far a run has come.
type RunPhase string

// The phases.
const (
	PhaseQueued           RunPhase = "Queued"
	PhasePlanning         RunPhase = "Planning"
	PhaseAwaitingApproval RunPhase = "AwaitingApproval"
	PhaseApplying         RunPhase = "Applying"
	PhaseMaintaining      RunPhase = "Maintaining"
	PhaseSucceeded        RunPhase = "Succeeded"
	PhaseFailed           RunPhase = "Failed"
	PhaseCancelled        RunPhase = "Cancelled"
	PhaseSuperseded       RunPhase = "Superseded"
)

// RunStatus is the record of a run.
type RunStatus struct {
	// The generation that this status describes; -1 until Loam has seen the run.
	// +kubebuilder:default=-1
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// `Queued`, `Planning`, `AwaitingApproval`, `Applying`, `Maintaining` (the state), `Succeeded`, `Failed`, `Cancelled` or `Superseded`.
	// +optional
	Phase RunPhase `json:"phase,omitempty"`

	// What the run works from, fixed when it leaves the queue.
	// +optional
	Inputs *RunInputs `json:"inputs,omitempty"`

	// The run's current or last Job.
	// +optional
	Job *RunJob `json:"job,omitempty"`

	// What the engine is doing now.
	// +optional
	Progress string `json:"progress,omitempty"`

	// The plan.
	// +optional
	Plan *Plan `json:"plan,omitempty"`

	// The approval that the gate accepted. One through git has `spec.approvedPlan` as its approver.
	// +optional
	Approval *Approval `json:"approval,omitempty"`

	// Why the run failed, or why its Job is being stopped.
	// +optional
	Failure *Failure `json:"failure,omitempty"`

	// The lock that stopped the run.
	// +optional
	Lock *StateLock `json:"lock,omitempty"`

	// The ConfigMap that holds the redacted log, under the key `log`.
	// +optional
	LogConfigMap string `json:"logConfigMap,omitempty"`

	// The ConfigMap that holds the redacted plan, under the key `plan`.
	// +optional
	PlanConfigMap string `json:"planConfigMap,omitempty"`

	// Set if that ConfigMap lacks the middle of the plan, which is over 768 KiB.
	// +optional
	PlanCut *PlanCut `json:"planCut,omitempty"`

	// The ConfigMaps that hold the answer, sealed to `spec.state.publicKey`.
	// +optional
	Answer *ChunkedData `json:"answer,omitempty"`

	// When the run left the queue.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`

	// When the gate opened.
	// +optional
	ApplyStartedAt *metav1.Time `json:"applyStartedAt,omitempty"`

	// When the run ended.
	// +optional
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
}

// RunInputs is what a run works from.
type RunInputs struct {
	// The UID of the workspace.
	WorkspaceUID types.UID `json:"workspaceUID"`
	// The environment.
	Environment string `json:"environment"`
	// The commit.
	Commit string `json:"commit"`
	// The pull request that held the workspace, if the commit is its own.
	// +optional
	HeldBy *RunPullRequest `json:"heldBy,omitempty"`
	// The `loam apply` comment that the run carries out.
	// +optional
	Order *ApplyOrder `json:"order,omitempty"`
	// A keyed digest of the files, values, engine and target.
	Fingerprint string `json:"fingerprint"`
	// The first 20 inputs that differ from those last applied: files, variables and settings, by name.
	// +optional
	Changed []string `json:"changed,omitempty"`
	// A digest of the workspace's and the environment's specs.
	Settings string `json:"settings"`
	// The engine.
	Engine Engine `json:"engine"`
	// The state as the workspace had recorded it.
	State StateStatus `json:"state"`
	// Where `MoveState` takes the state.
	// +optional
	MoveTo string `json:"moveTo,omitempty"`
	// The run whose provider and module versions are used.
	// +optional
	PinnedTo *RunReference `json:"pinnedTo,omitempty"`
}

// RunJob is a Job of a run, in `loam-runs`.
type RunJob struct {
	// The Job's name.
	Name string `json:"name"`
	// `Plan` plans, and applies if the gate opens. `Apply` applies a stored plan. `Unlock`, `Pull` and `Push` work on the state, as does a task named after its operation.
	Task runjob.Task `json:"task"`
	// When Loam decided to start the Job.
	RequestedAt metav1.Time `json:"requestedAt"`
	// When the engine is interrupted.
	Deadline metav1.Time `json:"deadline"`
	// The first pod that called the gateway. No other pod is served.
	// +optional
	Pod string `json:"pod,omitempty"`
	// That pod's UID.
	// +optional
	PodUID types.UID `json:"podUID,omitempty"`
	// What the pod reported at its end.
	// +optional
	Report *JobReport `json:"report,omitempty"`
}

// JobReport is what a pod reported at its end.
type JobReport struct {
	// Why it failed. Absent on success.
	// +optional
	Failure *Failure `json:"failure,omitempty"`
	// The state as the pod left it, if it could be read.
	// +optional
	State *StateVersion `json:"state,omitempty"`
	// The module's checks that failed.
	// +optional
	FailedChecks *FailedChecks `json:"failedChecks,omitempty"`
	// What became of the apply's `action` blocks.
	// +optional
	Actions ActionReport `json:"actions,omitzero"`
	// The version of the engine that ran.
	// +optional
	EngineVersion string `json:"engineVersion,omitempty"`
	// How the engine got its providers' schemas: `TrimmedSchemas`, `WholeSchemas`, or `Off` if it ran a provider itself.
	// +optional
	FastPath runjob.FastPath `json:"fastPath,omitempty"`
	// How long each step took.
	// +optional
	Steps []Step `json:"steps,omitempty"`
}

// Step is one timed step of a Job.
type Step struct {
	// The step, such as `init`.
	Name string `json:"name"`
	// How long it took.
	Duration metav1.Duration `json:"duration"`
}
