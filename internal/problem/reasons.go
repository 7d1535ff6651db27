package problem

import "slices"

// Reason is a condition's reason. docs/troubleshooting.md explains each.
type Reason string

var defined = map[Reason]bool{}

func define(reason Reason) Reason {
	defined[reason] = true
	return reason
}

// Known reports whether the reason is one of those below. One that a pod reports may be any text.
func (r Reason) Known() bool { return defined[r] }

// Environments and what they allow.
var (
	EnvironmentNotFound = define("EnvironmentNotFound")
	EnvironmentInvalid  = define("EnvironmentInvalid")
	EnvironmentInUse    = define("EnvironmentInUse")
	NotAllowed          = define("NotAllowed")
	NotificationFailed  = define("NotificationFailed")
	AssumeRoleFailed    = define("AssumeRoleFailed")
	WorkspaceNotFound   = define("WorkspaceNotFound")
)

// Git.
var (
	InvalidSource      = define("InvalidSource")
	InvalidCredential  = define("InvalidCredential")
	GitAuthFailed      = define("GitAuthFailed")
	HostKeyRejected    = define("HostKeyRejected")
	RepositoryNotFound = define("RepositoryNotFound")
	RefNotFound        = define("RefNotFound")
	GitUnavailable     = define("GitUnavailable")
)

// Rendering and values.
var (
	InvalidPath          = define("InvalidPath")
	NoConfiguration      = define("NoConfiguration")
	UnsetPlaceholder     = define("UnsetPlaceholder")
	InvalidConfiguration = define("InvalidConfiguration")
	InvalidVariable      = define("InvalidVariable")
	InvalidBackend       = define("InvalidBackend")
	ValueNotFound        = define("ValueNotFound")
	InvalidEnvVar        = define("InvalidEnvVar")
	TooLarge             = define("TooLarge")
)

// Other workspaces.
var (
	DependencyNotReady  = define("DependencyNotReady")
	DependencyCycle     = define("DependencyCycle")
	AwaitingPromotion   = define("AwaitingPromotion")
	PromotionSourceGone = define("PromotionSourceGone")
)

// Runs.
var (
	PodNotStarted     = define("PodNotStarted")
	EngineUnavailable = define("EngineUnavailable")
	ChecksumMismatch  = define("ChecksumMismatch")
	InitFailed        = define("InitFailed")
	PlanFailed        = define("PlanFailed")
	ApplyFailed       = define("ApplyFailed")
	ActionFailed      = define("ActionFailed")
	PlanStale         = define("PlanStale")
	Interrupted       = define("Interrupted")
	TimedOut          = define("TimedOut")
	Cancelled         = define("Cancelled")
	PolicyDenied      = define("PolicyDenied")
	PolicyError       = define("PolicyError")
	OutputsConflict   = define("OutputsConflict")
	InternalError     = define("InternalError")
)

// Forges and pull requests.
var (
	ForgeAuthFailed  = define("ForgeAuthFailed")
	ForgeRateLimited = define("ForgeRateLimited")
	ForgeRefused     = define("ForgeRefused")
	ForgeUnavailable = define("ForgeUnavailable")
	MergeConflict    = define("MergeConflict")
	PlanChanged      = define("PlanChanged")
)

// State and the store.
var (
	StateClaimed = define("StateClaimed")
	StateMoved   = define("StateMoved")
	StateMissing = define("StateMissing")
	StateChanged = define("StateChanged")
	StateLocked  = define("StateLocked")
	StateUnsaved = define("StateUnsaved")
	StoreFull    = define("StoreFull")
	StoreCorrupt = define("StoreCorrupt")

	InvalidRequest = define("InvalidRequest")
)

// GitReasons are the reasons for which a repository cannot be read.
var GitReasons = []Reason{GitUnavailable, GitAuthFailed, HostKeyRejected, RepositoryNotFound, RefNotFound}

// FromGit reports whether the reason is that a repository could not be read.
func (r Reason) FromGit() bool { return slices.Contains(GitReasons, r) }

// Awaited reports whether the reason is no failure, only a wait for another workspace.
func (r Reason) Awaited() bool { return r == DependencyNotReady || r == AwaitingPromotion }
