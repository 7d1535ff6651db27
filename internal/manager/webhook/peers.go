package webhook

import (
	"context"
	"crypto/hmac"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	peerPath   = "/internal/v1/push"
	peerHeader = "X-Loam-Peer"
)

// peerClient ignores HTTP_PROXY, which is meant for git servers and not for other pods.
var peerClient = &http.Client{Timeout: callTimeout, Transport: &http.Transport{IdleConnTimeout: 30 * time.Second}}

// ManagerPods finds the receivers of the running manager pods, of every shard, except the pod called self.
func ManagerPods(live client.Reader, namespace, self string) func(context.Context) ([]string, error) {
	return func(ctx context.Context) ([]string, error) {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		var pods corev1.PodList
		err := live.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabels{"app.kubernetes.io/name": "loam-manager"},
			&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}) // from the API server's memory
		return addresses(pods.Items, self), err
	}
}

func addresses(pods []corev1.Pod, self string) []string {
	var found []string
	for _, pod := range pods {
		if pod.Name == self || pod.Status.Phase != corev1.PodRunning || pod.Status.PodIP == "" {
			continue
		}
		for _, container := range pod.Spec.Containers {
			for _, port := range container.Ports {
				if port.Name == "webhook" {
					found = append(found, net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(port.ContainerPort))))
				}
			}
		}
	}
	return found
}

// broadcast forwards a push to each other manager in its own goroutine, so that an unreachable one delays no other.
func (h *Receiver) broadcast(ctx context.Context, repository string) {
	var peers []string
	retryBriefly(ctx, "finding the other managers", func() (err error) {
		peers, err = h.Peers(ctx)
		return err
	})
	for _, peer := range peers {
		forward := func() {
			retryBriefly(ctx, "passing a push on to "+peer, func() error { return h.forward(ctx, peer, repository) })
		}
		if !h.relays.schedule(peer+" "+repository, forward) {
			log.FromContext(ctx).Error(errBusy, "passing a push on to "+peer)
		}
	}
}

// retryBriefly gives up after three seconds of waiting: polling finds what a webhook missed.
func retryBriefly(ctx context.Context, what string, try func() error) {
	backoff := wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Steps: 5}
	if err := retry.OnError(backoff, func(error) bool { return ctx.Err() == nil }, try); err != nil {
		log.FromContext(ctx).Error(err, what)
	}
}

func (h *Receiver) forward(ctx context.Context, peer, repository string) error {
	target := url.URL{Scheme: "http", Host: peer, Path: peerPath, RawQuery: url.Values{"repository": {repository}}.Encode()}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set(peerHeader, h.Digest(peerPath, repository))
	response, err := peerClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusAccepted {
		return fmt.Errorf("it answered %s", response.Status)
	}
	return nil
}

// fromPeer never passes a push on again.
func (h *Receiver) fromPeer(ctx context.Context, r *http.Request) answer {
	repository := r.URL.Query().Get("repository")
	if !hmac.Equal([]byte(r.Header.Get(peerHeader)), []byte(h.Digest(peerPath, repository))) {
		return h.refuse("this path is for Loam's managers; send webhooks to /hooks/FORGE")
	}
	if !h.fetch(ctx, repository) {
		return busy
	}
	return fetching
}
