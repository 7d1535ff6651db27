// Package v1alpha1 holds Loam's API. The comments on its types are the reference manual.
//
// +kubebuilder:object:generate=true
// +groupName=loam.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of every kind in this package.
var GroupVersion = schema.GroupVersion{Group: "loam.dev", Version: "v1alpha1"}

// AddToScheme registers Loam's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&TerraformWorkspace{}, &TerraformWorkspaceList{},
		&TerraformEnvironment{}, &TerraformEnvironmentList{},
		&TerraformRun{}, &TerraformRunList{},
		&TerraformPullRequest{}, &TerraformPullRequestList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
