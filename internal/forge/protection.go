package forge

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// The kinds of commit status that Loam sets on an open request. Each is named NAME/KIND.
const (
	PlanStatus  = "plan"
	ApplyStatus = "apply"
)

// Protection is what the forge's rules say about merging a request, leaving aside Loam's own statuses.
type Protection struct {
	// Unmet says what the request lacks, such as "it is a draft". It is empty if the rules are met.
	Unmet string
	// Undecided is set while the forge cannot tell yet.
	Undecided bool
	// NeedsPlan is set if the rules require Loam's plan status to succeed.
	NeedsPlan bool
}

const isDraft = "it is a draft"

func unmet(format string, args ...any) Protection {
	return Protection{Unmet: fmt.Sprintf(format, args...)}
}

// MergeRight is whether somebody may merge into a branch.
type MergeRight struct {
	Granted bool
	// Hidden is set when the forge does not show Loam the rule, and says what is missing.
	Hidden string
}

func (r *repository) Protection(ctx context.Context, request v1alpha1.PullRequestFacts, name string) (Protection, error) {
	if err := r.checkCommit(request.Head); err != nil {
		return Protection{}, err
	}
	protection, err := r.api.protection(ctx, request, name)
	return protection, r.toRequestProblem(ctx, readProtection, request.Number, err)
}

func (r *repository) MergeRight(ctx context.Context, user v1alpha1.ForgeUser, branch string) (MergeRight, error) {
	if writes, err := r.CanWrite(ctx, user); !writes || err != nil {
		return MergeRight{}, err
	}
	right, err := r.api.mergeRight(ctx, user, branch)
	return right, r.toProblem(readProtection, err)
}

// check is a commit status, a check run or a job.
type check struct {
	name string
	// state is in the forge's words.
	state  string
	passed bool
}

// judgeChecks finds the first required check that has not passed. Of several with one name, all must have.
func judgeChecks(required []string, reported []check, own string) Protection {
	for _, name := range required {
		if isOwn(name, own) {
			continue
		}
		named := slices.DeleteFunc(slices.Clone(reported), func(c check) bool { return c.name != name })
		if len(named) == 0 {
			return unmet("the required check `%s` has not reported", oneLine(name, maxQuoted))
		}
		for _, c := range named {
			if !c.passed && !awaitsAnotherLoam(c, reported) {
				return unmet("the required check `%s` has the state `%s`", oneLine(name, maxQuoted), oneLine(c.state, maxQuoted))
			}
		}
	}
	return Protection{NeedsPlan: slices.Contains(required, own+"/"+PlanStatus)}
}

func isOwn(status, own string) bool {
	return status == own+"/"+PlanStatus || status == own+"/"+ApplyStatus
}

// awaitsAnotherLoam reports whether c is the pending apply status of another Loam installation.
// If each waited for the other's apply, neither would start.
func awaitsAnotherLoam(c check, reported []check) bool {
	other, isApply := strings.CutSuffix(c.name, "/"+ApplyStatus)
	return isApply && c.state == string(Pending) && slices.ContainsFunc(reported, func(c check) bool { return c.name == other+"/"+PlanStatus })
}

func namesOf(checks []check) (names []string) {
	for _, c := range checks {
		names = append(names, c.name)
	}
	return names
}

// forbiddenOrMissing reports whether the forge keeps something from the credential, or has no such thing.
func forbiddenOrMissing(err error) bool {
	return notFound(err) || refusedWith(err, http.StatusForbidden, "")
}
