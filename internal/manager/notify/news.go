// Package notify tells people of changes in a workspace's state.
package notify

import (
	"cmp"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/internal/rules/drift"
	"github.com/loam-operator/loam/internal/text/names"
)

// Told is what a destination knows of a workspace: for each event, the state that it last heard of.
type Told map[v1alpha1.NotificationEvent]string

// lastID is the key in Told of the latest message's id. The next id builds on it, so it lasts through retries,
// and differs when a state comes back.
const lastID = "lastID"

// Message is one piece of news. Its text comes from status, which holds no secret.
type Message struct {
	// ID is the same when a message is delivered again.
	ID          string                     `json:"id"`
	Event       v1alpha1.NotificationEvent `json:"event"`
	Namespace   string                     `json:"namespace"`
	Workspace   string                     `json:"workspace"`
	Environment string                     `json:"environment"`
	Reason      string                     `json:"reason,omitempty"`
	Text        string                     `json:"message"`
	Plan        *v1alpha1.PendingPlan      `json:"plan,omitempty"`
}

// Next returns the first message that the destination has not had, or nil, and the Told to store after its delivery.
func Next(ws *v1alpha1.TerraformWorkspace, told Told) (*Message, Told) {
	after := Told{}
	maps.Copy(after, told)
	if ws.Status.ObservedGeneration != ws.Generation {
		return nil, after
	}
	message := func(event v1alpha1.NotificationEvent, state, reason, text string) *Message {
		after[lastID] = names.Digest(string(ws.UID), string(event), state, told[lastID])
		return &Message{
			ID: after[lastID], Event: event,
			Namespace: ws.Namespace, Workspace: ws.Name, Environment: ws.Spec.Environment, Reason: reason, Text: text, Plan: ws.Status.PendingPlan,
		}
	}
	summary := conditions.Read(ws.Status.Conditions)
	for _, now := range states(ws, summary) {
		if now.identity != told[now.event] {
			after[now.event] = now.identity
			return message(now.event, now.identity, now.reason, now.text), after
		}
	}
	if summary.Health != conditions.Ready {
		return nil, after
	}
	delete(after, v1alpha1.EventPlanWaiting)
	switch {
	case told[v1alpha1.EventFailed] != "":
		delete(after, v1alpha1.EventFailed)
		return message(v1alpha1.EventRecovered, told[v1alpha1.EventFailed], summary.Reason, summary.Message), after
	case told[v1alpha1.EventDrifted] != "" && meta.IsStatusConditionFalse(ws.Status.Conditions, v1alpha1.ConditionDrifted):
		delete(after, v1alpha1.EventDrifted)
		return message(v1alpha1.EventRecovered, told[v1alpha1.EventDrifted], v1alpha1.ReasonNoDrift, "the drift is gone"), after
	}
	return nil, after
}

// state is a current fact to notify, such as a failure. Its identity stays the same through retries and repeated checks.
type state struct {
	event                  v1alpha1.NotificationEvent
	identity, reason, text string
}

func states(ws *v1alpha1.TerraformWorkspace, summary conditions.Summary) []state {
	var all []state
	if plan := ws.Status.PendingPlan; plan != nil && summary.Health == conditions.Waiting && needsAPerson(summary.Reason) {
		all = append(all, state{v1alpha1.EventPlanWaiting, plan.ID, summary.Reason, summary.Message})
	}
	if summary.Health == conditions.Stalled || summary.Health == conditions.Retrying {
		all = append(all, state{
			v1alpha1.EventFailed, summary.Reason + " " + cmp.Or(ws.Status.Fingerprint, "invalid"), summary.Reason, summary.Message,
		})
	}
	if meta.IsStatusConditionTrue(ws.Status.Conditions, v1alpha1.ConditionDrifted) {
		drifted := meta.FindStatusCondition(ws.Status.Conditions, v1alpha1.ConditionDrifted)
		parts := []string{drifted.Reason}
		for _, resource := range drift.Differing(ws) {
			parts = append(parts, resource.Address)
		}
		all = append(all, state{v1alpha1.EventDrifted, names.Digest(parts...), drifted.Reason, drifted.Message})
	}
	if source := ws.Status.Source; source.NewerRelease != "" {
		all = append(all, state{
			v1alpha1.EventNewerRelease, source.NewerRelease, "",
			fmt.Sprintf("%s is released, and the workspace is at %s", source.NewerRelease, source.Tag),
		})
	}
	return all
}

func needsAPerson(reason string) bool {
	return reason != v1alpha1.ReasonSuspended && reason != v1alpha1.ReasonOutsideApplyWindow
}
