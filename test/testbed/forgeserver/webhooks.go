package forgeserver

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
)

// event is a push, a new pipeline, or something that happened to a request.
type event struct {
	branch, before, after string
	// action is in GitHub's words.
	action   string
	request  *request
	comment  *comment
	review   *review
	pipeline *pipeline
}

type webhook struct {
	name string
	body []byte
}

var webhookClient = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

// change runs act under the lock, and returns the webhooks that it calls for.
func (r *repository) change(act func()) (hooks []webhook) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = nil
	act()
	for _, e := range r.events {
		switch {
		case r.WebhookURL == "":
		case r.Kind == control.GitHub:
			hooks = append(hooks, gitHubView{r, r.server.GitURL}.webhook(e))
		case e.action != "deleted":
			hooks = append(hooks, gitLabView{r, r.server.GitURL}.webhook(e))
		}
	}
	return hooks
}

// send tries each webhook once, as the forges do.
func (r *repository) send(hooks []webhook) error {
	for _, hook := range hooks {
		post, err := http.NewRequest(http.MethodPost, r.WebhookURL, bytes.NewReader(hook.body))
		if err != nil {
			return err
		}
		r.sign(post.Header, hook)
		response, err := webhookClient.Do(post)
		if err != nil {
			return err
		}
		response.Body.Close()
		if response.StatusCode >= http.StatusMultipleChoices {
			return fmt.Errorf("the webhook %s of %s got %s", hook.name, r.Name, response.Status)
		}
	}
	return nil
}

func (r *repository) sign(header http.Header, hook webhook) {
	header.Set("Content-Type", "application/json")
	if r.Kind == control.GitLab {
		header.Set("X-Gitlab-Event", hook.name)
		header.Set("X-Gitlab-Token", r.WebhookSecret)
		return
	}
	mac := hmac.New(sha256.New, []byte(r.WebhookSecret))
	mac.Write(hook.body)
	header.Set("X-GitHub-Event", hook.name)
	header.Set("X-GitHub-Delivery", rand.Text())
	header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
}

type pushPayload struct {
	Ref    string `json:"ref,omitempty"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

func (e event) push() pushPayload { return pushPayload{"refs/heads/" + e.branch, e.before, e.after} }

type gitHubIssue struct {
	Number int64 `json:"number"`
	// Pull tells a pull request from an issue.
	Pull map[string]string `json:"pull_request"`
}

type gitHubPayload struct {
	pushPayload
	Action     string           `json:"action,omitempty"`
	Number     int64            `json:"number,omitempty"`
	Pull       gitHubWholePull  `json:"pull_request,omitzero"`
	Issue      gitHubIssue      `json:"issue,omitzero"`
	Comment    gitHubComment    `json:"comment,omitzero"`
	Review     gitHubReview     `json:"review,omitzero"`
	Repository gitHubRepository `json:"repository"`
}

func (v gitHubView) webhook(e event) webhook {
	name, p := "pull_request", gitHubPayload{Action: e.action, Repository: v.repository("")}
	switch {
	case e.request == nil:
		name, p.pushPayload = "push", e.push()
	case e.comment != nil:
		name, p.Comment = "issue_comment", v.comment(e.comment)
		p.Issue = gitHubIssue{e.request.number, map[string]string{"html_url": v.pullURL(e.request)}}
	case e.review != nil:
		name, p.Action, p.Pull, p.Review = "pull_request_review", "submitted", v.wholePull(e.request), v.review(e.review)
		p.Review.State = strings.ToLower(p.Review.State)
		if e.review.verdict == control.Dismiss {
			p.Action = "dismissed"
		}
	default:
		p.Number, p.Pull = e.request.number, v.wholePull(e.request)
	}
	return webhook{name, encode(p)}
}

type gitLabAttributes struct {
	ID           int64  `json:"id"`
	IID          int64  `json:"iid,omitempty"`
	Action       string `json:"action,omitempty"`
	State        string `json:"state,omitempty"`
	SourceBranch string `json:"source_branch,omitempty"`
	TargetBranch string `json:"target_branch,omitempty"`
	Note         string `json:"note,omitempty"`
	NoteableType string `json:"noteable_type,omitempty"` //nolint:misspell // GitLab spells it so.
}

type gitLabPayload struct {
	pushPayload
	Kind       string           `json:"object_kind"`
	Project    gitLabProject    `json:"project"`
	Attributes gitLabAttributes `json:"object_attributes,omitzero"`
	Request    gitLabAttributes `json:"merge_request,omitzero"`
}

func (v gitLabView) webhook(e event) webhook {
	p := gitLabPayload{Project: v.project()}
	p.Project.CloneURL, p.Project.HookCloneURL = "", p.Project.CloneURL
	if e.pipeline != nil {
		p.Kind, p.Attributes = "pipeline", gitLabAttributes{ID: e.pipeline.id}
		return webhook{"Pipeline Hook", encode(p)}
	}
	q := e.request
	if q == nil {
		p.Kind, p.pushPayload = "push", e.push()
		return webhook{"Push Hook", encode(p)}
	}
	request := gitLabAttributes{ID: q.id, IID: q.number, State: mergeRequestState(q), SourceBranch: q.Branch, TargetBranch: q.Base}
	if e.comment != nil {
		p.Kind, p.Request = "note", request
		p.Attributes = gitLabAttributes{ID: e.comment.id, Action: e.gitLabAction(), Note: e.comment.text, NoteableType: "MergeRequest"}
		return webhook{"Note Hook", encode(p)}
	}
	p.Kind, p.Attributes = "merge_request", request
	p.Attributes.Action = e.gitLabAction()
	return webhook{"Merge Request Hook", encode(p)}
}

func (e event) gitLabAction() string {
	switch {
	case e.action == "created":
		return "create"
	case e.action == "opened":
		return "open"
	case e.action == "closed" && e.request.merged():
		return "merge"
	case e.action == "closed":
		return "close"
	case e.review != nil && e.review.verdict == control.Approve:
		return "approved"
	case e.review != nil && e.review.verdict == control.Dismiss:
		return "unapproved"
	}
	return "update"
}
