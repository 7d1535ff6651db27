package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TerraformEnvironment is a place to apply workspaces: who may use it, which roles they get, and where their state goes.
// It belongs to the platform team, and cannot be deleted while a workspace uses it.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=tfenv,categories=loam
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="an environment's name has at most 63 characters"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Approval",type=string,JSONPath=`.spec.requireApproval`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Role",type=string,priority=1,JSONPath=`.spec.aws.roleARN`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type TerraformEnvironment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the environment offers and demands.
	Spec EnvironmentSpec `json:"spec"`
	// Whether the environment can be used.
	// +kubebuilder:default={}
	// +optional
	Status EnvironmentStatus `json:"status,omitzero"`
}

// TerraformEnvironmentList is a list of environments.
// +kubebuilder:object:root=true
type TerraformEnvironmentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []TerraformEnvironment `json:"items"`
}

// EnvironmentSpec is what an environment offers and demands.
// +kubebuilder:validation:XValidation:rule="!has(self.backend) || has(self.aws) || has(self.backend.s3.roleARN) && has(self.backend.s3.region)",message="without aws, backend.s3 needs its own roleARN and region"
// +kubebuilder:validation:XValidation:rule="!has(self.aws) || !has(self.requireApproval) || self.requireApproval != 'Always' || has(self.allow.refs) && self.allow.refs.size() > 0 || has(self.aws.planRoleARN) && (!has(self.aws.profiles) || self.aws.profiles.all(p, has(self.aws.profiles[p].planRoleARN)))",message="requireApproval: Always needs allow.refs, or a planRoleARN in aws and in each profile; otherwise unreviewed code would hold the apply role while it plans"
type EnvironmentSpec struct {
	// What `$ENV` renders as. Default: the environment's name.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]*$`
	// +optional
	Stage string `json:"stage,omitempty"`

	// Who may use the environment, and with what code.
	Allow Allow `json:"allow"`

	// The AWS account. Without it, runs get no AWS credentials.
	// +optional
	AWS *AWS `json:"aws,omitempty"`

	// Where state goes when the code names no backend. Without it, state is embedded in Loam's store.
	// +optional
	Backend *Backend `json:"backend,omitempty"`

	// Credentials for git hosts and registries. Each is given only to its own host. Code that runs in the environment can read them.
	// +kubebuilder:validation:MaxItems=32
	// +listType=map
	// +listMapKey=host
	// +optional
	Credentials []HostCredential `json:"credentials,omitempty"`

	// The default engine.
	// +optional
	Engine Engine `json:"engine,omitzero"`

	// Default values, passed to the modules that declare these variables. Every other source of values wins over them.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	// +optional
	Variables Values `json:"variables,omitempty"`

	// Values for templates. They win over the built-in ones.
	// +optional
	Placeholders Placeholders `json:"placeholders,omitempty"`

	// Templates by file name, rendered into every workspace that has no file of that name.
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^[A-Za-z0-9_][A-Za-z0-9._-]*$'))",message="a template's key is a plain file name, such as provider.tf"
	// +optional
	Templates map[string]string `json:"templates,omitempty"`

	// The least approval that any workspace needs. A workspace can ask for more, never for less. Default: `Never`.
	// +optional
	RequireApproval ApprovalMode `json:"requireApproval,omitempty"`

	// Whether a workspace's `approvedPlan` meets what `requireApproval` and the policies here demand.
	// +optional
	ApproveInGit bool `json:"approveInGit,omitempty"`

	// How long a stored plan may wait. Then a new one takes its place. Default: `24h`.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self) >= duration('1s')",message="give a duration of at least 1s in h, m and s, such as 72h"
	// +optional
	PlanMaxAge *metav1.Duration `json:"planMaxAge,omitempty"`

	// Rules that every plan is judged by.
	// +kubebuilder:validation:MaxItems=50
	// +listType=map
	// +listMapKey=name
	// +optional
	Policies []Policy `json:"policies,omitempty"`

	// When applies may start. Without any, they always may.
	// +kubebuilder:validation:MaxItems=20
	// +optional
	ApplyWindows []ApplyWindow `json:"applyWindows,omitempty"`

	// How many of the environment's Jobs may run at once. Default: only the manager's own limit.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxConcurrentRuns int32 `json:"maxConcurrentRuns,omitempty"`

	// Where to tell of plans that wait, failures, drift, recoveries and newer releases.
	// +kubebuilder:validation:MaxItems=10
	// +listType=map
	// +listMapKey=name
	// +optional
	Notifications []Notification `json:"notifications,omitempty"`

	// The forges whose pull requests are planned here. The first with a repository's host serves it.
	// +kubebuilder:validation:MaxItems=8
	// +optional
	Forges []Forge `json:"forges,omitempty"`

	// What those requests may do beyond a plan.
	// +optional
	PullRequests PullRequestRules `json:"pullRequests,omitzero"`

	// Stops every run from starting or applying. An apply under way goes on.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// The pods that plan and apply.
	// +optional
	Runner Runner `json:"runner,omitzero"`
}

// Allow says who may use an environment, and with what code.
type Allow struct {
	// The namespaces whose workspaces may use the environment. With neither this nor `namespaceSelector`, none may.
	// +kubebuilder:validation:MaxItems=1000
	// +optional
	Namespaces []string `json:"namespaces,omitempty"`

	// More namespaces, by label. `{}` selects all.
	// +optional
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`

	// The repositories that code may come from, such as `https://git.example.com/platform/*`. They are matched on host and path,
	// whatever the protocol: `*` matches within one segment and `**` across segments. `"*"` alone allows any.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	Repositories []string `json:"repositories"`

	// The values that `source.path` may have, after links are followed, such as `payments/**`. Default: any.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Paths []string `json:"paths,omitempty"`

	// The branches and tags that a commit must be reachable from, such as `main` or `refs/tags/v*`. Default: any.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Refs []string `json:"refs,omitempty"`

	// The S3 keys that state may have, such as `infra/payments/**`. Default: any that no other workspace has claimed.
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	StateKeys []string `json:"stateKeys,omitempty"`
}

