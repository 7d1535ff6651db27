package conditions

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"

	"github.com/loam-operator/loam/internal/text/redact"
)

// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// The API server refuses a longer note.
const maxNoteBytes = 1000

// Announce records an event for s, unless the earlier conditions already gave its reason.
func Announce(recorder events.EventRecorder, object runtime.Object, before []metav1.Condition, s Summary) {
	if Read(before).Reason != s.Reason {
		Record(recorder, object, s)
	}
}

// AnnounceFault records a warning event when a condition that does not affect Ready, such as Drifted, changes to the status trouble.
func AnnounceFault(
	recorder events.EventRecorder, object runtime.Object, before, after []metav1.Condition,
	conditionType string, trouble metav1.ConditionStatus,
) {
	now := meta.FindStatusCondition(after, conditionType)
	known := meta.IsStatusConditionPresentAndEqual(before, conditionType, trouble)
	if now != nil && now.Status == trouble && !known {
		Record(recorder, object, Summary{Retrying, now.Reason, now.Message})
	}
}

// Record records an event for s.
func Record(recorder events.EventRecorder, object runtime.Object, s Summary) {
	eventType := corev1.EventTypeNormal
	if s.Health == Retrying || s.Health == Stalled {
		eventType = corev1.EventTypeWarning
	}
	recorder.Eventf(object, nil, eventType, s.Reason, "Reconcile", "%s", redact.Clip(s.Message, maxNoteBytes))
}
