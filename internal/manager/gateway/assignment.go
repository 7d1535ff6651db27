package gateway

import (
	"context"
	"errors"
	"maps"
	"slices"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cloud/awsauth"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/storage/store"
)

// inputsAndEnvironment returns the run's stored inputs, and today's environment: a corrected role or a rotated token applies at once.
func (g *Gateway) inputsAndEnvironment(
	ctx context.Context, run *v1alpha1.TerraformRun,
) (inputs.Inputs, *v1alpha1.TerraformEnvironment, error) {
	env := &v1alpha1.TerraformEnvironment{}
	if err := g.Cache.Get(ctx, client.ObjectKey{Name: run.Status.Inputs.Environment}, env); err != nil {
		return inputs.Inputs{}, nil, err
	}
	in, err := g.Records.Of(run).Inputs(ctx)
	if errors.Is(err, store.ErrNotFound) {
		err = problem.New(problem.InternalError, "the run's inputs are no longer in the store")
	}
	current := env.StateBucket()
	bucketChanged := in.StateBucket != nil && (current == nil || current.Bucket != in.StateBucket.Bucket)
	if in.Backend.StateSession && bucketChanged { // The state is still in the old bucket, which needs the old role.
		env.Spec.Backend = &v1alpha1.Backend{S3: *in.StateBucket}
	}
	return in, env, err
}

// origin is a run's inputs and environment, and its repository with today's credentials.
type origin struct {
	in     inputs.Inputs
	env    *v1alpha1.TerraformEnvironment
	remote source.Remote
}

func (g *Gateway) origin(ctx context.Context, run *v1alpha1.TerraformRun) (origin, error) {
	in, env, err := g.inputsAndEnvironment(ctx, run)
	if err != nil {
		return origin{}, err
	}
	remote, err := g.Resolver.Remote(ctx, run.WorkspaceKey().Namespace, in.Source, env)
	if in.Recorded && problem.Is(err, problem.ValueNotFound) {
		remote, err = g.Resolver.Remote(ctx, "", v1alpha1.Source{URL: in.Source.URL}, env)
	}
	return origin{in, env, remote}, err
}

func (g *Gateway) assignment(ctx context.Context, c *call) error {
	from, err := g.origin(ctx, c.run)
	if err != nil {
		return err
	}
	in := from.in
	ws := &v1alpha1.TerraformWorkspace{}
	if err := g.Cache.Get(ctx, c.run.WorkspaceKey(), ws); client.IgnoreNotFound(err) != nil {
		return err
	}
	earlier, err := g.earlierCreates(ctx, c.run)
	if err != nil {
		return err
	}
	in.Module.Secrets = append(in.Module.Secrets, in.RetiredSecrets...)
	return reply(c, protocol.Assignment{
		Task:             c.run.Status.Job.Task,
		Module:           in.Module,
		Engine:           protocol.Engine{Name: string(in.Engine.Name), Version: in.Engine.Version},
		EmbeddedState:    in.Backend.Type == render.Embedded,
		AWS:              awsOf(in, from.env),
		Hosts:            from.remote.Credentials,
		Registries:       g.Registries,
		NoFastPath:       !ptr.Deref(from.env.Spec.Runner.FastPath, true),
		ReadOnly:         c.run.Spec.Operation.ReadOnly(),
		Pinned:           c.run.Status.Inputs.PinnedTo != nil,
		SensitiveOutputs: ws.Spec.Outputs.Sensitive,
		Targets:          in.Targets,
		Replace:          c.run.Spec.Replace,
		RefreshOnly:      c.run.Spec.RefreshOnly,
		Destroy:          c.run.Spec.Operation == v1alpha1.OperationDestroy,
		LockID:           c.run.Spec.LockID,
		Over:             over(c.run.Status.Inputs.State.Unsaved),
		State:            stateRequest(c.run),
		Creates:          earlier,
		Deadline:         c.run.Status.Job.Deadline.Time,
	})
}

func over(unsaved *v1alpha1.UnsavedState) *protocol.State {
	if unsaved == nil {
		return nil
	}
	return (*protocol.State)(unsaved.Over)
}

func awsOf(in inputs.Inputs, env *v1alpha1.TerraformEnvironment) *protocol.AWS {
	access := &protocol.AWS{Region: in.Backend.Region}
	if aws := env.Spec.AWS; aws != nil {
		access.Region, access.Endpoint = in.Region, aws.Endpoint
		access.Profiles = append(slices.Sorted(maps.Keys(aws.Profiles)), protocol.DefaultProfile)
	}
	if in.Backend.StateSession {
		access.Profiles = append(access.Profiles, protocol.StateProfile)
	}
	if len(access.Profiles) == 0 {
		return nil
	}
	return access
}

func (g *Gateway) source(ctx context.Context, c *call) error {
	from, err := g.origin(ctx, c.run)
	if err != nil {
		return err
	}
	bundle, err := g.Resolver.Source(ctx, from.remote, from.in)
	if err != nil && from.in.Recorded {
		if snapshot, _ := g.Records.Of(c.run).Artifact(ctx, records.Snapshot); snapshot != nil { // Without one, report git's error.
			return c.send(snapshot)
		}
	}
	if err != nil {
		return err
	}
	defer bundle.Close()
	return c.stream(bundle)
}

func (g *Gateway) credentials(ctx context.Context, c *call) error {
	in, env, err := g.inputsAndEnvironment(ctx, c.run)
	if err != nil {
		return err
	}
	profile := c.PathValue("profile")
	if access := awsOf(in, env); access == nil || !slices.Contains(access.Profiles, profile) {
		return forbidden("this run has no such AWS profile")
	}
	backend := in.Backend
	reachesState := profile == protocol.StateProfile || !backend.StateSession && backend.Type != render.Embedded
	session, err := g.AWS.Session(ctx, awsauth.Request{
		Environment: env, Namespace: c.run.WorkspaceKey().Namespace, Workspace: c.run.Spec.Workspace, Run: c.run.Name, Profile: profile,
		Applying: c.run.Status.Phase == v1alpha1.PhaseApplying || writesState(c.run) && reachesState, ReadOnly: c.run.Spec.Operation.ReadOnly(),
		State: awsauth.StateAccess{
			Bucket: backend.Bucket, Key: backend.Key, Region: backend.Region,
			DynamoDBTable: backend.DynamoDBTable, KMSKeyID: backend.KMSKeyID, LockFile: backend.LockFile,
			CLIWorkspace: in.Module.Workspace != "",
		},
	})
	if err != nil {
		return err
	}
	return reply(c, session)
}
