package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// StateSpec says where the state is kept.
type StateSpec struct {
	// The whole S3 key. A different key in the code is an error. Default: the code's, else `KEYPREFIX/NAMESPACE/NAME.tfstate`.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="!self.matches('[*?$]|^/|/$')",message="a state key holds no *, ? or $, and no slash at either end"
	// +optional
	Key string `json:"key,omitempty"`

	// The state must exist already. Without it, a run stops and creates nothing.
	// +optional
	Adopt bool `json:"adopt,omitempty"`

	// A Terraform CLI workspace, which `terraform.workspace` then gives. Embedded state has none.
	// +kubebuilder:validation:MaxLength=90
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9][A-Za-z0-9._-]*$')",message="a CLI workspace's name has only letters, digits, ., _ and -"
	// +optional
	Workspace string `json:"workspace,omitempty"`

	// Settings of the backend, as `-backend-config` would carry them. Credentials are refused.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Config Values `json:"config,omitempty"`

	// The workspace that this one renames, in the same environment. This one takes over its state, and calls off its destroy.
	// Naming one in another namespace needs the right to delete it.
	// +optional
	MovedFrom *WorkspaceReference `json:"movedFrom,omitempty"`
}

// WorkspaceReference names a workspace.
type WorkspaceReference struct {
	// Its namespace. Default: this workspace's.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Its name.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}

// EmbeddedStateScheme starts the location of every embedded state. Locations are stored, so it never changes.
const EmbeddedStateScheme = "embedded://"

// StateStatus describes a workspace's state.
type StateStatus struct {
	// Where the state is, such as `s3://BUCKET/KEY` or `embedded://NAMESPACE/NAME`.
	// +optional
	Location string `json:"location,omitempty"`

	// After a rename, the first workspace of the line. Default locations keep its name.
	// +optional
	Origin *WorkspaceReference `json:"origin,omitempty"`

	// Whether an apply may have written the state. From then on, the location must stay the same.
	// +optional
	Written bool `json:"written,omitempty"`

	// How many applies have started. Each spends the ids of all plans before it.
	// +optional
	Applies int64 `json:"applies,omitempty"`

	StateVersion `json:",inline"`

	// The lock that stopped the last run.
	// +optional
	Lock *StateLock `json:"lock,omitempty"`

	// A state that is not at its location yet. Loam has a copy, and applies nothing until that is in place.
	// +optional
	Unsaved *UnsavedState `json:"unsaved,omitempty"`

	// Whether a run has changed the state by other means than an apply, so that a plan is due.
	// +optional
	Edited bool `json:"edited,omitempty"`

	// The kept versions of embedded state, oldest first. The last is the state.
	// +optional
	Versions []StoredState `json:"versions,omitempty"`
}

// StateLock is a lock that Loam will not free by itself.
type StateLock struct {
	// The id to give an `Unlock` run.
	ID string `json:"id"`
	// Who holds it.
	// +optional
	Holder string `json:"holder,omitempty"`
}

// UnsavedState is a state that waits to be written.
type UnsavedState struct {
	// The run that left it.
	Run string `json:"run"`
	// What was at the location when that run ended, if it could be read. The copy is written only over that.
	// +optional
	Over *StateVersion `json:"over,omitempty"`
}

// StoredState is one kept version of embedded state.
type StoredState struct {
	// The number to give a `RestoreState` run.
	Version int64 `json:"version"`
	// When it was written.
	Time metav1.Time `json:"time"`
}