// Region is an AWS region.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z]+(-[a-z]+)+-[0-9]+$')",message="give an AWS region, such as eu-west-1"
type Region string

// RoleARN names an IAM role.
// +kubebuilder:validation:MaxLength=700
// +kubebuilder:validation:XValidation:rule="self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=,.@/-]+$')",message="give a role's ARN, such as arn:aws:iam::111111111111:role/terraform-apply"
type RoleARN string

// Roles are the roles of one account.
type Roles struct {
	// The role for applying. With a `planRoleARN`, it is assumed only after the gate has opened.
	RoleARN RoleARN `json:"roleARN"`
	// The role for planning, best a read-only one. Default: `roleARN`.
	// +optional
	PlanRoleARN RoleARN `json:"planRoleARN,omitempty"`
}

// AWS says how runs reach an account.
type AWS struct {
	// The default region.
	Region Region `json:"region"`

	Roles `json:",inline"`

	// The external id that every role of the environment is assumed with.
	// +kubebuilder:validation:MinLength=2
	// +kubebuilder:validation:MaxLength=1224
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_+=,.@:/-]+$`
	// +optional
	ExternalID string `json:"externalID,omitempty"`

	// More accounts, by the `profile` that an aliased provider names.
	// +kubebuilder:validation:MaxProperties=16
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.matches('^[A-Za-z0-9][A-Za-z0-9_-]*$') && k != 'default' && k != 'loam-state')",message="a profile's name has only letters, digits, _ and -, and is neither default nor loam-state"
	// +optional
	Profiles map[string]Roles `json:"profiles,omitempty"`

	// One endpoint for all AWS services: an emulator or a private endpoint.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^https?://[^\s@]+$`
	// +optional
	Endpoint string `json:"endpoint,omitempty"`

	// Tag each session with the run's namespace, workspace and name. The roles must allow `sts:TagSession`.
	// +optional
	SessionTags bool `json:"sessionTags,omitempty"`

	// Set each session's source identity to its workspace. The roles must allow `sts:SetSourceIdentity`.
	// +optional
	SourceIdentity bool `json:"sourceIdentity,omitempty"`
}

// Backend is where an environment keeps state.
type Backend struct {
	// An S3 bucket.
	S3 S3Backend `json:"s3"`
}

// S3Backend keeps state in S3.
type S3Backend struct {
	// The bucket.
	// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`
	Bucket string `json:"bucket"`
	// The bucket's region. Default: `aws.region`.
	// +optional
	Region Region `json:"region,omitempty"`
	// What default keys start with.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="!self.matches('[*?$]')",message="a key prefix holds no *, ? or $"
	// +optional
	KeyPrefix string `json:"keyPrefix,omitempty"`
	// The role that reads and writes state, narrowed for each run to its own object and lock. Default: `aws.roleARN`.
	// +optional
	RoleARN RoleARN `json:"roleARN,omitempty"`
	// Lock in this DynamoDB table, not with a lock file. Engines before 1.10 need it.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_.-]{3,255}$`
	// +optional
	DynamoDBTable string `json:"dynamodbTable,omitempty"`
	// The ARN of the KMS key that encrypts state.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^arn:aws[a-z-]*:kms:[a-z0-9-]+:[0-9]{12}:key/[A-Za-z0-9-]+$`
	// +optional
	KMSKeyID string `json:"kmsKeyID,omitempty"`
}

// HostCredential gives one host its credentials.
type HostCredential struct {
	// The host, with its port if that is not the protocol's usual one.
	// +kubebuilder:validation:MaxLength=260
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?$')",message="give a host such as git.example.com or git.example.com:8443, without a protocol or a path"
	Host string `json:"host"`
	// A Secret in Loam's own namespace.
	SecretRef LocalReference `json:"secretRef"`
}

// Runner shapes the pods that plan and apply. They run in `loam-runs`, under the `restricted` Pod Security level.
type Runner struct {
	// An image with more tools. Loam adds its runner, and its engines where the image has none. Default: Loam's image.
	// +optional
	Image string `json:"image,omitempty"`
	// Secrets in `loam-runs` for pulling the image.
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// The container's resources. They replace all the defaults, which have no limits. Default requests of CPU, memory and
	// ephemeral storage: 500m, 512Mi and 512Mi with the node cache; 750m, 1Gi and 2Gi without it. With `fastPath: false`,
	// 1 CPU and 2304Mi of memory.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// Labels of the nodes to run on.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// The pod's tolerations.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// The pod's affinity.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// The pod's priority class.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// More environment variables, such as a proxy's address. They are not redacted.
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`
	// More volumes.
	// +optional
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// Where to mount them.
	// +optional
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
	// A service account in `loam-runs`, whose token is then mounted. Default: one without a token or any permission.
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// Set it to false to have the engine run its providers itself, and load their whole schemas in each command. Default: true.
	// +optional
	FastPath *bool `json:"fastPath,omitempty"`
}

// EnvironmentStatus says whether an environment can be used.
type EnvironmentStatus struct {
	// The generation that this status describes; -1 until Loam has seen the environment.
	// +kubebuilder:default=-1
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready is true when the settings are valid and the roles can be assumed. ForgeReady is false while a forge cannot be read, which stops no other work.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
