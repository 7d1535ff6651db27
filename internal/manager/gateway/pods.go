package gateway

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/limits/lru"
	"github.com/loam-operator/loam/internal/protocol"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create

const (
	podNameKey = "authentication.kubernetes.io/pod-name"
	podUIDKey  = "authentication.kubernetes.io/pod-uid"

	// A TokenReview only identifies the pod. Each call checks again that its run still wants that pod.
	reviewLifetime = 5 * time.Minute
	maxReviews     = 4096
)

// Pod is a caller.
type Pod struct {
	Name string
	UID  types.UID
	// Job is the Job that made the pod.
	Job string
}

// PodReviewer finds out which pod a token is bound to.
type PodReviewer struct {
	live      client.Client
	namespace string
	reviewed  *lru.Cache[[sha256.Size]byte, Pod]
}

// NewPodReviewer accepts only pods of namespace.
func NewPodReviewer(live client.Client, namespace string) *PodReviewer {
	return &PodReviewer{live: live, namespace: namespace, reviewed: lru.New[[sha256.Size]byte, Pod](maxReviews)}
}

func (r *PodReviewer) review(ctx context.Context, token string) (Pod, error) {
	key := sha256.Sum256([]byte(token))
	if known, ok := r.reviewed.Get(key); ok {
		return known, nil
	}
	review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token, Audiences: []string{protocol.Audience}}}
	if err := r.live.Create(ctx, review); err != nil {
		return Pod{}, err
	}
	user := review.Status.User
	validForGateway := review.Status.Authenticated && slices.Contains(review.Status.Audiences, protocol.Audience)
	inNamespace := strings.HasPrefix(user.Username, "system:serviceaccount:"+r.namespace+":")
	boundToPod := len(user.Extra[podNameKey]) == 1 && len(user.Extra[podUIDKey]) == 1
	if !validForGateway || !inNamespace || !boundToPod {
		return Pod{}, errUnproven
	}

	pod := &corev1.Pod{}
	err := r.live.Get(ctx, client.ObjectKey{Namespace: r.namespace, Name: user.Extra[podNameKey][0]}, pod)
	if err != nil && !apierrors.IsNotFound(err) {
		return Pod{}, err
	}
	if string(pod.UID) != user.Extra[podUIDKey][0] {
		return Pod{}, errUnproven
	}
	caller := Pod{Name: pod.Name, UID: pod.UID}
	if owner := metav1.GetControllerOf(pod); owner != nil && owner.Kind == "Job" {
		caller.Job = owner.Name
	}
	r.reviewed.AddFor(key, caller, 1, reviewLifetime)
	return caller, nil
}
