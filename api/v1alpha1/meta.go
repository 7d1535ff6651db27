package v1alpha1

// RunsNamespace holds all Jobs, and the runs of workspaces whose own namespace is being deleted.
const RunsNamespace = "loam-runs"

// Labels, annotations and finalizers.
const (
	// WorkspaceLabel names the workspace on its runs and on what they make.
	WorkspaceLabel = "loam.dev/workspace"
	// NamespaceLabel names the run's namespace on its Jobs and pods.
	NamespaceLabel = "loam.dev/namespace"
	// RunLabel names the run on its Jobs, pods and ConfigMaps. Its value is shortened to fit a label.
	RunLabel = "loam.dev/run"
	// ShardLabel gives a workspace to the managers that were started with that --shard.
	ShardLabel = "loam.dev/shard"
	// StateLabel marks the pods that work on one state. Their host names, which locks record, start with its value.
	StateLabel = "loam.dev/state"
	// WritesLabel marks the pods that may write state, which a disruption budget protects.
	WritesLabel = "loam.dev/writes"
	// WorkspaceUIDAnnotation takes the place of an owner on a run that is not in its workspace's namespace.
	WorkspaceUIDAnnotation = "loam.dev/workspace-uid"
	// RunAnnotation holds the run's whole NAMESPACE/NAME on its Jobs and pods.
	RunAnnotation = "loam.dev/run"
	// ReconcileAnnotation asks for one fetch and one run whenever its value changes.
	ReconcileAnnotation = "loam.dev/reconcile"
	// CauseAnnotation holds the Trigger of a run that Loam made.
	CauseAnnotation = "loam.dev/cause"
	// Finalizer holds a live run, a workspace with work left to do, an environment in use, and a pod until its end has been seen.
	Finalizer = "loam.dev/finalizer"
)

// Condition types. Ready, Reconciling and Stalled follow kstatus.
const (
	// ConditionReady is true when the current inputs are applied and the outputs published.
	ConditionReady = "Ready"
	// ConditionReconciling is true while Loam works, or will try again by itself.
	ConditionReconciling = "Reconciling"
	// ConditionRetrying is true, beside Reconciling, between a failure and Loam's next attempt.
	ConditionRetrying = "Retrying"
	// ConditionStalled is true when nothing will change until a person acts.
	ConditionStalled = "Stalled"
	// ConditionSourceReady is false while git cannot be read. An applied workspace stays Ready meanwhile.
	ConditionSourceReady = "SourceReady"
	// ConditionDrifted is true when the last drift check found resources that differ from the code.
	ConditionDrifted = "Drifted"
	// ConditionChecksFailed is true when the last apply or drift check found a check block that does not hold.
	ConditionChecksFailed = "ChecksFailed"
	// ConditionHeld is true while a pull request has the workspace.
	ConditionHeld = "Held"
	// ConditionForgeReady is false on an environment while one of its forges cannot be read.
	ConditionForgeReady = "ForgeReady"
	// ConditionInUse is true on a deleted environment that workspaces still use.
	ConditionInUse = "InUse"
)

// Reasons of conditions that report no fault.
const (
	ReasonApplied            = "Applied"
	ReasonNoChanges          = "NoChanges"
	ReasonPlanned            = "Planned"
	ReasonQueued             = "Queued"
	ReasonPlanning           = "Planning"
	ReasonAwaitingApproval   = "AwaitingApproval"
	ReasonApplying           = "Applying"
	ReasonSuperseded         = "Superseded"
	ReasonFetched            = "Fetched"
	ReasonFilesReplaced      = "FilesReplaced"
	ReasonDeleting           = "Deleting"
	ReasonSuspended          = "Suspended"
	ReasonOutsideApplyWindow = "OutsideApplyWindow"
	ReasonDriftDetected      = "DriftDetected"
	ReasonNeverSettles       = "NeverSettles"
	ReasonNoDrift            = "NoDrift"
	ReasonCheckFailed        = "CheckFailed"
	ReasonChecksPassed       = "ChecksPassed"
	ReasonMaintaining        = "Maintaining"
	ReasonMaintained         = "Maintained"
	ReasonHeld               = "HeldByPullRequest"
	ReasonAvailable          = "Available"
)
