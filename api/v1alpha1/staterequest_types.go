package v1alpha1

// StateRequest says what to read from the state, or to change in it. `loam state` and `loam import` fill it in.
type StateRequest struct {
	// What `RemoveFromState` forgets; the source and the destination of `MoveInState`; the one resource of `Import`.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=atomic
	// +optional
	Addresses []string `json:"addresses,omitempty"`

	// The provider's id of what `Import` looks at.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:Pattern=`^[^[:cntrl:]]*$`
	// +optional
	ImportID string `json:"importID,omitempty"`

	// Makes `PullState` answer with the state as it was before the last `RemoveFromState`, `MoveInState` or `PushState`.
	// +optional
	Before bool `json:"before,omitempty"`

	// The X25519 public key, in hexadecimal, that the answer of `ListResources`, `PullState` or `Import` is sealed to.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:Pattern=`^[0-9a-f]{64}$`
	// +optional
	PublicKey string `json:"publicKey,omitempty"`

	// The Secrets that hold the state for `PushState`.
	// +optional
	Upload *ChunkedData `json:"upload,omitempty"`
}

// ChunkedData is content that is split over objects beside a run.
type ChunkedData struct {
	// The objects' names, in order.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +listType=atomic
	Parts []string `json:"parts"`

	// The SHA-256 of the parts together.
	// +kubebuilder:validation:MaxLength=64
	Digest string `json:"digest"`
}
