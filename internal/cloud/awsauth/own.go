package awsauth

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
)

// Own gives credentials for the manager's own calls: its identity, or self-renewing sessions of roleARN if that is set.
func (b *Broker) Own(ctx context.Context, region, roleARN string) (aws.CredentialsProvider, error) {
	client, err := b.client(ctx, target{region: region})
	if err != nil {
		return nil, fmt.Errorf("the manager's AWS settings are not usable (%w); correct its AWS_* variables", err)
	}
	own := client.Options().Credentials
	if isNodeRole(own) {
		return nil, errors.New("the manager has no AWS identity, and never uses its node's role; " +
			"give its service account one through IRSA or Pod Identity")
	}
	if roleARN == "" {
		return own, nil
	}
	sessions := stscreds.NewAssumeRoleProvider(client, roleARN, func(o *stscreds.AssumeRoleOptions) { o.RoleSessionName = "loam-manager" })
	return aws.NewCredentialsCache(sessions, func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = 5 * time.Minute }), nil
}
