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
	watchSpan     = 5 * time.Second
	watchPatience = 2 * watchSpan
	listPatience  = time.Minute
	retryDelay    = time.Second

	checkNetwork = "; check the network, and any proxy or tunnel on the way"
)

var (
	errSilent = errors.New("the cluster has stopped answering" + checkNetwork)
	errClosed = errors.New("connections to the cluster are closed as soon as they are made" + checkNetwork)
)

// News is what a feed has learnt. Without any field set, it says that nothing has changed.
type News struct {
	// All takes the place of the workspaces known so far. It does not prove that changes arrive.
	All *v1alpha1.TerraformWorkspaceList
	// Changed is one workspace as it is now, or was when it was Deleted.
	Changed *v1alpha1.TerraformWorkspace
	Deleted bool
	// Outage says why changes do not arrive. It lasts until news comes that is Live.
	Outage error
}

// Live reports whether the news proves that changes arrive.
func (n News) Live() bool { return n.Outage == nil && n.All == nil }

type feed struct {
	client  client.WithWatch
	options []client.ListOption
	// resumeAt is the resourceVersion to watch from. It is empty when the workspaces must be listed again.
	resumeAt string
	tell     func(News)
}

// Feed tells what happens to the workspaces that options select, after the resourceVersion of a list of them.
// It outlasts any outage. The channel is closed when ctx ends.
func Feed(ctx context.Context, c client.WithWatch, after string, options ...client.ListOption) <-chan News {
	all := make(chan News)
	f := &feed{client: c, options: options, resumeAt: after, tell: func(news News) {
		if ctx.Err() != nil {
			return // An error after ctx has ended is not an outage.
		}
		select {
		case all <- news:
		case <-ctx.Done():
		}
	}}
	go func() {
		defer close(all)
		wait.UntilWithContext(ctx, func(ctx context.Context) { f.tell(News{Outage: f.follow(ctx)}) }, retryDelay)
	}()
	return all
}

// follow lasts until an outage.
func (f *feed) follow(ctx context.Context) error {
	if f.resumeAt == "" {
		if err := f.list(ctx); err != nil {
			return err
		}
	}
	for {
		if err := f.watch(ctx); err != nil {
			return err
		}
		f.tell(News{})
	}
}

func (f *feed) list(ctx context.Context) error {
	ctx, stop := context.WithTimeout(ctx, listPatience)
	defer stop()
	list := &v1alpha1.TerraformWorkspaceList{}
	if err := f.client.List(ctx, list, f.options...); err != nil {
		return err
	}
	f.resumeAt = list.ResourceVersion
	f.tell(News{All: list})
	return nil
}

// watch returns nil for a watch that the API server ended on time.
func (f *feed) watch(ctx context.Context) error {
	ctx, stop := context.WithTimeout(ctx, watchPatience)
	defer stop()
	from := &client.ListOptions{Raw: &metav1.ListOptions{
		ResourceVersion: f.resumeAt, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(watchSpan.Seconds())),
	}}
	// Where a connection is closed or times out, the client gives no error, but a watch that has already ended.
	watcher, err := f.client.Watch(ctx, &v1alpha1.TerraformWorkspaceList{}, from.ApplyOptions(f.options))
	opened := time.Now()
	if err == nil {
		err = f.relay(watcher)
	}
	switch {
	case ctx.Err() != nil:
		return errSilent
	case err == nil && time.Since(opened) < watchSpan/2:
		return errClosed
	case apierrors.IsResourceExpired(err), apierrors.IsTimeout(err):
		f.resumeAt = "" // The server has forgotten that version or, after a restore, never had it.
	}
	return err
}

func (f *feed) relay(watcher watch.Interface) error {
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		ws, ok := event.Object.(*v1alpha1.TerraformWorkspace)
		if !ok {
			return apierrors.FromObject(event.Object)
		}
		f.resumeAt = ws.ResourceVersion
		if event.Type != watch.Bookmark {
			f.tell(News{Changed: ws, Deleted: event.Type == watch.Deleted})
		}
	}
	return nil
}
