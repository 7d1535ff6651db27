// Package comment writes Loam's comment on a pull request, and reads the commands in other people's.
package comment

import "github.com/loam-operator/loam/api/v1alpha1"

// Report is what the comment says. Every string is untrusted plain text. In a note or a headline, `this` is set as code.
type Report struct {
	// Name is that of the environments' forge. It tells this comment from that of another Loam.
	Name     string
	Headline string
	// Notes come before the table, and Advice after the plans.
	Notes, Advice []string
	Workspaces    []Workspace
}

// Workspace is one row of the table.
type Workspace struct {
	Namespace, Name, Environment string
	// State is a few words, such as "planned".
	State  string
	Failed bool
	// Counts is nil without a plan.
	Counts *v1alpha1.ChangeCounts
	// Notes are whole sentences about this workspace.
	Notes []string
	// Run is the run that planned, or failed to. It is empty if none has ended.
	Run string
}

// Detail is what a run left. It is read only for the workspaces that the comment has room for.
type Detail struct {
	// Plan has the first changes, deletes and replacements first, and the policies' verdicts. It is nil if the run made none.
	Plan *v1alpha1.Plan
	// Text is the plan as the engine printed it, redacted.
	Text string
	// Failure is why the run failed.
	Failure string
	// Approval says why the plan will wait for approval, if it will.
	Approval string
}
