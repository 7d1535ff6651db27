package v1alpha1

// FailedApply is an apply that stopped after it may have changed something.
type FailedApply struct {
	// The run's name.
	Run string `json:"run"`
	// Why it stopped, as a condition's reason.
	Reason string `json:"reason"`
	// What happened, and what to do.
	Message string `json:"message"`
}
