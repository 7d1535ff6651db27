package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// TerraformPullRequest is Loam's record of a pull request or a merge request. Only Loam makes and writes it.
// Deleting one frees the workspaces that it holds, and Loam starts afresh on a request that is still open.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=tfpr
// +kubebuilder:printcolumn:name="Request",type=string,JSONPath=`.spec.url`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.spec.state`
// +kubebuilder:printcolumn:name="Summary",type=string,JSONPath=`.status.summary`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type TerraformPullRequest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the forge says.
	Spec PullRequestSpec `json:"spec"`
	// What Loam has done about it.
	// +optional
	Status PullRequestStatus `json:"status,omitzero"`
}

// TerraformPullRequestList is a list of pull requests.
// +kubebuilder:object:root=true
type TerraformPullRequestList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []TerraformPullRequest `json:"items"`
}

// PullRequestState is whether a request is open.
type PullRequestState string

// The states.
const (
	PullRequestOpen   PullRequestState = "Open"
	PullRequestMerged PullRequestState = "Merged"
	PullRequestClosed PullRequestState = "Closed"
)

// ForgeUser is an account on a forge.
type ForgeUser struct {
	// The account's id.
	ID int64 `json:"id"`
	// The account's user name.
	Login string `json:"login"`
}

// PullRequestSpec is a request as its forge describes it.
type PullRequestSpec struct {
	// The repository's host and path.
	Repository string `json:"repository"`
	// The `name` of the environments' forge.
	Forge string `json:"forge"`

	PullRequestFacts `json:",inline"`
}

// PullRequestFacts are what a forge says about a request.
type PullRequestFacts struct {
	// The request's number in its repository.
	Number int64 `json:"number"`
	// The request's page.
	URL string `json:"url"`
	// `Open`, `Merged` or `Closed`.
	State PullRequestState `json:"state"`
	// Who opened it.
	Author ForgeUser `json:"author"`
	// Whether its branch is in another repository.
	// +optional
	Fork bool `json:"fork,omitempty"`
	// Its branch.
	Branch string `json:"branch"`
	// Its newest commit.
	Head string `json:"head"`
	// The branch that it goes into.
	BaseBranch string `json:"baseBranch"`
	// Once merged: a commit of the base branch from before the merge.
	// +optional
	BaseCommit string `json:"baseCommit,omitempty"`
	// Once merged: the commit that brought it into the base branch.
	// +optional
	MergeCommit string `json:"mergeCommit,omitempty"`
}

// MaxPullRequestWorkspaces is how many workspaces one request may change and still be planned.
const MaxPullRequestWorkspaces = 1000

// PullRequestStatus is what Loam has done about a request.
type PullRequestStatus struct {
	// How things stand, in a few words.
	// +optional
	Summary string `json:"summary,omitempty"`
	// Why the forge could not be read or told, while that lasts.
	// +optional
	ForgeFailure *Failure `json:"forgeFailure,omitempty"`
	// The commit that this status describes.
	// +optional
	Head string `json:"head,omitempty"`
	// Whether that commit may be planned: its author has write access and it is in no fork, or somebody with write access asked.
	// +optional
	Trusted bool `json:"trusted,omitempty"`
	// When the comment first named that commit, by the forge's clock.
	// +optional
	HeadShownAt *metav1.Time `json:"headShownAt,omitempty"`
	// Whether `workspaces` are those of the merge.
	// +optional
	Merged bool `json:"merged,omitempty"`
	// The id of the last comment that was looked at for a command.
	// +optional
	LastComment int64 `json:"lastComment,omitempty"`
	// The answer to the last command.
	// +optional
	Answer string `json:"answer,omitempty"`
	// The workspaces that the request changes or holds.
	// +optional
	Workspaces []PullRequestWorkspace `json:"workspaces,omitempty"`
	// How many runs Loam has asked for.
	// +optional
	Runs int64 `json:"runs,omitempty"`
	// What the forge was last told.
	// +optional
	Told PullRequestTold `json:"told,omitzero"`
}

