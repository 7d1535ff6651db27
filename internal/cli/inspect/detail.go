package inspect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/rules/health"
	"github.com/loam-operator/loam/internal/text/printable"
)

// detail is one workspace, explained.
type detail struct {
	summary
	Source    string   `json:"source"`
	State     string   `json:"state,omitempty"`
	DependsOn []string `json:"dependsOn,omitempty"`
	// Warnings are the problems that Message does not mention.
	Warnings    []string              `json:"warnings,omitempty"`
	Unaccounted *v1alpha1.Unaccounted `json:"unaccounted,omitempty"`
	Next        []advice              `json:"next,omitempty"`
}

// advice is a command that the user can run next.
type advice struct {
	Command string `json:"command"`
	Purpose string `json:"purpose"`
}

func describe(ws *workspace) detail {
	d := detail{summary: summarise(ws), Source: source(ws.Spec.Source), State: ws.Status.State.Location, Unaccounted: ws.Status.Unaccounted}
	for _, key := range ws.Upstreams() {
		d.DependsOn = append(d.DependsOn, strings.TrimPrefix(key.String(), ws.Namespace+"/"))
	}
	d.Warnings = health.Of(ws).Warnings
	d.Next = advise(ws, d.summary)
	return d
}

func source(s v1alpha1.Source) string {
	text := s.URL
	if s.Path != "" {
		text += ", folder " + s.Path
	}
	if ref := cmp.Or(s.Ref.Branch, s.Ref.Tag, s.Ref.Commit, s.Ref.Semver); ref != "" {
		text += ", at " + ref
	}
	if from := s.Ref.PromoteFrom; from != nil {
		text += ", promoted from " + from.Name
	}
	return text
}

func advise(ws *workspace, s summary) []advice {
	loam := func(verb, purpose string) advice {
		return advice{fmt.Sprintf("loam %s %s -n %s", verb, ws.Name, ws.Namespace), purpose}
	}
	environment := advice{"kubectl describe tfenv " + ws.Spec.Environment, "see the environment's settings and status"}
	edit := advice{
		fmt.Sprintf("kubectl edit tfws %s -n %s", ws.Name, ws.Namespace),
		"mend what the message names, there or in git; Loam notices by itself",
	}
	keep := loam("keep", "let the workspace go, and keep its resources")
	reason := problem.Reason(s.Reason)
	runFailed := ws.Status.LastFailure != nil && ws.Status.LastFailure.Reason == s.Reason
	driftCheckFailed := ws.Status.Drift.Failure != nil && s.Health == health.Degraded
	environmentAtFault := reason == problem.NotAllowed || reason == problem.EnvironmentInvalid || reason == problem.AssumeRoleFailed
	switch {
	case reason == health.ReasonUnseen:
		return []advice{{"loam doctor", "if this lasts, the manager is stopped"}}
	case ws.Spec.Suspend && (s.Health == health.Ready || reason == v1alpha1.ReasonSuspended):
		return []advice{loam("resume", "let Loam plan and apply again")}
	case s.Health == health.Ready:
		return nil
	case ws.Status.Hold != nil && (reason == v1alpha1.ReasonHeld || reason == problem.PlanChanged):
		return []advice{request(ws)}
	case ws.Status.Hold != nil && s.Health == health.Stalled && runFailed:
		return []advice{loam("logs", "read the run's log"), request(ws)}
	case ws.Status.Destroy != nil && reason == v1alpha1.ReasonAwaitingApproval:
		return []advice{loam("approve", "read the plan, and destroy the resources"), keep}
	case ws.Status.Destroy != nil && reason == problem.Cancelled:
		return []advice{loam("reconcile", "plan the destroy again"), keep}
	case ws.Status.Destroy != nil && reason == v1alpha1.ReasonDeleting && s.Health == health.Waiting:
		return []advice{loam("graph", "see what depends on it"), keep}
	case reason == v1alpha1.ReasonAwaitingApproval:
		return []advice{loam("approve", "read the plan, and approve it"), loam("cancel", "drop the plan")}
	case reason == problem.ActionFailed && ws.Status.FailedActions != nil:
		return []advice{loam("logs --run "+ws.Status.FailedActions.Run, "read the failed run's log"), loam("dismiss", "go on without the action")}
	case reason == problem.StateLocked:
		return []advice{loam("unlock", "free the lock, once you know that its holder is gone")}
	case reason == problem.Cancelled:
		return []advice{loam("reconcile", "make a new plan")}
	case reason.Awaited() || reason == problem.DependencyCycle:
		return []advice{loam("graph", "see the workspaces around this one")}
	case reason == v1alpha1.ReasonCheckFailed:
		return []advice{loam("logs", "read the run's log"), loam("reconcile", "look again now, and apply what differs")}
	case reason == v1alpha1.ReasonDriftDetected || reason == v1alpha1.ReasonNeverSettles:
		return []advice{loam("show", "see what differs"), loam("reconcile", "apply the code again")}
	case s.Health == health.Waiting || environmentAtFault:
		return []advice{environment}
	case s.Health == health.Working:
		return []advice{loam("logs -f", "follow the run")}
	case reason == problem.PolicyDenied:
		return []advice{loam("show", "see the plan that was denied"), environment}
	case runFailed, driftCheckFailed:
		return []advice{loam("logs", "read the run's log"), loam("reconcile", "try again now; a push or an edit does so too")}
	}
	return []advice{edit}
}

