package protocol

// MaxReportedActions bounds each list of Actions.
const MaxReportedActions = 50

// Actions is what became of an apply's action blocks, by address.
type Actions struct {
	Succeeded []string `json:"succeeded,omitempty"`
	// Unfinished actions failed, were interrupted, or were left out after their resource had changed.
	Unfinished []string `json:"unfinished,omitempty"`
}
