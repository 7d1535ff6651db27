package pullrequest

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/forge/comment"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	// commandsAtOnce bounds the calls that strangers' comments cause in one pass.
	commandsAtOnce = 10
	maxAnswerBytes = 1024
	usage          = "The commands are `loam plan`, `loam apply`, which may name workspaces, and `loam unlock`."
)

// handleCommands runs the new commands in order, and reports whether there were any. One that a forge error interrupts is retried.
func (r *Reconciler) handleCommands(ctx context.Context, f *facts) (handled bool) {
	status := &f.pr.Status
	var unread bool
	r.repositories.withRequest(f.pr, func(a *activity) { unread, a.unread = a.unread, false })
	// Before Loam has commented or found a workspace to plan, there is nothing that a command could refer to.
	nothingToReport := status.Told.CommentID == 0 && status.Trusted && len(status.Workspaces) == 0
	if !unread || len(f.members) == 0 || nothingToReport {
		return false
	}
	done := f.readComments(ctx)
	commands := 0
	for _, written := range f.comments {
		if written.ID <= status.LastComment {
			continue
		}
		if command, is := comment.Parse(written.Text); is {
			commands++
			if commands > commandsAtOnce || !r.handleCommand(ctx, f, written, command) {
				done = false
				break
			}
			handled = true
		}
		status.LastComment = written.ID
	}
	if !done {
		r.repositories.withRequest(f.pr, func(a *activity) { a.unread = true })
		f.wakeIn(pollRetry)
	}
	return handled
}

// readComments also finds Loam's own comment. If somebody edited it, its plans must be shown again before they can be applied.
func (f *facts) readComments(ctx context.Context) bool {
	if f.commentsRead {
		return true
	}
	f.comments, f.commentsRead = f.ask(func() ([]forge.Comment, error) { return f.forge.Comments(ctx, f.pr.Spec.Number) })
	status := &f.pr.Status
	for _, written := range f.comments {
		if !written.Own || !comment.IsReport(written.Text, f.pr.Spec.Forge) {
			continue
		}
		status.Told.CommentID = written.ID
		if names.Digest(written.Text) != status.Told.Text {
			status.Told.Report = ""
			for _, p := range f.partsThat(func(p part) bool { return p.Plan != nil }) {
				p.Plan.ShownAt = nil
			}
		}
		return true
	}
	if f.commentsRead {
		status.Told.Report = ""
	}
	return f.commentsRead
}

// handleCommand reports whether the command was answered.
func (r *Reconciler) handleCommand(ctx context.Context, f *facts, written forge.Comment, command comment.Command) bool {
	writer, answered := f.ask(func() (bool, error) { return f.forge.CanWrite(ctx, written.Author) })
	if !answered {
		return false
	}
	answer := "was not understood. " + usage
	switch {
	case !writer:
		answer = "was refused: it takes write access to the repository."
	case written.Edited: // Another writer may have put the words there.
		answer = "was refused: the comment was edited. Write a new one."
	case command.Verb == comment.Plan && len(command.Args) <= 1:
		answer = replan(f, written, strings.Join(command.Args, ""))
	case command.Verb == comment.Unlock && len(command.Args) == 0:
		answer = unlock(f)
	case command.Verb == comment.Apply:
		answer, answered = r.askToApply(ctx, f, written, command.Args)
		if !answered {
			return false
		}
	}
	f.answer(redact.Clip(fmt.Sprintf("`%s` by `%s` %s", quoted(written.Text), written.Author.Login, answer), maxAnswerBytes))
	return true
}

func quoted(command string) string {
	return redact.Clip(strings.Join(strings.Fields(strings.ReplaceAll(command, "`", "")), " "), 100)
}

// wroteAfter reports whether the comment's author could have seen what was shown then.
func wroteAfter(written forge.Comment, shown *metav1.Time) bool {
	return shown != nil && !written.CreatedAt.Before(shown.Time)
}

// replan trusts only the commit that the command can have meant: a push may have come between the two.
func replan(f *facts, written forge.Comment, commit string) string {
	status := &f.pr.Status
	switch {
	case commit != "" && !strings.EqualFold(commit, status.Head): // An author can make two commits whose ids start alike.
		return fmt.Sprintf("was refused: the newest commit is `%s`. Give its whole id, or none.", status.Head)
	case commit == "" && !status.Trusted && !wroteAfter(written, status.HeadShownAt):
		return fmt.Sprintf("was refused: it came before this comment named commit `%.12s`. Read that commit, and ask again.", status.Head)
	}
	status.Trusted = true
	for _, p := range f.partsThat(func(p part) bool { return !p.planning() && p.Apply == nil }) {
		forgetPlan(p.PullRequestWorkspace)
	}
	return "was accepted."
}

func unlock(f *facts) string {
	freed := false
	for i := range f.pr.Status.Workspaces {
		recorded := &f.pr.Status.Workspaces[i]
		freed = freed || recorded.Claimed || recorded.Apply != nil
		recorded.Claimed = false
		recorded.Apply = nil
	}
	if !freed {
		return "did nothing: this request holds no workspace."
	}
	return fmt.Sprintf("freed the workspaces. They go back to `%s`, through their usual approvals.", f.pr.Spec.BaseBranch)
}
