package v1alpha1

// Trigger is why Loam made a run. It is stored in CauseAnnotation, and shown to people as it is.
type Trigger string

// The triggers that controllers act on. Existing runs carry these texts, so they cannot be reworded.
const (
	// TriggerRequested is a new value of the workspace's ReconcileAnnotation.
	TriggerRequested Trigger = "a run was requested"
	// TriggerOrdered is a pull request's ApplyOrder.
	TriggerOrdered Trigger = "a comment on a pull request asked for it"
)

// Trigger is empty for a run that a person made.
func (r *TerraformRun) Trigger() Trigger { return Trigger(r.Annotations[CauseAnnotation]) }
