// Package awsauth turns the manager's own AWS identity into sessions of an environment's roles.
package awsauth

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/calls"
	"github.com/loam-operator/loam/internal/limits/waits"
	"github.com/loam-operator/loam/internal/protocol"
)

const callTimeout = 30 * time.Second

// Broker assumes roles. It keeps only the manager's own credentials, never a session that it has handed out.
type Broker struct {
	env config.EnvConfig

	mutex   sync.Mutex
	clients map[target]*sts.Client
}

// target is an STS endpoint. The manager exchanges its own token there too, since credentials from one partition or
// emulator are not valid in another.
type target struct{ region, endpoint string }

// New makes no call, and works without an identity: only environments that name a role need one.
func New() (*Broker, error) {
	env, err := config.NewEnvConfig()
	if err != nil {
		return nil, fmt.Errorf("reading the manager's AWS_* variables: %w", err)
	}
	return &Broker{env: env, clients: map[target]*sts.Client{}}, nil
}

// Session assumes the role that serves the request, for at most an hour.
func (b *Broker) Session(ctx context.Context, request Request) (protocol.Credentials, error) {
	wanted, err := sessionFor(request)
	if err != nil {
		return protocol.Credentials{}, err
	}
	keys, err := b.assume(ctx, wanted)
	if err != nil || request.Profile != protocol.StateProfile || !request.State.CLIWorkspace {
		return keys, err
	}
	if err := b.ensureWorkspace(ctx, request, wanted.target, keys); err != nil {
		return protocol.Credentials{}, err
	}
	return keys, nil
}

// Check reports the first of the environment's roles that cannot be assumed. Its sessions have a deny-all policy.
func (b *Broker) Check(ctx context.Context, env *v1alpha1.TerraformEnvironment) error {
	for _, check := range checksFor(env) {
		if _, err := b.assume(ctx, check); err != nil {
			return err
		}
	}
	return nil
}

func (b *Broker) assume(ctx context.Context, wanted session) (_ protocol.Credentials, err error) {
	defer func() { calls.CountSTS(err) }()
	if err := wanted.checkPartition(); err != nil {
		return protocol.Credentials{}, err
	}
	defer waits.Begin(ctx)()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()

	client, err := b.client(ctx, wanted.target)
	if err != nil {
		return protocol.Credentials{}, wanted.failure(false, "the manager's AWS settings are not usable (%v). Correct its AWS_* variables", err)
	}
	own := client.Options().Credentials
	if isNodeRole(own) {
		return protocol.Credentials{}, wanted.noIdentity()
	}
	if _, err := own.Retrieve(ctx); err != nil {
		return protocol.Credentials{}, b.identityFailure(wanted, err)
	}
	reply, err := client.AssumeRole(ctx, wanted.input())
	if err != nil {
		return protocol.Credentials{}, b.assumeFailure(ctx, client, wanted, err)
	}
	if reply.Credentials == nil {
		return protocol.Credentials{}, wanted.failure(false, "%s answered without credentials. Check aws.endpoint", wanted.target)
	}
	return protocol.Credentials{
		AccessKeyID:     aws.ToString(reply.Credentials.AccessKeyId),
		SecretAccessKey: aws.ToString(reply.Credentials.SecretAccessKey),
		SessionToken:    aws.ToString(reply.Credentials.SessionToken),
		Expiration:      aws.ToTime(reply.Credentials.Expiration),
	}, nil
}

// isNodeRole reports whether the SDK's credential chain reached its last provider, so the manager has no identity of its own.
func isNodeRole(provider aws.CredentialsProvider) bool {
	return aws.IsCredentialsProvider(provider, (*ec2rolecreds.Provider)(nil))
}

func (b *Broker) client(ctx context.Context, at target) (*sts.Client, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if client, found := b.clients[at]; found {
		return client, nil
	}
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(at.region),
		config.WithBaseEndpoint(at.endpoint),
		config.WithEC2IMDSClientEnableState(imds.ClientDisabled),
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = 5 * time.Minute }),
		config.WithWebIdentityRoleCredentialOptions(func(o *stscreds.WebIdentityRoleOptions) {
			o.RoleSessionName = cmp.Or(o.RoleSessionName, "loam-manager")
		}),
	)
	if err != nil {
		return nil, err
	}
	b.clients[at] = sts.NewFromConfig(settings, func(o *sts.Options) {
		if at.endpoint != "" {
			o.BaseEndpoint = &at.endpoint // It wins over the manager's AWS_ENDPOINT_URL_STS.
		}
	})
	return b.clients[at], nil
}

func (t target) String() string {
	if t.endpoint != "" {
		return "STS at " + t.endpoint
	}
	return "STS in " + t.region
}
