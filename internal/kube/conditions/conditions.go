// Package conditions turns what a controller found into kstatus conditions and events.
package conditions

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

// Health is an object's state as a whole.
type Health int

// The states.
const (
	// Working objects are being reconciled.
	Working Health = iota
	// Ready objects are as their spec asks.
	Ready
	// Waiting objects are blocked on purpose, for example by an approval.
	Waiting
	// Retrying objects failed, and Loam will try again.
	Retrying
	// Stalled objects need a person.
	Stalled
)

// Summary is the content of the conditions Ready, Reconciling, Retrying and Stalled.
type Summary struct {
	Health  Health
	Reason  string
	Message string
}

// OfFailure summarises a failure.
func OfFailure(failure v1alpha1.Failure) Summary {
	if problem.Reason(failure.Reason).Awaited() {
		return Summary{Working, failure.Reason, failure.Message}
	}
	if failure.Transient {
		return Summary{Retrying, failure.Reason, failure.Message}
	}
	return Summary{Stalled, failure.Reason, failure.Message}
}

// OfError summarises the problem in err.
func OfError(err error) Summary { return OfFailure(Failure(err)) }

// Failure is the problem in err, as status holds it.
func Failure(err error) v1alpha1.Failure {
	p := problem.From(err)
	return v1alpha1.Failure{Reason: string(p.Reason), Message: redact.Clip(p.Message, protocol.MaxMessageBytes), Transient: p.Transient}
}

// Summarise sets Ready, Reconciling, Retrying and Stalled together. All but Ready are present only while true.
func Summarise(conditions *[]metav1.Condition, generation int64, s Summary) {
	Set(conditions, generation, v1alpha1.ConditionReady, s.Health == Ready, s.Reason, s.Message)
	setWhile := func(conditionType string, holds bool) {
		if holds {
			Set(conditions, generation, conditionType, true, s.Reason, s.Message)
		} else {
			meta.RemoveStatusCondition(conditions, conditionType)
		}
	}
	setWhile(v1alpha1.ConditionReconciling, s.Health == Working || s.Health == Retrying)
	setWhile(v1alpha1.ConditionRetrying, s.Health == Retrying)
	setWhile(v1alpha1.ConditionStalled, s.Health == Stalled)
}

// Set sets one condition.
func Set(conditions *[]metav1.Condition, generation int64, conditionType string, holds bool, reason, message string) {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(conditions, metav1.Condition{
		Type: conditionType, Status: status, ObservedGeneration: generation,
		Reason: reason, Message: redact.Clip(message, 2*protocol.MaxMessageBytes),
	})
}

// Read is the summary that Summarise wrote.
func Read(conditions []metav1.Condition) Summary {
	ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady)
	if ready == nil {
		return Summary{}
	}
	s := Summary{Waiting, ready.Reason, ready.Message}
	switch {
	case ready.Status == metav1.ConditionTrue:
		s.Health = Ready
	case meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionStalled):
		s.Health = Stalled
	case meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionRetrying):
		s.Health = Retrying
	case meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionReconciling):
		s.Health = Working
	}
	return s
}
