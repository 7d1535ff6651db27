// Package inputs gathers all that a run works from: the code, the values and the target.
package inputs

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/rules/allow"
	"github.com/loam-operator/loam/internal/text/names"
)

// +kubebuilder:rbac:groups="",resources=namespaces;secrets;configmaps,verbs=get;list;watch

// Inputs are what a run works from. They hold secrets, so they are kept only in the store.
type Inputs struct {
	Source      v1alpha1.Source `json:"source"`
	Commit      string          `json:"commit"`
	Module      protocol.Module `json:"module"`
	Backend     render.Backend  `json:"backend"`
	Engine      v1alpha1.Engine `json:"engine"`
	Region      string          `json:"region,omitempty"`
	Fingerprint string          `json:"fingerprint"`
	// MergeOf is set if the commit is a pull request's merge, which only a mirror has.
	MergeOf *v1alpha1.PullRequestCode `json:"mergeOf,omitempty"`
	// Files are the fingerprinted files.
	Files []fingerprint.Input `json:"files,omitempty"`
	// StateBucket is the environment's backend at the time. A state can be reached through it after the environment has moved on.
	StateBucket *v1alpha1.S3Backend `json:"stateBucket,omitempty"`
	// Recorded is set on inputs that an earlier run gathered. They do without git and the source's Secret where those are gone.
	Recorded bool `json:"recorded,omitempty"`
	// Ignore lists the addresses that a drift check or a correction leaves alone, and Targets those that a plan is limited to.
	Ignore  []string `json:"ignore,omitempty"`
	Targets []string `json:"targets,omitempty"`
	// Limited is set on the inputs of a run that left some of their changes out.
	Limited bool `json:"limited,omitempty"`
	// RetiredSecrets are earlier values that the state may still hold, and a plan would show as the old side of a change.
	RetiredSecrets [][]byte `json:"retiredSecrets,omitempty"`
}

// Resolved adds to Inputs the repository that they were read from, for snapshots and for the cache.
type Resolved struct {
	Inputs

	keyFromCode bool
	metadata    Metadata
	repository  tree.Tree
	remote      source.Remote
	touched     footprint
}

// Resolver reads the cluster and git.
type Resolver struct {
	// Cache serves environments and namespaces.
	Cache client.Reader
	// Live serves Secrets and ConfigMaps, whose data is never cached.
	Live    client.Reader
	Mirrors *source.Mirrors
	// Namespace holds the environments' credentials.
	Namespace string
	// Digest is keyed, because it covers secrets that could otherwise be guessed.
	Digest func(parts ...string) string
	// Outputs reads the outputs of a workspace's last apply.
	Outputs func(context.Context, *v1alpha1.TerraformWorkspace) ([]protocol.Output, error)

	cached  metadataCache
	effects effects
}

// Environment is the workspace's environment, if its namespace may use it.
func (r *Resolver) Environment(ctx context.Context, ws *v1alpha1.TerraformWorkspace) (*v1alpha1.TerraformEnvironment, error) {
	env := &v1alpha1.TerraformEnvironment{}
	if err := r.Cache.Get(ctx, client.ObjectKey{Name: ws.Spec.Environment}, env); apierrors.IsNotFound(err) {
		return nil, problem.New(problem.EnvironmentNotFound,
			"there is no TerraformEnvironment %q; create it, or see `kubectl get tfenv` for those that exist", ws.Spec.Environment)
	} else if err != nil {
		return nil, err
	}
	namespace := &corev1.Namespace{}
	if err := r.Cache.Get(ctx, client.ObjectKey{Name: ws.Namespace}, namespace); err != nil {
		return nil, err
	}
	if err := allow.Namespace(env, ws.Namespace, namespace.Labels); err != nil {
		return nil, err
	}
	return env, nil
}

// Resolve gathers the workspace's current inputs. What git said at or after notBefore is fresh enough.
func (r *Resolver) Resolve(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment, notBefore time.Time,
) (*Resolved, error) {
	return r.resolveAt(ctx, ws, env, func(remote source.Remote) (source.Revision, error) {
		return r.revision(ctx, ws, env, remote, notBefore)
	})
}

