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

// DismissAnnotation dismisses the failed actions whose id is its value.
const DismissAnnotation = "loam.dev/dismiss"

// FailedActions are `action` blocks that were due and did not succeed. The state has no trace of them, so no plan brings them back.
type FailedActions struct {
	// What the annotation `loam.dev/dismiss` must say to dismiss them. It changes with each new failure.
	ID string `json:"id"`
	// The last run in which one failed.
	Run string `json:"run"`
	// That run's error.
	// +optional
	Message string `json:"message,omitempty"`
	// The first 20 addresses. Each goes when an apply has invoked it with success.
	// +optional
	Addresses []string `json:"addresses,omitempty"`
	// Whether there are more than these. Only a dismissal ends those.
	// +optional
	More bool `json:"more,omitempty"`
}

// ActionReport is what became of an apply's `action` blocks.
type ActionReport struct {
	// The first 50 whose invocations all succeeded.
	// +optional
	Succeeded []string `json:"succeeded,omitempty"`
	// The first 50 that failed, were interrupted, or were left out after their resource had changed.
	// +optional
	Unfinished []string `json:"unfinished,omitempty"`
}
