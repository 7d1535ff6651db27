package engine

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/loam-operator/loam/internal/problem"
)

// Failure is a command that did not succeed.
type Failure struct {
	Command     string
	Diagnostics []Diagnostic
	// Ending says how the process ended.
	Ending string
	// Killed is set when a signal ended it.
	Killed bool
	// UnsavedState is the state that an apply could not write to its backend.
	UnsavedState []byte
}

func (f *Failure) Error() string { return f.Command + " failed: " + f.Ending }

// hasDiagnostic reports whether err is a Failure with a diagnostic that contains the phrase.
func hasDiagnostic(err error, phrase string) bool {
	failure, failed := errors.AsType[*Failure](err)
	return failed && slices.ContainsFunc(failure.Diagnostics, func(d Diagnostic) bool { return strings.Contains(d.text(), phrase) })
}

// missingSchema lists how the engines say that a provider has no schema for a type.
var missingSchema = regexp.MustCompile(`(?i)does not support (\w+ ){1,3}"|` +
	`(no|missing) (\w+ ){0,3}schema|not found in the provider schema|unsupported resource type|support resource type`)

// LacksSchema reports whether a command failed on a type that it has no schema for.
func LacksSchema(err error) bool {
	failure, failed := errors.AsType[*Failure](err)
	return failed && slices.ContainsFunc(failure.Diagnostics, func(d Diagnostic) bool { return missingSchema.MatchString(d.text()) })
}

func (d Diagnostic) text() string { return oneLine(d.Summary + " " + d.Detail) }

// Site is what a message needs to know about a run.
type Site struct {
	// Reason is for failures that have none of their own.
	Reason problem.Reason
	// Program is the engine's executable, and Version its version.
	Program, Version string
	// Repository is the checkout's absolute path, and Dir the working folder within it.
	Repository, Dir string
	Now             time.Time
}

const describedErrors = 3

var (
	stalePlan = regexp.MustCompile(`^Saved plan (is stale|does not match)|^Inconsistent dependency lock file|` +
		`^Invalid plan file|plan files cannot be transferred`)
	badChecksum  = regexp.MustCompile(`(doesn't|does not) match any of the checksums`)
	badEngine    = regexp.MustCompile(`^(Unsupported (Terraform|OpenTofu) Core version|Incompatible module)`)
	badVariable  = regexp.MustCompile(`^(No value for required variable|Invalid value for (input )?variable|Required variable not set)`)
	badSelection = regexp.MustCompile(`does not match configured version constraint|no available releases match`)
	// needsEdit lists errors in the code that come with a resource's address, or without a place.
	needsEdit = regexp.MustCompile(`^(Cycle|Unsupported |Missing required |Incorrect attribute|Conflicting configuration|expected |` +
		`Invalid (Attribute|combination|resource type|data source)|Instance cannot be destroyed|Resource instance cannot be destroyed|` +
		`Unreadable module directory|Failed to read variables file)`)
	// maybeTransient lists errors that have a place in the code, and a cause outside of it.
	maybeTransient = regexp.MustCompile(`(?i)download|registry|remote|retriev|condition failed|credential|failed to (query|install|load)`)
)

// Problem explains the failure. The message is neither redacted nor clipped.
func (f *Failure) Problem(site Site) *problem.Problem {
	if f.Killed {
		return problem.Retry(problem.Interrupted,
			"the engine was ended during %s (%s), most often for lack of memory; raise the environment's runner.resources if it happens again",
			f.Command, f.Ending)
	}
	if lock := f.heldLock(); lock != nil {
		return lock.problem(site.Now)
	}
	what := f.Command + " failed: " + f.Describe(site)
	for _, d := range f.Diagnostics {
		text := d.text()
		switch program := d.missingProgram(); {
		case f.Command == "apply" && stalePlan.MatchString(text):
			return problem.Retry(problem.PlanStale, "the plan no longer fits, and nothing was applied: %s. A new plan is needed.", f.Describe(site))
		case program != "":
			// The remedy comes first, because a long output is clipped.
			return problem.Retry(site.Reason, "%s failed: %s was not found. "+
				"Set the environment's runner.image to an image that has it, or correct the command. The error: %s",
				f.Command, program, f.Describe(site))
		case badChecksum.MatchString(text):
			return site.ChecksumProblem(what)
		case badEngine.MatchString(d.Summary):
			return problem.New(site.Reason,
				"%s. This run used %s %s; set engine.version to a version that required_version allows.", what, site.Program, site.Version)
		case f.Command != "apply" && badVariable.MatchString(text):
			return problem.New(problem.InvalidVariable, "%s. Correct the workspace's variables, or their declaration.", what)
		case f.Command != "apply" && (d.inCode() || badSelection.MatchString(text)):
			return problem.New(site.Reason, "%s. Correct the code and push it.", what)
		}
	}
	return problem.Retry(site.Reason, "%s. The run's log has the rest; remove the cause if it does not pass by itself.", what)
}

// ChecksumProblem adds the next step to what says that a provider does not match the lock file.
func (s Site) ChecksumProblem(what string) *problem.Problem {
	return problem.New(s.Reason,
		"%s. Run `%s providers lock -platform=linux_%s` in %s, with a -platform for each of your own machines too, and commit %s.",
		what, s.Program, runtime.GOARCH, path.Clean(s.Dir), LockFileName)
}

// inCode reports whether only a change to the code can fix the error.
// Errors at a resource's address or in a provider block come from a provider, and may be transient.
func (d Diagnostic) inCode() bool {
	if needsEdit.MatchString(d.Summary) {
		return true
	}
	fromPlugin := d.Address != "" || strings.HasPrefix(d.Snippet.Context, "provider ")
	return d.Range.Filename != "" && !fromPlugin && !maybeTransient.MatchString(d.Summary)
}

// Describe lists the first errors, with paths relative to the repository.
func (f *Failure) Describe(site Site) string {
	var all []string
	for _, d := range f.Diagnostics {
		if strings.Contains(d.Summary, "encountered problems during initiali") {
			continue // It only announces the errors that follow.
		}
		if text := strings.TrimRight(oneLine(d.describe(site.locate(d.Range.Filename))), "."); !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	if more := len(all) - describedErrors; more > 0 {
		all = append(all[:describedErrors], fmt.Sprintf("and %d more", more))
	}
	return cmp.Or(strings.Join(all, "; "), f.Ending)
}

// locate is empty for a file outside of the repository, which is one that the runner wrote.
func (s Site) locate(file string) string {
	switch {
	case file == "":
		return ""
	case path.IsAbs(file):
		file = strings.TrimPrefix(file, s.Repository+"/")
	default:
		file = path.Join(s.Dir, file)
	}
	if !filepath.IsLocal(file) {
		return ""
	}
	return file
}
