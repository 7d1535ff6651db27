package protocol

// The artifacts of the tasks that a person asks of the state.
const (
	// Answer goes to the person who asked, and to nobody else.
	Answer Artifact = "answer"
	// Upload is the state that a person pushes.
	Upload Artifact = "upload"
	// StateBefore is the state as it was before a person last changed it.
	StateBefore Artifact = "state-before"
)

// StateRequest is what those tasks work from.
type StateRequest struct {
	Addresses []string `json:"addresses,omitempty"`
	ImportID  string   `json:"importID,omitempty"`
	Before    bool     `json:"before,omitempty"`
	// Lineage, if set, is the one that the workspace's resources are recorded under.
	Lineage string `json:"lineage,omitempty"`
}
