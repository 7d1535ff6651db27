package v1alpha1

import "cmp"

// PullRequestReference identifies a pull request.
type PullRequestReference struct {
	// The name of its TerraformPullRequest.
	Name string `json:"name"`
	// Its page on the forge.
	URL string `json:"url"`
}

// PullRequestCode is a request's newest commit, as merged with its base.
type PullRequestCode struct {
	// The tip of the base branch.
	// +kubebuilder:validation:MaxLength=64
	Base string `json:"base"`
	// The request's newest commit.
	// +kubebuilder:validation:MaxLength=64
	Head string `json:"head"`
}

// RunPullRequest is the pull request that a run has its code from.
type RunPullRequest struct {
	// The name of its TerraformPullRequest.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	PullRequestCode `json:",inline"`
}

// ApplyOrder is a `loam apply` comment, for one workspace. Its head includes its base.
type ApplyOrder struct {
	// The comment's id.
	ID int64 `json:"id"`
	// The comment's author.
	By string `json:"by"`
	// The `content` of the plan that was shown. No other plan is applied.
	Content string `json:"content"`

	PullRequestCode `json:",inline"`
}

// OrderResult is what came of an order.
type OrderResult struct {
	// The order's id.
	ID int64 `json:"id"`
	// The run that carried it out.
	Run string `json:"run"`
	// Why it failed. Absent on success.
	// +optional
	Failure *Failure `json:"failure,omitempty"`
}

// Hold keeps a workspace for a pull request. Commits to the workspace's own branch wait until it ends.
type Hold struct {
	// The request.
	PullRequest PullRequestReference `json:"pullRequest"`
	// The code whose apply last started. The workspace follows it in place of its branch.
	// +optional
	Code *PullRequestCode `json:"code,omitempty"`
	// Whether that apply succeeded.
	// +optional
	Applied bool `json:"applied,omitempty"`
	// The order that is being carried out.
	// +optional
	Order *ApplyOrder `json:"order,omitempty"`
	// What came of the last order.
	// +optional
	Result *OrderResult `json:"result,omitempty"`
}

// Followed is the code that takes the place of the workspace's branch, or nil. The hold may be nil.
func (h *Hold) Followed() *PullRequestCode {
	switch {
	case h == nil:
		return nil
	case h.Order != nil:
		return &h.Order.PullRequestCode
	}
	return h.Code
}

// Ordered is the order that the hold, which may be nil, is carrying out.
func (h *Hold) Ordered() *ApplyOrder {
	if h == nil {
		return nil
	}
	return h.Order
}

// By reports whether the hold, which may be nil, is that of the TerraformPullRequest of this name.
func (h *Hold) By(name string) bool { return h != nil && h.PullRequest.Name == name }

// String names the request for people.
func (r PullRequestReference) String() string { return cmp.Or(r.URL, r.Name) }
