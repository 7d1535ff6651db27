package harness

import (
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
)

type (
	Spec   = v1alpha1.WorkspaceSpec
	Status = v1alpha1.WorkspaceStatus
)

func InEnvironment(name string) func(*Spec) { return func(s *Spec) { s.Environment = name } }

func AtPath(path string) func(*Spec) { return func(s *Spec) { s.Source.Path = path } }

func AtRef(ref v1alpha1.GitRef) func(*Spec) { return func(s *Spec) { s.Source.Ref = ref } }

func FromURL(url, secret string) func(*Spec) {
	return func(s *Spec) {
		s.Source.URL = url
		if secret != "" {
			s.Source.SecretRef = LocalRef(secret)
		}
	}
}

// Variables takes a JSON object.
func Variables(object string) func(*Spec) {
	return func(s *Spec) { s.Variables = Values(object) }
}

func VariablesFrom(sources ...v1alpha1.VariableSource) func(*Spec) {
	return func(s *Spec) { s.VariablesFrom = sources }
}

// Polled makes a workspace see a push within a second.
func Polled(s *Spec) { s.Source.Interval = &metav1.Duration{Duration: time.Second} }

func ApproveNever(s *Spec) { s.RequireApproval = v1alpha1.ApproveNever }

func LocalRef(name string) *v1alpha1.LocalReference { return &v1alpha1.LocalReference{Name: name} }

func KeyRef(name, key string) *v1alpha1.KeyReference {
	return &v1alpha1.KeyReference{LocalReference: *LocalRef(name), Key: key}
}

func Values(object string) v1alpha1.Values {
	var parsed v1alpha1.Values
	if err := json.Unmarshal([]byte(object), &parsed); err != nil {
		panic(err)
	}
	return parsed
}

func DestroyedOnDeletion(s *Spec) {
	s.DeletionPolicy = v1alpha1.Destroy
	s.RequireApproval = v1alpha1.ApproveNever
}

func DestroyedOnApproval(s *Spec) { s.DeletionPolicy = v1alpha1.Destroy }

func RetainedOnDeletion(s *Spec) { s.DeletionPolicy = v1alpha1.Retain }

func BeforeMerge(s *Spec) { s.PullRequests.ApplyBeforeMerge = true }

func ApproveAlways(s *Spec) { s.RequireApproval = v1alpha1.ApproveAlways }

func ApprovedInGit(id string) func(*Spec) {
	return func(s *Spec) { s.ApprovedPlan = v1alpha1.PlanID(id) }
}

func WithState(state v1alpha1.StateSpec) func(*Spec) { return func(s *Spec) { s.State = state } }

func (w *World) InBucket() func(*Spec) { return InEnvironment(w.Environment("dev", "dev")) }
