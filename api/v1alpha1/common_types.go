package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Values are named JSON values of any type.
type Values map[string]apiextensionsv1.JSON //nolint:govet,staticcheck // controller-gen knows this type only under the alias.

// Placeholders are the values of `$NAME` and `${NAME}` in templates.
//
// +kubebuilder:validation:MaxProperties=100
// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^[A-Z_][A-Z0-9_]*$'))",message="a placeholder's name has only capitals, digits and _, and does not start with a digit"
type Placeholders map[string]string

// LocalReference names an object.
type LocalReference struct {
	// The object's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}

// KeyReference names one key of a Secret or ConfigMap in the workspace's namespace.
type KeyReference struct {
	LocalReference `json:",inline"`

	// The key.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`
}

// EngineName is the program that plans and applies.
// +kubebuilder:validation:Enum=terraform;opentofu
type EngineName string

// The engines.
const (
	Terraform EngineName = "terraform"
	OpenTofu  EngineName = "opentofu"
)

// Engine chooses Terraform or OpenTofu.
type Engine struct {
	// `terraform` or `opentofu`. Default: the environment's, else `terraform`.
	// +optional
	Name EngineName `json:"name,omitempty"`

	// An exact version, 1.5.0 or later. Unless the runner's image holds it, the manager downloads and verifies it.
	// Default: the environment's when it names the same engine, else whichever the image holds.
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:XValidation:rule="self.matches('^(1[.]([5-9]|[1-9][0-9]+)|[2-9][.][0-9]+)[.][0-9]+(-[0-9A-Za-z.]+)?$')",message="give an exact version from 1.5.0 on, such as 1.15.5"
	// +optional
	Version string `json:"version,omitempty"`
}

// ApprovalMode says which plans wait for a person.
// +kubebuilder:validation:Enum=Always;Destructive;Never
type ApprovalMode string

// The approval modes, from strictest to laxest.
const (
	ApproveAlways      ApprovalMode = "Always"
	ApproveDestructive ApprovalMode = "Destructive"
	ApproveNever       ApprovalMode = "Never"
)

// StateVersion identifies one version of a state.
type StateVersion struct {
	// The state's lineage. Empty when there is no state.
	// +optional
	Lineage string `json:"lineage,omitempty"`
	// The state's serial.
	// +optional
	Serial int64 `json:"serial,omitempty"`
	// How many managed resource instances the state holds.
	// +optional
	Resources int32 `json:"resources,omitempty"`
}

// Failure says why something did not work.
type Failure struct {
	// The reason, as conditions show it.
	Reason string `json:"reason"`
	// What happened, where, and what to do next.
	Message string `json:"message"`
	// Whether trying again with the same inputs can help.
	// +optional
	Transient bool `json:"transient,omitempty"`
}

// PlanID identifies a plan.
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9a-f]{12})?$')",message="a plan's id is 12 characters of 0-9 and a-f, as status.pendingPlan.id shows it; quote it in YAML"
type PlanID string

// Approval lets one plan through the gate.
type Approval struct {
	// The plan's id.
	Plan PlanID `json:"plan"`
	// Who approves. On a run's spec it must be the caller's own user name, as `kubectl auth whoami` shows it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	By string `json:"by"`
}
