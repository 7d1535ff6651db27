// Package notify tells people of changes in a workspace's state.
package notify

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/rules/drift"
	"github.com/loam-operator/loam/internal/rules/health"
	"github.com/loam-operator/loam/internal/text/names"
)

// Sent holds, for one workspace and destination, the identity of the state that was last sent for each event.
type Sent map[v1alpha1.NotificationEvent]string

// lastID is the key in Sent of the latest message's id. The next id builds on it, so it lasts through retries,
// and differs when a state comes back.
const lastID = "lastID"

// Message is one notification. Its text comes from status, which holds no secret.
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

// Next returns the first message that the destination has not had, or nil, and the Sent to store after its delivery.
func Next(ws *v1alpha1.TerraformWorkspace, sent Sent) (*Message, Sent) {
	after := Sent{}
	maps.Copy(after, sent)
	status := health.Of(ws)
	if status.Stale {
		return nil, after
	}
	message := func(event v1alpha1.NotificationEvent, state, reason, text string) *Message {
		after[lastID] = names.Digest(string(ws.UID), string(event), state, sent[lastID])
		return &Message{
			ID: after[lastID], Event: event,
			Namespace: ws.Namespace, Workspace: ws.Name, Environment: ws.Spec.Environment, Reason: reason, Text: text, Plan: ws.Status.PendingPlan,
		}
	}
	for _, now := range states(ws, status) {
		if now.identity != sent[now.event] {
			after[now.event] = now.identity
			return message(now.event, now.identity, now.reason, now.text), after
		}
	}
	if status.Reported.Health != health.Ready {
		return nil, after
	}
	delete(after, v1alpha1.EventPlanWaiting)
	switch {
	case sent[v1alpha1.EventFailed] != "":
		delete(after, v1alpha1.EventFailed)
		return message(v1alpha1.EventRecovered, sent[v1alpha1.EventFailed], status.Reported.Reason, status.Reported.Message), after
	case sent[v1alpha1.EventDrifted] != "" && status.DriftFree:
		delete(after, v1alpha1.EventDrifted)
		return message(v1alpha1.EventRecovered, sent[v1alpha1.EventDrifted], v1alpha1.ReasonNoDrift, "the drift is gone"), after
	}
	return nil, after
}

// state is a current fact to notify, such as a failure. Its identity stays the same through retries and repeated checks.
type state struct {
	event                  v1alpha1.NotificationEvent
	identity, reason, text string
}

func states(ws *v1alpha1.TerraformWorkspace, status health.Status) []state {
	var all []state
	reported := status.Reported
	needsPerson := reported.Reason != v1alpha1.ReasonSuspended && reported.Reason != v1alpha1.ReasonOutsideApplyWindow
	if plan := ws.Status.PendingPlan; plan != nil && reported.Health == health.Waiting && needsPerson {
		all = append(all, state{v1alpha1.EventPlanWaiting, plan.ID, reported.Reason, reported.Message})
	}
	if reported.Health == health.Stalled || reported.Health == health.Retrying {
		identity := reported.Reason + " " + cmp.Or(ws.Status.Fingerprint, "invalid")
		all = append(all, state{v1alpha1.EventFailed, identity, reported.Reason, reported.Message})
	}
	if drifted := status.Drift; drifted != nil {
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
