package webhook

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/text/bom"
)

// forge is how one kind of sender signs and names its events. Of several headers, the first that is present counts.
type forge struct {
	name             string
	signatureHeaders []string
	verify           func(signature string, token, body []byte) bool
	eventHeaders     []string
	events           events
}

// Gitea comes before GitHub, whose headers it also sends.
var forges = []forge{
	{
		name: "gitea", signatureHeaders: []string{"X-Gitea-Signature", "X-Forgejo-Signature"}, verify: signsDocument,
		eventHeaders: []string{"X-Gitea-Event", "X-Forgejo-Event"}, events: giteaEvents,
	},
	{
		name: "github", signatureHeaders: []string{"X-Hub-Signature-256"}, verify: signsBody,
		eventHeaders: []string{"X-GitHub-Event"}, events: githubEvents,
	},
	{
		name: "gitlab", signatureHeaders: []string{"X-Gitlab-Token"}, verify: isToken,
		eventHeaders: []string{"X-Gitlab-Event"}, events: gitlabEvents,
	},
	{
		name: "bitbucket", signatureHeaders: []string{"X-Hub-Signature"}, verify: signsBody,
		eventHeaders: []string{"X-Event-Key"}, events: bitbucketEvents,
	},
	{name: "generic", signatureHeaders: []string{"X-Loam-Signature"}, verify: signsBody},
}

// forgeOf identifies the sender by the request's path or, for the path /, by its headers.
func forgeOf(r *http.Request) (forge, bool) {
	path := strings.TrimSuffix(r.URL.Path, "/")
	for _, f := range forges {
		headersMatch := f.eventHeaders == nil || firstHeader(r, f.eventHeaders) != ""
		if path == "/hooks/"+f.name || path == "" && headersMatch {
			return f, true
		}
	}
	return forge{}, false
}

// eventFilter is nil for an event that Loam ignores.
func (f forge) eventFilter(r *http.Request) func(payload) bool {
	if f.eventHeaders == nil {
		return always
	}
	return f.events[firstHeader(r, f.eventHeaders)]
}

func firstHeader(r *http.Request, names []string) string {
	for _, name := range names {
		if value := r.Header.Get(name); value != "" {
			return value
		}
	}
	return ""
}

func signsBody(signature string, token, body []byte) bool {
	mac := hmac.New(sha256.New, token)
	mac.Write(body)
	given, err := hex.DecodeString(strings.TrimPrefix(signature, "sha256="))
	return err == nil && hmac.Equal(given, mac.Sum(nil))
}

// signsDocument is for Gitea, which signs the JSON inside a form, where GitHub signs the form.
func signsDocument(signature string, token, body []byte) bool {
	inner, err := document(body)
	return err == nil && signsBody(signature, token, inner)
}

// isToken compares hashes, so that its time does not tell the token's length.
func isToken(signature string, token, _ []byte) bool {
	given, wanted := sha256.Sum256([]byte(signature)), sha256.Sum256(token)
	return hmac.Equal(given[:], wanted[:])
}

// document is a body's JSON. Content-Type is no guide, because curl calls every body a form.
func document(body []byte) ([]byte, error) {
	field, isForm := bytes.CutPrefix(body, []byte("payload="))
	if !isForm {
		return body, nil
	}
	text, err := url.QueryUnescape(string(field))
	return []byte(text), err
}

type link struct{ Href string }

// payload has the fields where the forges put a repository's URLs. For a request from a fork, they are those of its target.
type payload struct {
	activity

	URL     string   // generic
	Project struct { // GitLab
		HTTP string `json:"git_http_url"`
		SSH  string `json:"git_ssh_url"`
	}
	Repository struct {
		HTTP  string `json:"clone_url"` // GitHub and Gitea
		SSH   string `json:"ssh_url"`
		Links struct {
			HTML  link   // Bitbucket Cloud
			Clone []link // Bitbucket Data Center
		}
	}
}

func readPayload(body []byte) (payload, error) {
	var p payload
	text, err := document(body)
	if err == nil {
		err = json.Unmarshal(bom.Decode(text), &p)
	}
	if err != nil {
		return p, fmt.Errorf("the body is not an event in JSON: %w", err)
	}
	return p, nil
}

// repositories are the distinct identities of the clone URLs.
func (p payload) repositories() ([]string, error) {
	urls := []string{p.URL, p.Project.HTTP, p.Project.SSH, p.Repository.HTTP, p.Repository.SSH, p.Repository.Links.HTML.Href}
	for _, clone := range p.Repository.Links.Clone {
		urls = append(urls, clone.Href)
	}
	var found []string
	for _, raw := range urls {
		if len(raw) > maxURL || len(p.Repository.Links.Clone) > maxURLs {
			return nil, fmt.Errorf("a push may name %d clone URLs of %d bytes each; send fewer or shorter ones", maxURLs, maxURL)
		}
		if identity := giturl.Identity(strings.TrimSpace(raw)); identity != "" {
			found = append(found, identity)
		}
	}
	if len(found) == 0 {
		return nil, errors.New(`the body has no valid clone URL; send a forge's push event, or {"url": "CLONE_URL"}`)
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}
