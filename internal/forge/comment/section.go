package comment

import (
	"fmt"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
)

// section renders one workspace. Notes, deletes and verdicts get room first. The plan's text gets the rest,
// and always enough for the command that prints it whole.
func section(w Workspace, d Detail) part {
	heading := w.heading()
	facts := []part{paragraphs(w.Notes...)}
	if d.Plan != nil {
		facts = append(facts, removals(d.Plan).write, otherChanges(d.Plan).write, verdicts(d.Plan.Policies).write)
	}
	if strings.TrimSpace(d.Approval) != "" {
		facts = append(facts, paragraphs("Needs approval: "+d.Approval))
	}
	failure := listing{opening: "Failed:\n\n```text\n", closing: "```\n\n", lines: blockLines(d.Failure), rest: w.cut("failure", "logs")}
	facts = append(facts, failure.write)
	plan := listing{
		opening: "<details><summary>Plan</summary>\n\n```diff\n", closing: "```\n\n</details>\n\n",
		lines: asDiff(blockLines(d.Text)), rest: w.cut("plan", "show"),
	}
	if len(plan.lines) == 0 && d.Plan != nil && d.Plan.HasChanges {
		plan.unlisted = 1 // Its text was not stored, or is gone.
	}
	reserved := min(len(plan.write(maxBytes)), len(plan.rest(0)))
	return func(room int) string {
		room -= len(heading)
		body := share(room-reserved, facts...)
		body += plan.write(room - len(body))
		if body == "" {
			return ""
		}
		return heading + body
	}
}

func (w Workspace) heading() string { return "#### " + w.title() + "\n\n" }

// HasWholePlan reports whether the rendered text has a section for the workspace, with nothing of its plan left off.
func HasWholePlan(text string, w Workspace) bool {
	return strings.Contains(text, "\n"+w.heading()) && !strings.Contains(text, w.cut("plan", "show")(0))
}

// cut names the command that prints what was left off.
func (w Workspace) cut(what, verb string) func(int) string {
	command := fmt.Sprintf("loam %s %s -n %s --run %s", verb, w.Name, w.Namespace, w.Run)
	text := fmt.Sprintf("The %s is cut short. See all of it with %s.\n\n", what, code(command))
	return func(int) string { return text }
}

func removals(plan *v1alpha1.Plan) listing {
	l := listing{closing: "\n", rest: notShown("delete or replacement", "deletes or replacements")}
	for _, change := range plan.Changes {
		switch action := protocol.Action(change.Action); {
		case action == protocol.Delete:
			l.lines = append(l.lines, "- **Deletes** "+code(change.Address))
		case action == protocol.Replace && len(change.Attributes) > 0:
			l.lines = append(l.lines, "- **Replaces** "+code(change.Address)+", forced by "+code(strings.Join(change.Attributes, ", ")))
		case action == protocol.Replace:
			l.lines = append(l.lines, "- **Replaces** "+code(change.Address))
		}
	}
	l.unlisted = max(0, int(plan.Destroy)-len(l.lines))
	return l
}

// otherChanges names the changes that the table has no column for.
func otherChanges(plan *v1alpha1.Plan) listing {
	l := listing{
		opening: "It also:\n\n", closing: "\n",
		rest: notShown("forget, move, import or action", "forgets, moves, imports or actions"),
	}
	if plan.Add+plan.Change+plan.Destroy == 0 {
		l.opening = ""
	}
	for _, change := range plan.Changes {
		switch protocol.Action(change.Action) {
		case protocol.Create, protocol.Update, protocol.Replace, protocol.Delete:
		case protocol.Forget:
			l.lines = append(l.lines, "- **Forgets** "+code(change.Address))
		case protocol.Move:
			l.lines = append(l.lines, "- **Moves** "+code(change.From)+" to "+code(change.Address))
		case protocol.Import:
			l.lines = append(l.lines, "- **Imports** "+code(change.Address))
		case protocol.Invoke:
			l.lines = append(l.lines, "- **Invokes** "+code(change.Address))
		default:
			l.lines = append(l.lines, "- **Changes** "+code(change.Address)+" in a way that Loam does not know")
		}
	}
	l.unlisted = max(0, int(plan.Forget+plan.Move+plan.Import+plan.Invoke+plan.Unknown)-len(l.lines))
	return l
}

func verdicts(policies []v1alpha1.PolicyVerdict) listing {
	l := listing{rest: notShown("policy's verdict", "policies' verdicts")}
	for _, policy := range policies {
		line := "Policy " + code(policy.Name) + " " + verdict(policy)
		if message := prose(clip(policy.Message, maxCodeBytes)); message != "" {
			line += ": " + message
		}
		l.lines = append(l.lines, line+"\n")
	}
	return l
}

func verdict(policy v1alpha1.PolicyVerdict) string {
	switch denies := policy.Action == v1alpha1.PolicyDeny; {
	case denies && policy.Errored:
		return "could not judge, and **holds this plan** until it is mended"
	case denies:
		return "**denies this plan**"
	case policy.Errored:
		return "could not judge, and so requires approval"
	}
	return "requires approval"
}
