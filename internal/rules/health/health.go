// Package health says how a workspace is doing. The command line and the dashboard both show what it says.
package health

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
)

// Level is a workspace's health in one word.
type Level string

// The levels.
const (
	Stalled  Level = "stalled"
	Retrying Level = "retrying"
	Waiting  Level = "waiting"
	// Degraded workspaces are applied, but have drifted, fail a check, or their drift check or their source fails.
	Degraded Level = "degraded"
	Working  Level = "working"
	Ready    Level = "ready"
)

// Levels has those first that need a person most.
var Levels = []Level{Stalled, Retrying, Waiting, Degraded, Working, Ready}

// ReasonUnseen is no condition's reason: the conditions describe an earlier spec.
const ReasonUnseen = "Unseen"

// Diagnosis is a level, and why.
type Diagnosis struct {
	Health  Level  `json:"health"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

var unsettled = map[conditions.Health]Level{
	conditions.Stalled: Stalled, conditions.Retrying: Retrying, conditions.Waiting: Waiting, conditions.Working: Working,
}

// Of diagnoses a workspace.
func Of(ws *v1alpha1.TerraformWorkspace) Diagnosis {
	if ws.Status.ObservedGeneration != ws.Generation {
		return Diagnosis{Working, ReasonUnseen, "the manager has not seen this version of the workspace yet"}
	}
	read := conditions.Read(ws.Status.Conditions)
	if read.Health != conditions.Ready {
		return Diagnosis{unsettled[read.Health], read.Reason, read.Message}
	}
	for _, kind := range []string{v1alpha1.ConditionChecksFailed, v1alpha1.ConditionDrifted, v1alpha1.ConditionSourceReady} {
		if found := meta.FindStatusCondition(ws.Status.Conditions, kind); found != nil && troubling(*found) {
			return Diagnosis{Degraded, found.Reason, found.Message}
		}
	}
	return Diagnosis{Ready, v1alpha1.ConditionReady, read.Message}
}

// Warnings are the troubles that the diagnosis does not tell of.
func Warnings(ws *v1alpha1.TerraformWorkspace) (warnings []string) {
	told := Of(ws).Message
	for _, c := range ws.Status.Conditions {
		if troubling(c) && c.Message != told {
			warnings = append(warnings, c.Reason+": "+c.Message)
		}
	}
	return warnings
}

// troubling tells of a module's check that fails, of drift, of a drift check that failed, and of a source that cannot be read.
func troubling(c metav1.Condition) bool {
	return c.Type == v1alpha1.ConditionChecksFailed && c.Status == metav1.ConditionTrue ||
		c.Type == v1alpha1.ConditionDrifted && c.Status != metav1.ConditionFalse ||
		c.Type == v1alpha1.ConditionSourceReady && c.Status == metav1.ConditionFalse
}
