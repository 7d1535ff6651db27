package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/kube"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/rules/allow"
)

// repositoryKey names a repository under one forge name. Its requests have one comment each.
func repositoryKey(repository, forgeName string) client.ObjectKey {
	return client.ObjectKey{Namespace: forgeName, Name: repository}
}

func repositoryOf(pr *v1alpha1.TerraformPullRequest) client.ObjectKey {
	return repositoryKey(pr.Spec.Repository, pr.Spec.Forge)
}

// repositoryServed is the repository whose pull requests plan the workspace, if any do.
func repositoryServed(ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment) (client.ObjectKey, bool) {
	serving, found := forge.Serving(env, ws.Spec.Source.URL)
	if !found || !ws.PlansPullRequests() || kube.Deleting(ws) {
		return client.ObjectKey{}, false
	}
	return repositoryKey(giturl.Identity(ws.Spec.Source.URL), serving.ShownName()), true
}

// member is a workspace that takes part in a repository's pull requests. It must not be changed.
type member struct {
	ws    *v1alpha1.TerraformWorkspace
	env   *v1alpha1.TerraformEnvironment
	forge v1alpha1.Forge
}

func (m member) key() client.ObjectKey { return client.ObjectKeyFromObject(m.ws) }

func (m member) readsGit() bool {
	return !meta.IsStatusConditionFalse(m.ws.Status.Conditions, v1alpha1.ConditionSourceReady)
}

// mark changes whenever the workspace's pull requests must be reconciled again.
func (m member) mark() string {
	return fmt.Sprint(m.ws.UID, m.ws.Generation, m.env.Generation, m.readsGit())
}

// membership is a repository's members, in order.
type membership struct {
	members    []member
	bystanders []bystander
	// refused are those that their environment does not allow just now. Nothing is fetched for them, and they keep their holds.
	refused map[client.ObjectKey]bool
}

func membersOf(ctx context.Context, resolver *inputs.Resolver, repository client.ObjectKey) (membership, error) {
	all := membership{refused: map[client.ObjectKey]bool{}}
	workspaces := &v1alpha1.TerraformWorkspaceList{}
	ofRepository := client.MatchingFields{kube.RepositoryField: repository.Name}
	if err := resolver.Cache.List(ctx, workspaces, ofRepository, client.UnsafeDisableDeepCopy); err != nil {
		return all, err
	}
	type placement struct{ environment, namespace, url string }
	allowed := map[placement]bool{}
	environments := map[string]*v1alpha1.TerraformEnvironment{}
	byKey := map[client.ObjectKey]*v1alpha1.TerraformWorkspace{}
	for i := range workspaces.Items {
		byKey[client.ObjectKeyFromObject(&workspaces.Items[i])] = &workspaces.Items[i]
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), compareKeys) {
		m := member{ws: byKey[key]}
		m.env = environments[m.ws.Spec.Environment]
		if m.env == nil {
			m.env = &v1alpha1.TerraformEnvironment{} // A missing one has no forge.
			if err := resolver.Cache.Get(ctx, client.ObjectKey{Name: m.ws.Spec.Environment}, m.env); client.IgnoreNotFound(err) != nil {
				return all, err
			}
			environments[m.ws.Spec.Environment] = m.env
		}
		var found bool
		m.forge, found = forge.Serving(m.env, m.ws.Spec.Source.URL)
		servedHere := found && m.forge.ShownName() == repository.Namespace
		isMember := servedHere && m.ws.PlansPullRequests()
		if kube.Deleting(m.ws) || !isMember && !standsBy(m.ws, servedHere) {
			continue
		}
		place := placement{m.env.Name, m.ws.Namespace, m.ws.Spec.Source.URL}
		if _, checked := allowed[place]; !checked {
			_, err := resolver.Environment(ctx, m.ws)
			allowed[place] = err == nil && allow.Repository(m.env, place.url) == nil
		}
		switch {
		case allowed[place] && isMember:
			all.members = append(all.members, m)
		case allowed[place]:
			all.bystanders = append(all.bystanders, bystander{m, originOf(m.ws, byKey)})
		case isMember:
			all.refused[key] = true
		}
	}
	return all, nil
}

func compareKeys(a, b client.ObjectKey) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// tip is where a branch is, as read through the first of its workspaces that can.
type tip struct {
	source.Revision
	through *inputs.Repository
	err     error
}

// tipsOf looks up the branches that members follow, by the name in their spec. The empty name is the default branch.
func tipsOf(ctx context.Context, resolver *inputs.Resolver, members []member, notBefore time.Time) map[string]tip {
	type way struct{ branch, url, environment, namespace, secret string }
	tips, tried := map[string]tip{}, map[way]bool{}
	working := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !m.readsGit() })
	for _, m := range append(working, members...) {
		from := m.ws.Spec.Source
		try := way{from.Ref.Branch, from.URL, m.env.Name, m.ws.Namespace, cmp.Or(from.SecretRef, &v1alpha1.LocalReference{}).Name}
		if known, found := tips[try.branch]; found && known.err == nil || tried[try] {
			continue
		}
		var found tip
		found.through, found.err = resolver.RepositoryOf(ctx, m.ws, m.env)
		if found.err == nil {
			found.Revision, found.err = found.through.Branch(ctx, notBefore)
		}
		tips[try.branch] = found
		tried[try] = true
	}
	return tips
}
