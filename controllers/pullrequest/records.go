package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/text/names"
)

// recordsOf are a repository's TerraformPullRequests, by number. They are the cache's own.
func (r *Reconciler) recordsOf(ctx context.Context, key client.ObjectKey) (map[int64]*v1alpha1.TerraformPullRequest, error) {
	all := &v1alpha1.TerraformPullRequestList{}
	err := r.Cache.List(ctx, all, client.MatchingFields{kube.RepositoryField: key.Name}, client.UnsafeDisableDeepCopy)
	records := map[int64]*v1alpha1.TerraformPullRequest{}
	for i := range all.Items {
		if record := &all.Items[i]; repositoryOf(record) == key {
			records[record.Spec.Number] = record
		}
	}
	return records, err
}

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

// recordName is such as infra-12-9f3a61c0d2. The digest tells repositories of one name apart.
func recordName(key client.ObjectKey, number int64) string {
	readable := notInAName.ReplaceAllString(path.Base(key.Name)+"-"+strconv.FormatInt(number, 10), "-")
	return names.Derive(names.Label, strings.TrimPrefix(readable, "-"), names.Digest(key.String())[:10])
}

// mergeLag allows for a forge that lists a merge late, or whose clock is behind.
const mergeLag = 5 * time.Minute

// listing is what one poll found.
type listing struct {
	// requests are the open ones, and those that have ended since the last poll.
	requests map[int64]forge.Request
	merged   map[int64]bool
	// unread is the fault of a request that is left out, so that it holds up no other.
	unread error
}

// list takes two or three calls, and more for each request that has ended without saying enough.
func (r *Reconciler) list(
	ctx context.Context, key client.ObjectKey, via member, due *schedule, records map[int64]*v1alpha1.TerraformPullRequest,
) (listing, error) {
	found := listing{requests: map[int64]forge.Request{}, merged: map[int64]bool{}}
	credential, err := r.credential(ctx, via.env, via.forge)
	if err != nil {
		return found, err
	}
	repository, err := r.clients.Open(via.forge, credential, key.Name)
	if err != nil {
		return found, err
	}
	open, err := repository.OpenRequests(ctx)
	if err != nil {
		return found, err
	}
	r.repositories.with(key, func(w *watched) { w.forge = repository })
	merged, err := repository.LatelyMerged(ctx)
	if err != nil {
		return found, err
	}
	for _, request := range open {
		found.requests[request.Number] = request
	}
	for _, request := range merged {
		found.merged[request.Number] = true
		followed := records[request.Number] != nil || !request.MergedAt.Before(due.since)
		if !due.merged[request.Number] && followed {
			found.requests[request.Number] = request
		}
	}
	for number, record := range records {
		// Each leader reads a merged one once, in case its record names a commit that the branch never got.
		isMerged := record.Spec.State == v1alpha1.PullRequestMerged
		needsReading := record.Spec.State == v1alpha1.PullRequestOpen || isMerged && !due.merged[number]
		if _, listed := found.requests[number]; !listed && needsReading {
			found.requests[number] = forge.Request{}
		}
		found.merged[number] = found.merged[number] || isMerged
	}
	for number, request := range found.requests {
		if request.State != v1alpha1.PullRequestOpen && request.BaseCommit == "" {
			if found.requests[number], err = repository.Request(ctx, number); err != nil {
				found.unread = cmp.Or(found.unread, err)
				delete(found.requests, number)
				delete(found.merged, number)
			}
		}
	}
	return found, nil
}

// record brings the TerraformPullRequests in line with the forge.
func (r *Reconciler) record(
	ctx context.Context, key client.ObjectKey, found listing, due *schedule, records map[int64]*v1alpha1.TerraformPullRequest,
) error {
	now, err := r.Clock.Now(), found.unread
	for number, request := range found.requests {
		record := records[number]
		if record != nil && request.State == v1alpha1.PullRequestClosed {
			request.PullRequestFacts = record.Spec.PullRequestFacts // A deleted request has no facts left.
			request.State = v1alpha1.PullRequestClosed
		}
		moved := record == nil || record.Spec.PullRequestFacts != request.PullRequestFacts
		if moved {
			r.needGitSince(key, now)
		}
		var unread, newPipeline bool
		r.repositories.with(key, func(w *watched) {
			unread = w.request(number).polled(request.UpdatedAt, now)
			newPipeline = w.request(number).ran(request.Pipeline)
		})
		found.merged[number] = request.State == v1alpha1.PullRequestMerged
		switch {
		case moved:
			if failed := r.save(ctx, key, record, request.PullRequestFacts); failed != nil {
				err = errors.Join(err, failed)
				delete(found.merged, number)
			}
		case unread || newPipeline || record.Status.ForgeFailure != nil:
			r.waker.Wake(client.ObjectKeyFromObject(record))
		}
	}
	r.repositories.with(key, func(w *watched) {
		maps.DeleteFunc(w.requests, func(number int64, _ *activity) bool {
			return records[number] == nil && found.requests[number].Number == 0
		})
	})
	due.merged = found.merged
	if err == nil {
		due.since = latest(due.since, now.Add(-mergeLag))
	}
	return err
}

func (r *Reconciler) save(
	ctx context.Context, key client.ObjectKey, cached *v1alpha1.TerraformPullRequest, facts v1alpha1.PullRequestFacts,
) error {
	if cached == nil {
		record := &v1alpha1.TerraformPullRequest{
			ObjectMeta: metav1.ObjectMeta{Name: recordName(key, facts.Number)},
			Spec:       v1alpha1.PullRequestSpec{Repository: key.Name, Forge: key.Namespace, PullRequestFacts: facts},
		}
		err := r.Live.Create(ctx, record)
		if !kube.IsWriteConflict(err) {
			return err
		}
		if err := r.Live.Get(ctx, client.ObjectKeyFromObject(record), record); err != nil {
			return err
		}
		cached = record
	}
	record := cached.DeepCopy()
	record.Spec.PullRequestFacts = facts
	return r.Live.Patch(ctx, record, client.MergeFrom(cached))
}