// PullRequestTold is what a forge was last told, so that nothing is sent twice.
type PullRequestTold struct {
	// The id of Loam's comment.
	// +optional
	CommentID int64 `json:"commentID,omitempty"`
	// A digest of what the comment reports.
	// +optional
	Report string `json:"report,omitempty"`
	// A digest of the comment's text, as the forge stored it.
	// +optional
	Text string `json:"text,omitempty"`
	// A digest of the commit status `NAME/plan`.
	// +optional
	PlanStatus string `json:"planStatus,omitempty"`
	// A digest of the commit status `NAME/apply` or, once merged, of `NAME/merged/BRANCH`.
	// +optional
	ApplyStatus string `json:"applyStatus,omitempty"`
}

// PullRequestWorkspace is one workspace's part in a request.
type PullRequestWorkspace struct {
	// The workspace's namespace.
	Namespace string `json:"namespace"`
	// The workspace's name.
	Name string `json:"name"`
	// The fingerprint of its inputs, with the request merged. Absent while they are invalid.
	// +optional
	Fingerprint string `json:"fingerprint,omitempty"`
	// The run that plans them.
	// +optional
	Run string `json:"run,omitempty"`
	// A digest of the inputs and settings that the run was made for.
	// +optional
	Basis string `json:"basis,omitempty"`
	// How many runs for them were lost through no fault of the code.
	// +optional
	Lost int32 `json:"lost,omitempty"`
	// The run's plan.
	// +optional
	Plan *ShownPlan `json:"plan,omitempty"`
	// The reason for which the run failed.
	// +optional
	Failed string `json:"failed,omitempty"`
	// Whether the request holds the workspace, or is about to.
	// +optional
	Claimed bool `json:"claimed,omitempty"`
	// The `loam apply` that is not done yet.
	// +optional
	Apply *AskedApply `json:"apply,omitempty"`
	// Once merged: `Applied` or `Failed`, when that is known.
	// +optional
	Outcome MergeOutcome `json:"outcome,omitempty"`
}

// MergeOutcome is what came of a merge in one workspace.
type MergeOutcome string

// The outcomes.
const (
	OutcomeApplied MergeOutcome = "Applied"
	OutcomeFailed  MergeOutcome = "Failed"
)

// ShownPlan is a plan in a request's comment.
type ShownPlan struct {
	// The plan's `content`.
	Content string `json:"content"`

	ChangeCounts `json:",inline"`

	// Whether applying would do anything.
	// +optional
	HasChanges bool `json:"hasChanges,omitempty"`
	// Whether a policy denies it.
	// +optional
	Denied bool `json:"denied,omitempty"`
	// A digest of the state as the workspace had recorded it.
	State string `json:"state"`
	// Whether the comment has had room for all of its text. If not, a command must name the workspace.
	// +optional
	Printed bool `json:"printed,omitempty"`
	// When the comment first had it, by the forge's clock. An earlier command does not apply it.
	// +optional
	ShownAt *metav1.Time `json:"shownAt,omitempty"`
}

// AskedApply is a `loam apply` on its way.
type AskedApply struct {
	ApplyOrder `json:",inline"`

	// When it was asked for, which decides whose turn is next.
	Time metav1.Time `json:"time"`
	// `Queued` behind other requests, `Accepted` and waiting for the workspaces that it depends on, or `Ordered`.
	Stage ApplyStage `json:"stage"`
}

// ApplyStage is how far a `loam apply` has come.
type ApplyStage string

// The stages.
const (
	ApplyQueued   ApplyStage = "Queued"
	ApplyAccepted ApplyStage = "Accepted"
	ApplyOrdered  ApplyStage = "Ordered"
)

// Key names the workspace.
func (w *PullRequestWorkspace) Key() types.NamespacedName {
	return types.NamespacedName{Namespace: w.Namespace, Name: w.Name}
}

// Reference identifies the request.
func (p *TerraformPullRequest) Reference() PullRequestReference {
	return PullRequestReference{Name: p.Name, URL: p.Spec.URL}
}

// Workspace is that workspace's part in the request, or nil.
func (p *TerraformPullRequest) Workspace(key types.NamespacedName) *PullRequestWorkspace {
	for i := range p.Status.Workspaces {
		if part := &p.Status.Workspaces[i]; part.Key() == key {
			return part
		}
	}
	return nil
}
