// Package protocol is what a runner and the gateway say to each other. It imports no Kubernetes package.
//
// Every call goes to RunPath plus one of the routes, with the pod's projected token as bearer token, and is safe
// to repeat. An error's body is a problem.Problem. A 5xx, a 429 or a broken connection is worth another try;
// any other refusal is final, and 410 means that the run no longer wants this pod.
package protocol

import "time"

// RunPath is where a run's routes start. run is NAMESPACE/NAME.
func RunPath(run string) string { return "/v1/runs/" + run }

// The routes.
const (
	// AssignmentRoute answers GET with an Assignment. The first pod to call is the only one that is served.
	AssignmentRoute = "/assignment"
	// SourceRoute answers GET with the repository, as a zstd-compressed tar.
	SourceRoute = "/source"
	// CredentialsRoute plus a profile's name answers GET with Credentials: for planning until the gate opens, for applying after.
	CredentialsRoute = "/credentials/"
	// StateRoute serves embedded state. GET answers 204 while there is none. PUT works once the gate has opened.
	StateRoute = "/state"
	// ProgressRoute takes a POST of Progress, at least every HeartbeatInterval, and answers with a ProgressReply.
	ProgressRoute = "/progress"
	// PlanRoute takes a POST of a PlanReport, and answers with a PlanReply once the gate has decided.
	PlanRoute = "/plan"
	// LockRoute takes a POST of the Lock that stops the engine, and answers with a LockReply.
	LockRoute = "/lock"
	// ArtifactRoute plus an Artifact takes a PUT of its bytes. GET answers with them, or with 204 when there are none.
	ArtifactRoute = "/artifacts/"
	// ResultRoute takes a POST of the Result. It is the pod's last call.
	ResultRoute = "/result"
)

// HeartbeatInterval is the longest time between two reports of progress.
const HeartbeatInterval = 2 * time.Second

// What the Job's pod is given.
const (
	// Audience is the audience of the pod's token.
	Audience = "gateway.loam.dev"

	EnvGatewayURL = "LOAM_GATEWAY_URL"
	// EnvGatewayCA holds the PEM certificate to trust.
	EnvGatewayCA = "LOAM_GATEWAY_CA"
	// EnvTokenFile names the token's file. The kubelet rotates it, so it is read for each call.
	EnvTokenFile = "LOAM_TOKEN_FILE"
	// EnvRun holds NAMESPACE/NAME.
	EnvRun = "LOAM_RUN"
	// EnvWorkDir names an empty, writable folder, at the same path in every Job.
	EnvWorkDir = "LOAM_WORK_DIR"
	// EnvProviderMirror, if set, names an unpacked provider mirror. Providers that it holds are taken only from there.
	EnvProviderMirror = "LOAM_PROVIDER_MIRROR"
)

// AWS profiles that every run has, beside the environment's own.
const (
	DefaultProfile = "default"
	StateProfile   = "loam-state"
)

// Artifact is something large that a run stores.
type Artifact string

// The artifacts.
const (
	// PlanText is the redacted plan as the engine prints it.
	PlanText Artifact = "plan-text"
	// PlanJSON is the output of `show -json`, cut down to format_version, output_changes, action_invocations and the
	// resource_changes that change something. It is not redacted, and is stored before a plan with changes is reported.
	PlanJSON Artifact = "plan-json"
	// PlanArchive is the plan file with the files that planning wrote.
	PlanArchive Artifact = "plan-archive"
	// Dependencies is the lock file and the downloaded modules. It is stored before the plan is reported, if there are any.
	Dependencies Artifact = "dependencies"
	// UnsavedState is a state on its way to a backend: an apply's errored.tfstate, or what TaskPull read.
	UnsavedState Artifact = "unsaved-state"
)

// Size limits, in bytes. A log past its limit loses its middle, as does the ConfigMap of a plan; anything else is refused.
const (
	MaxTextBytes     = 768 << 10
	MaxArtifactBytes = 64 << 20
	MaxReportBytes   = 32 << 20
	MaxMessageBytes  = 2 << 10
	// MaxOutputBytes is what fits the outputs Secret. A larger output is reported without its value.
	MaxOutputBytes = 1000 << 10
)

// ExitNoGateway is the exit code of a runner that could not reach the gateway, and left before it had changed anything.
const ExitNoGateway = 75
