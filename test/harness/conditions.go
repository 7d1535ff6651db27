package harness

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func Condition(conditions []metav1.Condition, kind string) metav1.Condition {
	if found := meta.FindStatusCondition(conditions, kind); found != nil {
		return *found
	}
	return metav1.Condition{}
}

func Ready(s Status) metav1.Condition { return Condition(s.Conditions, v1alpha1.ConditionReady) }

func IsReady(s Status) bool { return Ready(s).Status == metav1.ConditionTrue }

func Drifted(s Status) metav1.Condition { return Condition(s.Conditions, v1alpha1.ConditionDrifted) }

func Stalled(s Status) bool {
	return meta.IsStatusConditionTrue(s.Conditions, v1alpha1.ConditionStalled)
}
