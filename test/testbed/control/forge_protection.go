package control

import "context"

// Protection is that of the branch main. The zero one is the forge's default: none on GitHub, and on GitLab only Maintainers merge.
type Protection struct {
	// Mergers is the least role that may merge, Write or Maintain, and AlsoMergers are users who may without it.
	Mergers     Access
	AlsoMergers []string
	// Checks are GitHub's required checks. On GitLab, any stands for "Pipelines must succeed".
	Checks []string
	// CodeOwner is a user whose approval is required.
	CodeOwner      string
	ResolveThreads bool
	// Ruleset makes it a GitHub ruleset, and not a protection rule.
	Ruleset bool
}

// RequestFlags are the passing states of a request.
type RequestFlags struct {
	Request           int64
	Draft, OpenThread bool
	// Checking has the forge still working out whether it can be merged.
	Checking bool
}

// NewBase points a request at another branch.
type NewBase struct {
	Request int64
	Base    string
}

// PipelineKind is what a GitLab pipeline runs on.
type PipelineKind string

const (
	RequestPipeline      PipelineKind = ""
	BranchPipeline       PipelineKind = "branch"
	MergedResultPipeline PipelineKind = "merged result"
)

// CIRun is a new pipeline on GitLab, or a new suite of check runs on GitHub, for a request's present head.
type CIRun struct {
	Request int64
	Kind    PipelineKind
	// Jobs are pending, success or failure, by name. A pipeline without any has failed, as for invalid YAML.
	Jobs map[string]string
	// MayFail are the jobs that GitLab allows to fail.
	MayFail []string
}

// Protect replaces the protection of main.
func (f Forge) Protect(ctx context.Context, protection Protection) error {
	return do(ctx, f, "protect", protection)
}

// SetFlags replaces a request's flags.
func (f Forge) SetFlags(ctx context.Context, flags RequestFlags) error {
	return do(ctx, f, "flags", flags)
}

// Retarget gives a request another base. Its approvals stay.
func (f Forge) Retarget(ctx context.Context, request int64, base string) error {
	return do(ctx, f, "retarget", NewBase{Request: request, Base: base})
}

// RunCI reports a run of the repository's own CI.
func (f Forge) RunCI(ctx context.Context, run CIRun) error { return do(ctx, f, "ci", run) }

// MergeState is GitHub's mergeable_state, or GitLab's detailed_merge_status.
func (f Forge) MergeState(ctx context.Context, request int64) (string, error) {
	return act[string](ctx, f, "merge-state", request)
}
