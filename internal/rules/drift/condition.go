package drift

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

// Report sets the condition Drifted from the workspace's status.
func Report(ws *v1alpha1.TerraformWorkspace) {
	status := &ws.Status
	differing := Differing(ws)
	set := func(drifted bool, reason, message string) {
		conditions.Set(&status.Conditions, ws.Generation, v1alpha1.ConditionDrifted, drifted, reason, message)
	}
	switch failure := status.Drift.Failure; {
	case status.LastApplied == nil || ws.Spec.Drift.Action == v1alpha1.DriftIgnore:
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionDrifted)
	case len(differing) > 0:
		reason, message := describe(ws, differing)
		set(true, reason, message)
	case failure != nil:
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: v1alpha1.ConditionDrifted, Status: metav1.ConditionUnknown, ObservedGeneration: ws.Generation,
			Reason: failure.Reason, Message: failure.Message,
		})
	default:
		set(false, v1alpha1.ReasonNoDrift, "nothing differed from the code at the last look")
	}
}

func describe(ws *v1alpha1.TerraformWorkspace, differing []v1alpha1.ResourceChange) (reason, message string) {
	status := ws.Status.Drift
	var unsettled, drifted, sentences []string
	for _, change := range differing {
		text := fmt.Sprintf("%s (%s)", change.Address, strings.TrimSuffix(change.Action+": "+strings.Join(change.Attributes, ", "), ": "))
		if slices.Contains(status.Unsettled, change.Address) {
			unsettled = append(unsettled, text)
		} else {
			drifted = append(drifted, text)
		}
	}
	if status.More > 0 {
		drifted = append(drifted, fmt.Sprintf("%d more", status.More))
	}
	reason = v1alpha1.ReasonDriftDetected
	if len(unsettled) > 0 {
		reason = v1alpha1.ReasonNeverSettles
		sentences = append(sentences,
			"never settles, and is not applied again: "+strings.Join(unsettled, ", ")+"; mend the code, or list it in spec.drift.ignore")
	}
	if len(drifted) > 0 {
		sentences = append(sentences, "differs from the code: "+strings.Join(drifted, ", ")+"; "+nextStep(ws))
	}
	if status.Failure != nil {
		sentences = append(sentences, status.Failure.Message)
	}
	return reason, strings.Join(sentences, ". ")
}

func nextStep(ws *v1alpha1.TerraformWorkspace) string {
	switch {
	case len(ws.Status.Drift.Corrected) > 0:
		return "it was corrected, and a check will show whether that held"
	case ws.Spec.Drift.Action == v1alpha1.DriftCorrect:
		return "a correction goes through the gate"
	}
	return "change the code to match, or set the loam.dev/reconcile annotation to apply it again"
}
