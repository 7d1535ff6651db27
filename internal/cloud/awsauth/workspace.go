package awsauth

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// ensureWorkspace creates a missing CLI workspace as an empty S3 object, which the engines list and read as no state.
// `workspace new` would need to read the default workspace's state, and to write before the gate opens.
func (b *Broker) ensureWorkspace(ctx context.Context, request Request, at target, reading protocol.Credentials) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	state := request.State
	// A key sorts before all others that it is the prefix of.
	listed, err := state.client(at, reading).ListObjectsV2(ctx, &s3.ListObjectsV2Input{
		Bucket: &state.Bucket, Prefix: &state.Key, MaxKeys: aws.Int32(1),
	})
	if err != nil {
		return state.workspaceFailure("look for", err)
	}
	if len(listed.Contents) > 0 && aws.ToString(listed.Contents[0].Key) == state.Key {
		return nil
	}
	request.Applying, request.ReadOnly = true, false
	request.State.CLIWorkspace = false // Otherwise Session would call ensureWorkspace again.
	writing, err := b.Session(ctx, request)
	if err != nil {
		return err
	}
	empty := &s3.PutObjectInput{Bucket: &state.Bucket, Key: &state.Key, IfNoneMatch: new("*")}
	if state.KMSKeyID != "" {
		empty.ServerSideEncryption, empty.SSEKMSKeyId = s3types.ServerSideEncryptionAwsKms, &state.KMSKeyID
	}
	_, err = state.client(at, writing).PutObject(ctx, empty)
	if err != nil && !hasCode(err, "PreconditionFailed") {
		return state.workspaceFailure("create", err)
	}
	return nil
}

func (s StateAccess) client(at target, keys protocol.Credentials) *s3.Client {
	return s3.New(s3.Options{
		Region: s.Region, BaseEndpoint: optional(at.endpoint), UsePathStyle: at.endpoint != "",
		Credentials: credentials.NewStaticCredentialsProvider(keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken),
	})
}

func (s StateAccess) workspaceFailure(action string, err error) error {
	failure := problem.New(problem.InvalidBackend, "the manager cannot %s the CLI workspace at s3://%s/%s (%s); "+
		"check its way to the bucket and the state role's rights, or create the workspace with `terraform workspace new`",
		action, s.Bucket, s.Key, cause(err))
	failure.Transient = true // A fix in AWS causes no Kubernetes event, so only a retry notices it.
	return failure
}
