package v1alpha1

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ForgeType is a kind of forge.
// +kubebuilder:validation:Enum=GitHub;GitLab
type ForgeType string

// The kinds of forge.
const (
	GitHub ForgeType = "GitHub"
	GitLab ForgeType = "GitLab"
)

// Forge is where the pull requests of an environment's repositories are.
type Forge struct {
	// `GitHub` or `GitLab`.
	Type ForgeType `json:"type"`
	// The forge's web address. It serves the workspaces whose `source.url` has this host. Default: `https://github.com` or `https://gitlab.com`.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="self.matches('^https://[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?(/[A-Za-z0-9._~-]+)*/?$') && !self.matches('/api/v[0-9]/?$')",message="give the forge's web address, such as https://git.example.com, with https and without /api"
	// +optional
	URL string `json:"url,omitempty"`
	// A Secret in Loam's own namespace, with `token`, or with `githubAppID` and `githubAppPrivateKey`; and `ca.crt` for a private CA. No run can read it.
	SecretRef LocalReference `json:"secretRef"`
	// Environments with the same name here share one comment, and the commit statuses `NAME/plan`, `NAME/apply` and `NAME/merged/BRANCH`. Give each cluster its own. Default: `loam`.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	Name string `json:"name,omitempty"`
	// How often the forge is polled. A webhook makes it immediate. Default: `1m`.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self) >= duration('1s')",message="give a duration of at least 1s in h, m and s, such as 5m"
	// +optional
	Interval *metav1.Duration `json:"interval,omitempty"`
}

// RefException is what a pull request may do with code that `allow.refs` does not admit.
// +kubebuilder:validation:Enum=Nothing;Plan;Apply
type RefException string

// The exceptions. Each includes the one before.
const (
	BeyondRefsNothing RefException = "Nothing"
	BeyondRefsPlan    RefException = "Plan"
	BeyondRefsApply   RefException = "Apply"
)

// PullRequestRules are what an environment lets pull requests do.
type PullRequestRules struct {
	// Lets workspaces that ask for it be applied by a `loam apply` comment.
	// +optional
	ApplyBeforeMerge bool `json:"applyBeforeMerge,omitempty"`
	// The forge's users who may give that command. They need the right to merge too, and are taken to have it where the forge does not say. Default: everybody who may merge into the request's base.
	// +kubebuilder:validation:MaxItems=200
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255
	// +optional
	Appliers []string `json:"appliers,omitempty"`
	// How many people with write access, other than its author, must have approved the request's newest commit. Default: 1.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10
	// +optional
	Approvals int32 `json:"approvals,omitempty"`
	// Whether `loam apply` on an approved request also meets `requireApproval` and the policies that require approval.
	// +optional
	ApproveInForge bool `json:"approveInForge,omitempty"`
	// What a request may do with code that `allow.refs` does not admit: `Nothing` (the default), `Plan`, or also `Apply` once it is approved.
	// +optional
	BeyondRefs RefException `json:"beyondRefs,omitempty"`
}

// PullRequestsSpec says how a workspace takes part in the pull requests into its branch. Its environment must name the forge.
// +kubebuilder:validation:XValidation:rule="!has(self.plan) || self.plan || !has(self.applyBeforeMerge) || !self.applyBeforeMerge",message="applyBeforeMerge applies the plan that was shown, so plan cannot be false"
type PullRequestsSpec struct {
	// Plan each request that changes the workspace's inputs. Default: `true`.
	// +optional
	Plan *bool `json:"plan,omitempty"`
	// Let a `loam apply` comment apply that plan, where the environment allows it. Unsetting it frees a workspace that a request holds.
	// +optional
	ApplyBeforeMerge bool `json:"applyBeforeMerge,omitempty"`
}

// WebURL is the forge's web address.
func (f Forge) WebURL() string {
	if f.Type == GitLab {
		return cmp.Or(f.URL, "https://gitlab.com")
	}
	return cmp.Or(f.URL, "https://github.com")
}

// ShownName is what Loam's comment and commit statuses go by.
func (f Forge) ShownName() string { return cmp.Or(f.Name, "loam") }

// PollInterval is how often the forge is asked for its pull requests.
func (f Forge) PollInterval() time.Duration { return durationOr(f.Interval, time.Minute) }

// PlansPullRequests reports whether the workspace follows a branch, and wants the requests into it planned.
func (w *TerraformWorkspace) PlansPullRequests() bool {
	ref, plan := w.Spec.Source.Ref, w.Spec.PullRequests.Plan
	return (plan == nil || *plan) && ref == GitRef{Branch: ref.Branch}
}

// AppliesBeforeMerge reports whether both the workspace and env let a request be applied to it.
func (w *TerraformWorkspace) AppliesBeforeMerge(env *TerraformEnvironment) bool {
	return w.PlansPullRequests() && w.Spec.PullRequests.ApplyBeforeMerge && env.Spec.PullRequests.ApplyBeforeMerge
}