func request(ws *workspace) advice {
	return advice{
		"kubectl get tfpr " + ws.Status.Hold.PullRequest.Name,
		"find the pull request; merge or close it, or comment `loam apply` or `loam unlock` on it",
	}
}

func (c *statusCommand) printDetail(d detail) error {
	if c.output.JSON {
		return c.PrintJSON(d)
	}
	_, err := fmt.Fprint(c.Out, d.text(term.For(c.Out)))
	return err
}

func (d detail) text(style term.Style) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s\n", style.Bold(d.Namespace+"/"+d.Name), paint(d.Health, style)(printable.Line(d.state())))
	for _, paragraph := range append([]string{d.Message}, d.Warnings...) {
		fmt.Fprintf(&text, "\n  %s\n", strings.ReplaceAll(printable.Clean(strings.TrimSpace(paragraph)), "\n", "\n  "))
	}
	var facts, steps [][]term.Cell
	fact := func(known bool, label, format string, args ...any) {
		if known {
			facts = append(facts, []term.Cell{{Text: label, Paint: style.Dim}, {Text: fmt.Sprintf(format, args...)}})
		}
	}
	fact(true, "Environment", "%s", d.Environment)
	fact(true, "Source", "%s", d.Source)
	fact(d.Commit != "", "Applied", "commit %s, %s ago", d.applied(), age(&d.AppliedAt))
	fact(d.HeldBy != "", "Held by", "%s, until it is merged, closed or unlocked", d.HeldBy)
	fact(d.PendingPlan.ID != "", "Waiting plan", "%s (%s), of run %s", d.PendingPlan.ID, d.PendingPlan.Signs(), d.PendingPlan.Run)
	fact(d.State != "", "State", "%s", d.State)
	fact(len(d.DependsOn) > 0, "Depends on", "%s", strings.Join(d.DependsOn, ", "))
	text.WriteString("\n" + term.Table(facts, 0))
	text.WriteString(unaccountedText(d.Unaccounted, style))
	for _, next := range d.Next {
		steps = append(steps, []term.Cell{{}, {Text: next.Command}, {Text: "# " + next.Purpose, Paint: style.Dim}})
	}
	if len(steps) > 0 {
		text.WriteString("\n" + style.Bold("What to do") + "\n" + term.Table(steps, 0))
	}
	return text.String()
}
