package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/names"
)

// pollRetry is the longest wait after a poll that failed, unless a rate limit asks for more.
const pollRetry = 15 * time.Second

// Poked has a repository, named by its giturl.Identity, polled now. Git is fetched again unless that was done since at.
func (r *Reconciler) Poked(repository string, at time.Time) {
	r.repositories.each(func(key client.ObjectKey, w *watched) {
		if key.Name == repository {
			w.pokedAt = at
			r.pollWaker.Wake(key)
		}
	})
}

// ForgeFault says what is wrong with one of the environment's forges, if anything is.
func (r *Reconciler) ForgeFault(ctx context.Context, env *v1alpha1.TerraformEnvironment) (fault error) {
	for _, named := range env.Spec.Forges {
		if _, err := r.credential(ctx, env, named); err != nil {
			return err
		}
	}
	r.repositories.each(func(_ client.ObjectKey, w *watched) { fault = cmp.Or(fault, w.faults[env.Name]) })
	return fault
}

func (r *Reconciler) credential(
	ctx context.Context, env *v1alpha1.TerraformEnvironment, named v1alpha1.Forge,
) (credential forge.Credential, _ error) {
	data, err := r.Resolver.ForgeSecret(ctx, env, named)
	if err != nil {
		return credential, err
	}
	if credential, err = forge.FromSecret(named.Type, data); err != nil {
		err = problem.New(problem.InvalidCredential, "Secret %s/%s, named in the forges of environment %s: %v",
			r.Resolver.Namespace, named.SecretRef.Name, env.Name, err)
	}
	return credential, err
}

// reconcileRepository polls the forge when that is due, and wakes the requests to which something has happened.
func (r *Reconciler) reconcileRepository(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key, now := request.NamespacedName, r.Clock.Now()
	all, err := membersOf(ctx, r.Resolver, key)
	if err != nil {
		return reconcile.Result{}, err
	}
	records, err := r.recordsOf(ctx, key)
	if err != nil {
		return reconcile.Result{}, err
	}
	if len(all.members) == 0 {
		return reconcile.Result{}, r.abandon(ctx, key, records, len(all.refused) > 0)
	}

	due := r.repositories.watch(key, now)
	candidates := onePerEnvironment(all.members)
	var pokedAt time.Time
	r.repositories.with(key, func(w *watched) { pokedAt, w.pokedAt = w.pokedAt, time.Time{} })
	digest := r.credentialsDigest(ctx, candidates)
	if !pokedAt.IsZero() || !now.Before(due.next) || digest != due.credentials {
		byInterval := func(a, b member) int { return cmp.Compare(a.forge.PollInterval(), b.forge.PollInterval()) }
		interval := slices.MinFunc(candidates, byInterval).forge.PollInterval()
		r.needGitSince(key, latest(pokedAt, now.Add(-interval)))
		due.credentials = digest
		due.next = now.Add(interval)
		if err := r.poll(ctx, key, candidates, due, records); err != nil {
			log.FromContext(ctx).Error(err, "polling a forge", "repository", key.Name)
			due.next = latest(forge.RetryAt(err), now.Add(min(interval, pollRetry)))
		}
	}
	r.wakeIfMoved(ctx, key, all, due, records)
	return kube.Result(max(due.next.Sub(r.Clock.Now()), time.Millisecond), nil)
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func (r *Reconciler) needGitSince(key client.ObjectKey, since time.Time) {
	r.repositories.with(key, func(w *watched) { w.gitSince = latest(w.gitSince, since) })
}

// onePerEnvironment picks a member of each environment, whose forge credential a poll can try. They are sorted by environment.
func onePerEnvironment(members []member) []member {
	byEnvironment := map[string]member{}
	for _, m := range members {
		byEnvironment[m.env.Name] = m
	}
	return slices.SortedFunc(maps.Values(byEnvironment), func(a, b member) int { return cmp.Compare(a.env.Name, b.env.Name) })
}

func (r *Reconciler) credentialsDigest(ctx context.Context, candidates []member) string {
	var parts []string
	for _, via := range candidates {
		secret := kube.Metadata(string(inputs.Secret))
		key := client.ObjectKey{Namespace: r.Resolver.Namespace, Name: via.forge.SecretRef.Name}
		_ = r.Cache.Get(ctx, key, secret) // A missing one has no version.
		parts = append(parts, fmt.Sprint(via.forge.Type, via.forge.WebURL(), via.forge.PollInterval(), secret.ResourceVersion))
	}
	return names.Digest(slices.Compact(parts)...)
}

// poll goes through the first environment whose credential the forge accepts.
func (r *Reconciler) poll(
	ctx context.Context, key client.ObjectKey, candidates []member, due *schedule, records map[int64]*v1alpha1.TerraformPullRequest,
) (err error) {
	faults, tried := map[string]error{}, map[string]error{}
	defer func() { r.noteFaults(key, faults) }()
	for _, via := range candidates {
		id := via.forge.WebURL() + " " + via.forge.SecretRef.Name
		if tried[id] == nil && (err == nil || !problem.From(err).Transient) {
			var found listing
			if found, err = r.list(ctx, key, via, due, records); err == nil {
				return r.record(ctx, key, found, due, records)
			}
			tried[id] = err
		}
		faults[via.env.Name] = cmp.Or(tried[id], err)
	}
	return err
}

func (r *Reconciler) noteFaults(key client.ObjectKey, faults map[string]error) {
	r.repositories.with(key, func(w *watched) {
		for _, environment := range slices.Concat(slices.Collect(maps.Keys(faults)), slices.Collect(maps.Keys(w.faults))) {
			if reasonOf(faults[environment]) != reasonOf(w.faults[environment]) {
				r.ForgeMoved(client.ObjectKey{Name: environment})
			}
		}
		w.faults = faults
	})
}

func reasonOf(err error) problem.Reason {
	if err == nil {
		return ""
	}
	return problem.From(err).Reason
}

// wakeIfMoved wakes every request once a branch, a workspace or an environment has changed.
func (r *Reconciler) wakeIfMoved(
	ctx context.Context, key client.ObjectKey, all membership, due *schedule, records map[int64]*v1alpha1.TerraformPullRequest,
) {
	if len(records) == 0 {
		return
	}
	var gitSince time.Time
	r.repositories.with(key, func(w *watched) { gitSince = w.gitSince })
	var parts []string
	for branch, found := range tipsOf(ctx, r.Resolver, all.members, gitSince) {
		parts = append(parts, branch+" "+found.Name+" "+found.Commit)
	}
	slices.Sort(parts)
	for _, m := range all.members {
		parts = append(parts, m.mark())
	}
	for _, b := range all.bystanders {
		parts = append(parts, b.mark())
	}
	if seen := names.Digest(parts...); seen != due.seen {
		due.seen = seen
		for _, record := range records {
			r.waker.Wake(client.ObjectKeyFromObject(record))
		}
	}
}

// abandon stops watching a repository that has no members. With keep, as while an environment refuses a workspace, its records stay.
func (r *Reconciler) abandon(ctx context.Context, key client.ObjectKey, records map[int64]*v1alpha1.TerraformPullRequest, keep bool) error {
	r.noteFaults(key, nil)
	r.repositories.forget(key)
	if keep {
		return nil
	}
	for _, record := range records {
		if err := r.Live.Delete(ctx, record); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
