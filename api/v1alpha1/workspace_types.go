package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TerraformWorkspace keeps one module from git applied in one environment.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=tfws,categories=loam
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="a workspace's name has at most 63 characters, because it is used as a label"
// +kubebuilder:printcolumn:name="Environment",type=string,JSONPath=`.spec.environment`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Applied",type=date,JSONPath=`.status.lastApplied.time`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Commit",type=string,priority=1,JSONPath=`.status.lastApplied.commit`
// +kubebuilder:printcolumn:name="Held By",type=string,priority=1,JSONPath=`.status.hold.pullRequest.url`
// +kubebuilder:printcolumn:name="State",type=string,priority=1,JSONPath=`.status.state.location`
// +kubebuilder:printcolumn:name="Age",type=date,priority=1,JSONPath=`.metadata.creationTimestamp`
type TerraformWorkspace struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to apply, and where.
	Spec WorkspaceSpec `json:"spec"`
	// What Loam has seen and done.
	// +kubebuilder:default={}
	// +optional
	Status WorkspaceStatus `json:"status,omitzero"`
}

// TerraformWorkspaceList is a list of workspaces.
// +kubebuilder:object:root=true
type TerraformWorkspaceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []TerraformWorkspace `json:"items"`
}

// WorkspaceSpec says what to apply, and where.
type WorkspaceSpec struct {
	// The name of the TerraformEnvironment. It cannot be changed.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the environment cannot be changed, because the state and the resources belong to it; create another workspace"
	Environment string `json:"environment"`

	// The AWS region. Default: the environment's.
	// +optional
	Region Region `json:"region,omitempty"`

	// Where the module is.
	Source Source `json:"source"`

	// Values of the module's variables, as any JSON. They win over every other source of values.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Variables Values `json:"variables,omitempty"`

	// Values from Secrets, ConfigMaps and other workspaces, which are watched. A later entry wins over an earlier one, and all win over `varFiles`.
	// +kubebuilder:validation:MaxItems=100
	// +optional
	VariablesFrom []VariableSource `json:"variablesFrom,omitempty"`

	// Variable files in the repository, relative to `source.path`. Placeholders work in these paths. A later file wins.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	VarFiles []string `json:"varFiles,omitempty"`

	// Environment variables for the engine, such as the credentials of other providers.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	EnvFrom []EnvSource `json:"envFrom,omitempty"`

	// Files to put into the working folder.
	// +kubebuilder:validation:MaxItems=32
	// +listType=map
	// +listMapKey=path
	// +optional
	Files []FileSource `json:"files,omitempty"`

	// Values for templates. They win over the environment's and the built-in ones.
	// +optional
	Placeholders Placeholders `json:"placeholders,omitempty"`

	// Workspaces that are applied before this one, and destroyed after it. One in another namespace must list this one's in `outputs.shareWith`.
	// +kubebuilder:validation:MaxItems=100
	// +optional
	DependsOn []WorkspaceReference `json:"dependsOn,omitempty"`

	// The engine. Default: the environment's.
	// +optional
	Engine Engine `json:"engine,omitzero"`

	// Where the state is kept.
	// +optional
	State StateSpec `json:"state,omitzero"`

	// Which plans wait for approval: `Always`, `Destructive` (those that delete or replace; the default) or `Never`.
	// The environment's setting holds where it is stricter. While `status.unaccounted` lists resources, a plan waits even with `Never`.
	// +optional
	RequireApproval ApprovalMode `json:"requireApproval,omitempty"`

	// The id of the plan to apply: approval through git. It meets the environment's own demands only where that has `approveInGit`.
	// +optional
	ApprovedPlan PlanID `json:"approvedPlan,omitempty"`

	// How changes made outside Loam are found and treated.
	// +optional
	Drift DriftSpec `json:"drift,omitzero"`

	// How outputs are published.
	// +optional
	Outputs OutputsSpec `json:"outputs,omitzero"`

	// What deleting the workspace does to its resources: `Retain` (the default) or `Destroy`, which waits for approval unless `requireApproval` is `Never`.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// How the workspace takes part in pull requests.
	// +optional
	PullRequests PullRequestsSpec `json:"pullRequests,omitzero"`

	// How long one Job may take. Then the engine is interrupted, and saves its state. Default: `3h`.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self) >= duration('1s')",message="give a duration of at least 1s in h, m and s, such as 90m"
	// +optional
	Timeout *metav1.Duration `json:"timeout,omitempty"`

	// Stops Loam from starting or applying runs of its own. An apply under way goes on, and so do runs that people create.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// DeletionPolicy is what deleting a workspace does to its resources.
// +kubebuilder:validation:Enum=Retain;Destroy
type DeletionPolicy string

// The deletion policies.
const (
	Retain  DeletionPolicy = "Retain"
	Destroy DeletionPolicy = "Destroy"
)

// VariableSource gives values to variables. Text is parsed as HCL or JSON when the variable's type is a collection or an object.
// +kubebuilder:validation:XValidation:rule="[has(self.secretRef), has(self.configMapRef), has(self.secretKeyRef), has(self.configMapKeyRef), has(self.workspaceOutput)].filter(x, x).size() == 1",message="set exactly one of secretRef, configMapRef, secretKeyRef, configMapKeyRef and workspaceOutput"
// +kubebuilder:validation:XValidation:rule="has(self.name) != (has(self.secretRef) || has(self.configMapRef))",message="a single value needs the variable's name; secretRef and configMapRef take none, because their keys are the names"
type VariableSource struct {
	// The variable that a single value goes to.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Name string `json:"name,omitempty"`
	// Every key of this Secret for which the module declares a variable.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`
	// Every key of this ConfigMap for which the module declares a variable.
	// +optional
	ConfigMapRef *LocalReference `json:"configMapRef,omitempty"`
	// One key of a Secret.
	// +optional
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`
	// One key of a ConfigMap.
	// +optional
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`
	// An output of another workspace, with its type and its sensitivity. It implies `dependsOn`.
	// +optional
	WorkspaceOutput *OutputReference `json:"workspaceOutput,omitempty"`
}

// OutputReference names an output of a workspace.
type OutputReference struct {
	WorkspaceReference `json:",inline"`

	// The output's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Output string `json:"output"`
	// Leave the variable unset when the applied workspace has no such output, as when it is null.
	// +optional
	Optional bool `json:"optional,omitempty"`
}

// EnvSource turns every key of a Secret or ConfigMap into an environment variable.
// +kubebuilder:validation:XValidation:rule="has(self.secretRef) != has(self.configMapRef)",message="set exactly one of secretRef and configMapRef"
type EnvSource struct {
	// A Secret. Its values are redacted.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`
	// A ConfigMap.
	// +optional
	ConfigMapRef *LocalReference `json:"configMapRef,omitempty"`
}

// FileSource is one file whose content comes from a Secret or ConfigMap.
// +kubebuilder:validation:XValidation:rule="has(self.secretKeyRef) != has(self.configMapKeyRef)",message="set exactly one of secretKeyRef and configMapKeyRef"
type FileSource struct {
	// The file's path, relative to the working folder.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="!self.matches('^/|/$|(^|/)[.][.](/|$)')",message="give a file's path inside the working folder, without .. or a slash at either end"
	Path string `json:"path"`
	// One key of a Secret. The content is redacted.
	// +optional
	SecretKeyRef *KeyReference `json:"secretKeyRef,omitempty"`
	// One key of a ConfigMap.
	// +optional
	ConfigMapKeyRef *KeyReference `json:"configMapKeyRef,omitempty"`
}

// OutputsSpec says how outputs are published.
type OutputsSpec struct {
	// The Secret that gets every output: a string raw, anything else as JSON. Default: `NAME-outputs`.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	SecretName string `json:"secretName,omitempty"`
	// Outputs to keep out of status, beside those that the module marks and those that hold a value from a Secret.
	// +kubebuilder:validation:MaxItems=100
	// +optional
	Sensitive []string `json:"sensitive,omitempty"`
	// Other namespaces whose workspaces may depend on this one, read its outputs (sensitive ones too) and promote from it. `"*"` is all.
	// +kubebuilder:validation:MaxItems=1000
	// +optional
	ShareWith []string `json:"shareWith,omitempty"`
}
