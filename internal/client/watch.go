package client

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

const (
	// A quiet watch looks just like a dead one. So the API server is asked to end each after watchSpan:
	// a watch that ends on time shows that the connection works.
	watchSpan    = 5 * time.Second
	watchTimeout = 2 * watchSpan
	listTimeout  = time.Minute
	retryDelay   = time.Second

	checkNetwork = "; check the network, and any proxy or tunnel on the way"
)

var (
	errSilent = errors.New("the cluster has stopped answering" + checkNetwork)
	errClosed = errors.New("connections to the cluster are closed as soon as they are made" + checkNetwork)
)

// Event is a change, a new list or an outage. With no field set, it says that the connection works and nothing has changed.
type Event struct {
	// All replaces the workspaces known so far. It does not prove that changes arrive.
	All *v1alpha1.TerraformWorkspaceList
	// Changed is one workspace as it is now, or was when it was Deleted.
	Changed *v1alpha1.TerraformWorkspace
	Deleted bool
	// Outage says why changes do not arrive. It lasts until the next Live event.
	Outage error
}

// Live reports whether the event proves that changes arrive.
func (e Event) Live() bool { return e.Outage == nil && e.All == nil }

type watchLoop struct {
	client  client.WithWatch
	options []client.ListOption
	// resumeAt is the resourceVersion to watch from. It is empty when the workspaces must be listed again.
	resumeAt string
	emit     func(Event)
}

// Watch reports what happens to the workspaces that options select, after the resourceVersion of a list of them.
// It reconnects after any outage. The channel is closed when ctx ends.
func Watch(ctx context.Context, c client.WithWatch, after string, options ...client.ListOption) <-chan Event {
	all := make(chan Event)
	w := &watchLoop{client: c, options: options, resumeAt: after, emit: func(event Event) {
		if ctx.Err() != nil {
			return // An error after ctx has ended is not an outage.
		}
		select {
		case all <- event:
		case <-ctx.Done():
		}
	}}
	go func() {
		defer close(all)
		wait.UntilWithContext(ctx, func(ctx context.Context) { w.emit(Event{Outage: w.follow(ctx)}) }, retryDelay)
	}()
	return all
}

// follow watches until an outage, and returns its error.
func (w *watchLoop) follow(ctx context.Context) error {
	if w.resumeAt == "" {
		if err := w.list(ctx); err != nil {
			return err
		}
	}
	for {
		if err := w.watch(ctx); err != nil {
			return err
		}
		w.emit(Event{})
	}
}

func (w *watchLoop) list(ctx context.Context) error {
	ctx, stop := context.WithTimeout(ctx, listTimeout)
	defer stop()
	list := &v1alpha1.TerraformWorkspaceList{}
	if err := w.client.List(ctx, list, w.options...); err != nil {
		return err
	}
	w.resumeAt = list.ResourceVersion
	w.emit(Event{All: list})
	return nil
}

// watch returns nil for a watch that the API server ended on time.
func (w *watchLoop) watch(ctx context.Context) error {
	ctx, stop := context.WithTimeout(ctx, watchTimeout)
	defer stop()
	from := &client.ListOptions{Raw: &metav1.ListOptions{
		ResourceVersion: w.resumeAt, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(watchSpan.Seconds())),
	}}
	// Where a connection is closed or times out, the client gives no error, but a watch that has already ended.
	watcher, err := w.client.Watch(ctx, &v1alpha1.TerraformWorkspaceList{}, from.ApplyOptions(w.options))
	opened := time.Now()
	if err == nil {
		err = w.relay(watcher)
	}
	switch {
	case ctx.Err() != nil:
		return errSilent
	case err == nil && time.Since(opened) < watchSpan/2:
		return errClosed
	case apierrors.IsResourceExpired(err), apierrors.IsTimeout(err):
		w.resumeAt = "" // The server has forgotten that version or, after a restore, never had it.
	}
	return err
}

func (w *watchLoop) relay(watcher watch.Interface) error {
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		ws, ok := event.Object.(*v1alpha1.TerraformWorkspace)
		if !ok {
			return apierrors.FromObject(event.Object)
		}
		w.resumeAt = ws.ResourceVersion
		if event.Type != watch.Bookmark {
			w.emit(Event{Changed: ws, Deleted: event.Type == watch.Deleted})
		}
	}
	return nil
}
