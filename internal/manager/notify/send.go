package notify

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/waits"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	sendTimeout = 10 * time.Second
	// Slack refuses a longer text in a block.
	maxSlackBytes = 2900
)

// sender follows no redirect, which would deliver the message to a URL that is not in the Secret.
var sender = &http.Client{
	Timeout: sendTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Destination is where messages go. Its URL is a secret, and is in no error.
type Destination struct {
	kind       v1alpha1.NotificationType
	url, token string
}

// Open reads a destination's Secret from namespace.
func Open(ctx context.Context, live client.Reader, namespace string, spec v1alpha1.Notification) (Destination, error) {
	secret := &corev1.Secret{}
	key := client.ObjectKey{Namespace: namespace, Name: spec.SecretRef.Name}
	if err := live.Get(ctx, key, secret); client.IgnoreNotFound(err) != nil {
		return Destination{}, err
	}
	d := Destination{spec.Type, strings.TrimSpace(string(secret.Data["url"])), strings.TrimSpace(string(secret.Data["token"]))}
	parsed, err := url.Parse(d.url)
	isHTTP := err == nil && parsed.Host != "" && (parsed.Scheme == "https" || parsed.Scheme == "http")
	if !isHTTP {
		return d, problem.New(problem.ValueNotFound, "notification %s needs Secret %s with an http or https URL under the key url",
			spec.Name, key)
	}
	if d.kind == v1alpha1.NotifyWebhook && d.token == "" {
		return d, problem.New(problem.ValueNotFound, "notification %s needs a signing key in Secret %s, under the key token", spec.Name, key)
	}
	return d, nil
}

// Send delivers a message once.
func (d Destination) Send(ctx context.Context, message *Message, now time.Time) error {
	body, err := json.Marshal(message)
	if d.kind == v1alpha1.NotifySlack {
		body, err = json.Marshal(forSlack(message))
	}
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.url, bytes.NewReader(body))
	if err != nil {
		return errors.New("the URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	if d.kind == v1alpha1.NotifyWebhook {
		timestamp := strconv.FormatInt(now.Unix(), 10)
		mac := hmac.New(sha256.New, []byte(d.token))
		fmt.Fprintf(mac, "%s.%s", timestamp, body)
		request.Header.Set("X-Loam-Timestamp", timestamp)
		request.Header.Set("X-Loam-Signature", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
	defer waits.Begin(ctx)()
	response, err := sender.Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the answer was %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return nil
}

type slackText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackMessage struct {
	Text   string       `json:"text"`
	Blocks []slackBlock `json:"blocks"`
}

var headlines = map[v1alpha1.NotificationEvent]string{
	v1alpha1.EventPlanWaiting: "A plan waits", v1alpha1.EventFailed: "Failed", v1alpha1.EventDrifted: "Drifted",
	v1alpha1.EventRecovered: "Recovered", v1alpha1.EventNewerRelease: "A newer release",
}

// forSlack puts the message in a plain-text block, where a module's words can neither format nor mention.
// The headline holds only Kubernetes names.
func forSlack(message *Message) slackMessage {
	headline := fmt.Sprintf("%s: %s/%s in %s", headlines[message.Event], message.Namespace, message.Workspace, message.Environment)
	return slackMessage{Text: headline, Blocks: []slackBlock{
		{"section", slackText{"mrkdwn", "*" + headline + "*"}},
		{"section", slackText{"plain_text", redact.Clip(message.Text, maxSlackBytes)}},
	}}
}
