package webhook

import (
	"slices"

	"github.com/loam-operator/loam/internal/forge/comment"
)

// events maps the name of an event to a filter. A payload that passes it is treated as a push to its repository.
type events map[string]func(payload) bool

var (
	giteaEvents  = events{"push": always, "create": always, "delete": always}
	githubEvents = events{
		"push": always, "create": always, "delete": always, "pull_request": changesPullRequest, "pull_request_review": withdrawsApproval,
		"issue_comment": isGitHubCommand,
	}
	gitlabEvents = events{
		"Push Hook": always, "Tag Push Hook": always, "Merge Request Hook": always, "Pipeline Hook": always, "Note Hook": isGitLabCommand,
	}
	bitbucketEvents = events{"repo:push": always, "repo:refs_changed": always, "mirror:repo_synchronized": always}
)

// activity has the fields in which the forges say what happened to a pull request.
type activity struct {
	Action string // GitHub
	Issue  struct {
		PullRequest *struct{} `json:"pull_request"`
	}
	Comment struct{ Body string }
	Review  struct{ State string }

	Attributes struct { // GitLab
		Action, Note string
		On           string `json:"noteable_type"` //nolint:misspell // GitLab spells it so.
		System       bool
	} `json:"object_attributes"`
}

func always(payload) bool { return true }

func changesPullRequest(p payload) bool {
	return slices.Contains([]string{"opened", "reopened", "synchronize", "closed", "edited", "converted_to_draft"}, p.Action)
}

func withdrawsApproval(p payload) bool {
	return p.Action == "dismissed" || p.Action == "submitted" && p.Review.State == "changes_requested"
}

func isGitHubCommand(p payload) bool {
	return p.Action == "created" && p.Issue.PullRequest != nil && isCommand(p.Comment.Body)
}

// isGitLabCommand takes a note without an action as new, since older servers send none.
func isGitLabCommand(p payload) bool {
	note := p.Attributes
	return (note.Action == "" || note.Action == "create") && note.On == "MergeRequest" && !note.System && isCommand(note.Note)
}

func isCommand(text string) bool {
	_, is := comment.Parse(text)
	return is
}
