package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Source is a folder in a git repository.
type Source struct {
	// The repository: `https://`, `ssh://` or `user@host:path`. Plain `http://` works only without credentials.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches('^((https?|ssh)://[^/ ]+/|[A-Za-z0-9_][A-Za-z0-9._-]*@[A-Za-z0-9][A-Za-z0-9.-]*:)[^ ]+$')",message="give a git URL such as https://host/repo.git, ssh://git@host/repo.git or git@host:repo.git"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^(https?://[^/]*@|ssh://[^/@]*:[^/]*@)')",message="the URL must not hold a user or password; put them in a Secret and name it in source.secretRef"
	URL string `json:"url"`

	// The module's folder. Default: the repository's root.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="!self.matches('(^|/)[.][.](/|$)')",message="the path must stay inside the repository, without .."
	// +optional
	Path string `json:"path,omitempty"`

	// What to follow. Default: the repository's default branch.
	// +optional
	Ref GitRef `json:"ref,omitzero"`

	// A Secret with git credentials, with the keys that Flux or Argo CD use. Default: the environment's credentials for the host.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`

	// How often to look for new commits. A webhook makes it immediate. Default: `1m`.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self) >= duration('1s')",message="give a duration of at least 1s in h, m and s, such as 5m"
	// +optional
	Interval *metav1.Duration `json:"interval,omitempty"`

	// More files for the fingerprint, as globs from the repository's root, such as `config/*.yaml`. A folder stands for all that is in it.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Watch []string `json:"watch,omitempty"`

	// Give runs only the fingerprinted files, not the whole repository. List in `watch` whatever else they read.
	// +optional
	Sparse bool `json:"sparse,omitempty"`
}

// GitRef chooses a commit.
// +kubebuilder:validation:XValidation:rule="[has(self.branch), has(self.tag), has(self.commit), has(self.semver), has(self.promoteFrom)].filter(x, x).size() <= 1",message="set only one of branch, tag, commit, semver and promoteFrom"
// +kubebuilder:validation:XValidation:rule="!has(self.tagPrefix) || has(self.semver)",message="tagPrefix goes with semver; a tag is given whole"
type GitRef struct {
	// Follow this branch.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Branch string `json:"branch,omitempty"`
	// Follow this tag.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Tag string `json:"tag,omitempty"`
	// Stay at this commit.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9a-f]{40}$')",message="give the commit's whole id: 40 characters of 0-9 and a-f"
	// +optional
	Commit string `json:"commit,omitempty"`
	// Follow the highest tag in this range of versions, such as `~1.2` or `>=1.0.0 <3`.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Semver string `json:"semver,omitempty"`
	// What the tags of `semver` start with, such as `vpc/` for `vpc/v1.2.3`.
	// +kubebuilder:validation:MaxLength=200
	// +optional
	TagPrefix string `json:"tagPrefix,omitempty"`
	// Take the commit that another workspace of the same repository has applied and kept healthy.
	// +optional
	PromoteFrom *Promotion `json:"promoteFrom,omitempty"`
}

// Promotion follows another workspace. One in another namespace must list this namespace in `outputs.shareWith`.
type Promotion struct {
	WorkspaceReference `json:",inline"`

	// How long that workspace must have been Ready, without drift or a failed check, at the commit. Default: no time.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self) >= duration('0s')",message="give a duration of at least 0s in h, m and s, such as 2h"
	// +optional
	Soak *metav1.Duration `json:"soak,omitempty"`
}

// SourceStatus is what a ref stands for, beyond its commit.
type SourceStatus struct {
	// The tag in use, for `ref.tag` and `ref.semver`.
	// +optional
	Tag string `json:"tag,omitempty"`
	// The highest release, when that is newer than the pinned tag or than the range allows.
	// +optional
	NewerRelease string `json:"newerRelease,omitempty"`
	// The last commit that `ref.promoteFrom` let through.
	// +optional
	Promoted string `json:"promoted,omitempty"`
	// The workspace that it came from, as NAMESPACE/NAME.
	// +optional
	PromotedFrom string `json:"promotedFrom,omitempty"`
}
