package pullrequest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// namedUnplanned is how many of the workspaces that are not planned a status names.
const namedUnplanned = 2

// bystander is a workspace that a merge can reach, although no request plans it.
type bystander struct {
	member
	// origin is the ref that its commits first come from: its own, or that at the start of its promotions.
	origin v1alpha1.GitRef
}

// standsBy reports whether a workspace that is no member is a bystander. A promoted one is, whatever forge its environment names.
func standsBy(ws *v1alpha1.TerraformWorkspace, servedHere bool) bool {
	ref := ws.Spec.Source.Ref
	return ref.PromoteFrom != nil || servedHere && ref.Tag == "" && ref.Commit == ""
}

// originOf follows promotions back. It stops at one that is broken or goes round.
func originOf(ws *v1alpha1.TerraformWorkspace, all map[client.ObjectKey]*v1alpha1.TerraformWorkspace) v1alpha1.GitRef {
	for range len(all) {
		from := ws.Spec.Source.Ref.PromoteFrom
		if from == nil || all[from.From(ws.Namespace)] == nil {
			break
		}
		ws = all[from.From(ws.Namespace)]
	}
	return ws.Spec.Source.Ref
}

// reachedBy reports whether a merge into the branch may reach the workspace. What cannot be ruled out may.
func (b bystander) reachedBy(branch string, tips map[string]tip) bool {
	switch defaultBranch := tips[""].Name; {
	case b.origin.Tag != "" || b.origin.Commit != "":
		return false
	case b.origin.Branch != "":
		return b.origin.Branch == branch
	case b.origin == v1alpha1.GitRef{} && defaultBranch != "":
		return defaultBranch == branchPrefix+branch
	}
	return true
}

// optedOut reports whether the workspace's owners want no part in requests.
func (b bystander) optedOut() bool {
	plan := b.ws.Spec.PullRequests.Plan
	return plan != nil && !*plan
}

// findUnplanned finds the bystanders whose inputs the code changes. One that cannot be checked holds up nothing.
func (r *Reconciler) findUnplanned(ctx context.Context, f *facts, code v1alpha1.PullRequestCode) {
	for _, b := range f.bystanders {
		switch effect, err := r.effectOn(ctx, f, b.member, code); {
		case err != nil:
			f.unchecked++
			f.wakeIn(pollRetry)
		case effect.Changes:
			f.unplanned = append(f.unplanned, b)
		}
	}
}

// leftOut is what a status adds about the workspaces that it does not cover. The lead is such as "not planned".
func leftOut(f *facts, lead string) (clauses []string) {
	if len(f.unplanned) > 0 {
		var keys []string
		for _, b := range f.unplanned[:min(len(f.unplanned), namedUnplanned)] {
			keys = append(keys, b.key().String())
		}
		clause := lead + ": " + strings.Join(keys, ", ")
		if more := len(f.unplanned) - len(keys); more > 0 {
			clause += fmt.Sprintf(" and %d more", more)
		}
		clauses = append(clauses, clause)
	}
	if f.unchecked > 0 {
		clauses = append(clauses, count(f.unchecked, "workspace")+" could not be checked")
	}
	return clauses
}

// anyUnplannedWanted reports whether a workspace is left out that did not ask to be.
func (f *facts) anyUnplannedWanted() bool {
	return slices.ContainsFunc(f.unplanned, func(b bystander) bool { return !b.optedOut() })
}

// whyUnplanned is the comment's note on a bystander that the request changes.
func whyUnplanned(b bystander) string {
	const lead = "This request changes its inputs, and Loam has not planned that. "
	switch ref := b.ws.Spec.Source.Ref; {
	case ref.PromoteFrom != nil:
		return fmt.Sprintf(lead+"It gets the merge by promotion from `%s`, and plans then, through its usual approvals.",
			ref.PromoteFrom.From(b.ws.Namespace))
	case ref.Semver != "":
		return lead + "It gets the merge with a release in its range, and plans then, through its usual approvals."
	}
	return lead + "It has `pullRequests.plan: false`, and plans after the merge, through its usual approvals."
}
