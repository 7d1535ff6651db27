package dashboard

import (
	"context"
	"errors"
	"net/url"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube"
)

const readTimeout = 10 * time.Second

// opened is the workspace that a page has open.
type opened struct {
	key client.ObjectKey
	// run is empty for the default run.
	run     string
	changed chan struct{}
	sent    *detail
}

func (o *opened) is(r row) bool { return r.Key == o.key.String() }

func (o *opened) changes() <-chan struct{} {
	if o == nil {
		return nil
	}
	return o.changed
}

// open watches the workspace's runs, plans and logs until ctx ends. It is nil without a name.
func (s *Server) open(ctx context.Context, key client.ObjectKey, run string) *opened {
	if key.Name == "" {
		return nil
	}
	o := &opened{key: key, run: run, changed: make(chan struct{}, 1)}
	texts := &metav1.PartialObjectMetadataList{}
	texts.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMapList"))
	go o.watch(ctx, s.fleet.client, &v1alpha1.TerraformRunList{}, client.MatchingFields{kube.WorkspaceField: key.Name})
	go o.watch(ctx, s.fleet.client, texts, client.MatchingLabels{v1alpha1.WorkspaceLabel: key.Name})
	return o
}

// watch triggers an early reread. Each heartbeat rereads anyway, so a failed or silent watch only delays a change.
func (o *opened) watch(ctx context.Context, c client.WithWatch, list client.ObjectList, selector client.ListOption) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		watcher, err := c.Watch(ctx, list, client.InNamespace(o.key.Namespace), selector)
		if err != nil {
			return
		}
		defer watcher.Stop()
		for range watcher.ResultChan() {
			select {
			case o.changed <- struct{}{}:
			default:
			}
		}
	}, heartbeat)
}

// reread reads the workspace's detail, with any error in its Problem. It returns nil if the page already has the same detail.
func (s *Server) reread(ctx context.Context, o *opened) *detail {
	ctx, stop := context.WithTimeout(ctx, readTimeout)
	defer stop()
	d := &detail{Key: o.key.String()}
	err := d.read(ctx, s.caller, o)
	_, unanswered := errors.AsType[*url.Error](err)
	d.Problem = s.explain(err)
	d.Unanswered = unanswered || errors.Is(err, context.DeadlineExceeded)
	if reflect.DeepEqual(d, o.sent) {
		return nil
	}
	o.sent = d
	return d
}