func (r *Resolver) resolveAt(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment,
	locate func(source.Remote) (source.Revision, error),
) (*Resolved, error) {
	if err := allow.Repository(env, ws.Spec.Source.URL); err != nil {
		return nil, err
	}
	ctx, end := memory.Code.Begin(ctx, ws.Namespace)
	defer end()
	values, err := r.values(ctx, ws)
	if err != nil {
		return nil, err
	}
	remote, err := r.Remote(ctx, ws.Namespace, ws.Spec.Source, env)
	if err != nil {
		return nil, err
	}
	revision, err := locate(remote)
	if err != nil {
		return nil, err
	}
	whole, err := r.Mirrors.Tree(ctx, remote, revision.Commit)
	if err != nil {
		return nil, err
	}
	repository := &tracer{Tree: whole}
	parser := tfconfig.NewParser(ctx)
	rendered, err := render.Render(render.Request{
		Tree: repository, Workspace: ws, Environment: env, Values: values.variables, Files: values.files, Parser: parser,
	})
	// A cancelled wait for memory can surface as an error in the module's code.
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	err = cmp.Or(allow.Path(env, rendered.Path), allow.StateKey(env, rendered.Backend),
		checkLocation(ws.Status.State, rendered.Backend.Location))
	if err != nil {
		return nil, err
	}
	files, err := fingerprint.Files(parser, repository, rendered.Path, rendered.Module, ws.Spec.Source.Watch...)
	if err != nil {
		return nil, err
	}

	in := Inputs{
		Source: ws.Spec.Source, Commit: revision.Commit, MergeOf: ws.Status.Hold.Followed(), Module: rendered.Module, Backend: rendered.Backend,
		Engine: ws.EngineIn(env), Region: ws.RegionIn(env), StateBucket: env.StateBucket(), Files: files,
	}
	in.Module.Env = values.env
	in.Module.Secrets = append(in.Module.Secrets, values.secrets...)
	in.Fingerprint = r.fingerprint(in, env)
	return &Resolved{
		Inputs: in, keyFromCode: rendered.KeyFromCode, repository: whole, remote: remote, touched: repository.footprint(files),
		metadata: Metadata{Revision: revision, Fingerprint: in.Fingerprint, Location: in.Backend.Location, Replaced: rendered.Replaced},
	}, nil
}

// revision is the commit that the workspace follows, its ref's or a pull request's, if the environment allows it.
func (r *Resolver) revision(
	ctx context.Context, ws *v1alpha1.TerraformWorkspace, env *v1alpha1.TerraformEnvironment, remote source.Remote, notBefore time.Time,
) (source.Revision, error) {
	if held := ws.Status.Hold.Followed(); held != nil {
		return r.requestRevision(ctx, env, remote, *held, v1alpha1.BeyondRefsApply)
	}
	spec := ws.Spec.Source.Ref
	ref := source.Ref{Branch: spec.Branch, Tag: spec.Tag, Commit: spec.Commit, Semver: spec.Semver, TagPrefix: spec.TagPrefix}
	if from := spec.PromoteFrom; from != nil {
		ref.Commit = ws.Status.Source.Promoted
		if ref.Commit == "" {
			return source.Revision{}, problem.Retry(problem.AwaitingPromotion, "workspace %s has proven no commit yet", from.From(ws.Namespace))
		}
	}
	revision, err := r.Mirrors.Resolve(ctx, remote, ref, notBefore)
	if err != nil {
		return revision, err
	}
	return revision, r.checkRefs(ctx, env, remote, revision)
}

func (r *Resolver) checkRefs(
	ctx context.Context, env *v1alpha1.TerraformEnvironment, remote source.Remote, revision source.Revision,
) error {
	return allow.Commit(env, revision.Commit, revision.Name, func(rules string, pick func([]string) []string) (bool, error) {
		return r.Mirrors.Reachable(ctx, remote, revision, rules, pick)
	})
}

// Settings is a digest that changes with each edit of the workspace or its environment.
func Settings(ws, env metav1.Object) string {
	return names.Digest(fmt.Sprint(ws.GetGeneration()), string(env.GetUID()), fmt.Sprint(env.GetGeneration()))
}

func checkLocation(recorded v1alpha1.StateStatus, location string) error {
	if !recorded.InUse() || recorded.Location == location {
		return nil
	}
	return problem.New(problem.StateMoved,
		"the state is at %s, but the settings now point to %s, where a plan would create everything again; "+
			"undo the change, or take the state along with a run of the operation MoveState", recorded.Location, location)
}
