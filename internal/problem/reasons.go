package problem

// Reason is a condition's reason. docs/troubleshooting.md explains each.
type Reason string

// Environments and what they allow.
const (
	EnvironmentNotFound Reason = "EnvironmentNotFound"
	EnvironmentInvalid  Reason = "EnvironmentInvalid"
	EnvironmentInUse    Reason = "EnvironmentInUse"
	NotAllowed          Reason = "NotAllowed"
	NotificationFailed  Reason = "NotificationFailed"
	AssumeRoleFailed    Reason = "AssumeRoleFailed"
	WorkspaceNotFound   Reason = "WorkspaceNotFound"
)

// Git.
const (
	InvalidSource      Reason = "InvalidSource"
	InvalidCredential  Reason = "InvalidCredential"
	GitAuthFailed      Reason = "GitAuthFailed"
	HostKeyRejected    Reason = "HostKeyRejected"
	RepositoryNotFound Reason = "RepositoryNotFound"
	RefNotFound        Reason = "RefNotFound"
	GitUnavailable     Reason = "GitUnavailable"
)

// Rendering and values.
const (
	InvalidPath          Reason = "InvalidPath"
	NoConfiguration      Reason = "NoConfiguration"
	UnsetPlaceholder     Reason = "UnsetPlaceholder"
	InvalidConfiguration Reason = "InvalidConfiguration"
	InvalidVariable      Reason = "InvalidVariable"
	InvalidBackend       Reason = "InvalidBackend"
	ValueNotFound        Reason = "ValueNotFound"
	InvalidEnvVar        Reason = "InvalidEnvVar"
	TooLarge             Reason = "TooLarge"
)

// Other workspaces.
const (
	DependencyNotReady Reason = "DependencyNotReady"
	DependencyCycle    Reason = "DependencyCycle"
	AwaitingPromotion  Reason = "AwaitingPromotion"
)

// Runs.
const (
	PodNotStarted     Reason = "PodNotStarted"
	EngineUnavailable Reason = "EngineUnavailable"
	ChecksumMismatch  Reason = "ChecksumMismatch"
	InitFailed        Reason = "InitFailed"
	PlanFailed        Reason = "PlanFailed"
	ApplyFailed       Reason = "ApplyFailed"
	PlanStale         Reason = "PlanStale"
	Interrupted       Reason = "Interrupted"
	TimedOut          Reason = "TimedOut"
	Cancelled         Reason = "Cancelled"
	PolicyDenied      Reason = "PolicyDenied"
	PolicyError       Reason = "PolicyError"
	OutputsConflict   Reason = "OutputsConflict"
	InternalError     Reason = "InternalError"
)

// Forges and pull requests.
const (
	ForgeAuthFailed  Reason = "ForgeAuthFailed"
	ForgeRateLimited Reason = "ForgeRateLimited"
	ForgeRefused     Reason = "ForgeRefused"
	ForgeUnavailable Reason = "ForgeUnavailable"
	MergeConflict    Reason = "MergeConflict"
	PlanChanged      Reason = "PlanChanged"
)

// State and the store.
const (
	StateClaimed Reason = "StateClaimed"
	StateMoved   Reason = "StateMoved"
	StateMissing Reason = "StateMissing"
	StateChanged Reason = "StateChanged"
	StateLocked  Reason = "StateLocked"
	StateUnsaved Reason = "StateUnsaved"
	StoreFull    Reason = "StoreFull"
	StoreCorrupt Reason = "StoreCorrupt"

	InvalidRequest Reason = "InvalidRequest"
)

// FromGit reports whether the reason is that a repository could not be read.
func (r Reason) FromGit() bool {
	return r == GitAuthFailed || r == HostKeyRejected || r == RepositoryNotFound || r == RefNotFound || r == GitUnavailable
}

// Awaited reports whether the reason is no fault, only another workspace that has yet to do its part.
func (r Reason) Awaited() bool { return r == DependencyNotReady || r == AwaitingPromotion }
