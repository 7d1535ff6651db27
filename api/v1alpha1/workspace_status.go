package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// WorkspaceStatus is what Loam has seen and done.
type WorkspaceStatus struct {
	// The generation that this status describes; -1 until Loam has seen the workspace.
	// +kubebuilder:default=-1
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Ready, Reconciling, Retrying, Stalled, SourceReady, Drifted, ChecksFailed and Held.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// The value of the `loam.dev/reconcile` annotation that was last acted on.
	// +optional
	LastHandledReconcile string `json:"lastHandledReconcile,omitempty"`

	// The fingerprint of the current inputs. Absent while they are invalid. A plan of other inputs is never applied.
	// +optional
	Fingerprint string `json:"fingerprint,omitempty"`

	// The release or promotion that the source follows.
	// +optional
	Source SourceStatus `json:"source,omitzero"`

	// Answers to the `wait.loam.dev/` annotations, with which `loam wait` asks about a commit.
	// +optional
	Commits []CommitAnswer `json:"commits,omitempty"`

	// The pull request that has the workspace, from its `loam apply` until it is merged, closed or unlocked.
	// +optional
	Hold *Hold `json:"hold,omitempty"`

	// The run that has the workspace to itself. Others wait for it.
	// +optional
	ActiveRun *RunReference `json:"activeRun,omitempty"`

	// The number in the name of the last run that Loam made.
	// +optional
	RunNumber int64 `json:"runNumber,omitempty"`

	// The last run that applied the whole of its inputs, or found nothing to change in the workspace's own.
	// +optional
	LastApplied *AppliedRun `json:"lastApplied,omitempty"`

	// The last run that started an apply or found nothing to change, whatever came of it.
	// +optional
	LastAttempted *RunReference `json:"lastAttempted,omitempty"`

	// The last failure, until a run succeeds.
	// +optional
	LastFailure *FailedRun `json:"lastFailure,omitempty"`

	// The last apply that stopped partway, until an apply succeeds. Ready's message repeats it meanwhile.
	// +optional
	FailedApply *FailedApply `json:"failedApply,omitempty"`

	// What an interrupted apply may have created, and the state is not known to hold. Plans wait for approval until it is imported.
	// +optional
	Unaccounted *Unaccounted `json:"unaccounted,omitempty"`

	// The actions that did not succeed. The workspace is not Ready until they have, or are dismissed.
	// +optional
	FailedActions *FailedActions `json:"failedActions,omitempty"`

	// The plan that waits.
	// +optional
	PendingPlan *PendingPlan `json:"pendingPlan,omitempty"`

	// The approval of a plan that grew too old before it could be applied. It holds for a new plan with the same id.
	// +optional
	StandingApproval *Approval `json:"standingApproval,omitempty"`

	// What the drift checks found.
	// +optional
	Drift DriftStatus `json:"drift,omitzero"`

	// The module's checks that failed at the last apply or drift check.
	// +optional
	FailedChecks *FailedChecks `json:"failedChecks,omitempty"`

	// The state, as the last run left it.
	// +optional
	State StateStatus `json:"state,omitzero"`

	// Set while a deleted workspace is to be destroyed.
	// +optional
	Destroy *DestroyStatus `json:"destroy,omitempty"`

	// The outputs that are not sensitive, with their types.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Outputs Values `json:"outputs,omitempty"`

	// Where the outputs were published.
	// +optional
	Published *PublishedOutputs `json:"published,omitempty"`
}

// RunReference identifies a run, which may since have been deleted.
type RunReference struct {
	// The run's name.
	Run string `json:"run"`
	// The run's namespace, where that is not the workspace's.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// The run's UID.
	UID types.UID `json:"uid"`
}

// AppliedRun is a run whose inputs were applied.
type AppliedRun struct {
	RunReference `json:",inline"`

	// The commit. A later commit that changes none of the inputs does not move it.
	Commit string `json:"commit"`
	// Whether the commit is a pull request's, which the workspace's branch does not have.
	// +optional
	Unmerged bool `json:"unmerged,omitempty"`
	// Whether the commit is that of a one-off run's `ref`, in place of the workspace's own.
	// +optional
	OtherRef bool `json:"otherRef,omitempty"`
	// The fingerprint of the inputs.
	Fingerprint string `json:"fingerprint"`
	// When the run ended.
	Time metav1.Time `json:"time"`
	// The engine and its version.
	// +optional
	Engine string `json:"engine,omitempty"`
}

// FailedRun is a run that failed.
type FailedRun struct {
	Failure `json:",inline"`

	// The run's name.
	Run string `json:"run"`
	// What the run was for.
	Operation Operation `json:"operation"`
	// The fingerprint of the inputs that failed. Other inputs run at once.
	// +optional
	Fingerprint string `json:"fingerprint,omitempty"`
	// A digest of the specs that the run saw. An edit of the workspace or its environment runs at once.
	// +optional
	Settings string `json:"settings,omitempty"`
	// How many runs in a row failed with these inputs.
	Attempts int32 `json:"attempts"`
	// When the same inputs are tried again. Absent when they are not.
	// +optional
	RetryAt *metav1.Time `json:"retryAt,omitempty"`
}

// PendingPlan is a plan that waits at the gate.
type PendingPlan struct {
	// The plan's id.
	ID string `json:"id"`
	// The run that holds the plan.
	Run string `json:"run"`
	// Whether the plan's ConfigMap lacks its middle. The run's `status.planCut` has more.
	// +optional
	Cut bool `json:"cut,omitempty"`

	ChangeCounts `json:",inline"`
}

// DestroyStatus is a deletion's destroy.
type DestroyStatus struct {
	// Whether the current inputs are used in place of the last applied ones, because they changed after a destroy had failed.
	// +optional
	Mended bool `json:"mended,omitempty"`
	// Whether everything is destroyed.
	// +optional
	Done bool `json:"done,omitempty"`
}

// PublishedOutputs says where outputs went.
type PublishedOutputs struct {
	// The outputs Secret.
	SecretName string `json:"secretName"`
	// The Secret's resourceVersion as Loam wrote it.
	SecretVersion string `json:"secretVersion"`
	// A digest of the run and the settings that the outputs were published from.
	From string `json:"from"`
	// The first outputs that the Secret cannot hold, because of their size.
	// +optional
	TooLarge []string `json:"tooLarge,omitempty"`
	// The first outputs that the Secret cannot hold, because its keys have at most 253 characters of `A-Za-z0-9_-`. Status and `workspaceOutput` take any name.
	// +optional
	InvalidKeys []string `json:"invalidKeys,omitempty"`
	// The first outputs that are in the Secret only, because status cannot hold their size or their digits.
	// +optional
	SecretOnly []string `json:"secretOnly,omitempty"`
}
