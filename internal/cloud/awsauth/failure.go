package awsauth

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/loam-operator/loam/internal/problem"
)

const tryingAgain = "Loam will try again; if this lasts, check the manager's way to that address"

func (s session) failure(transient bool, format string, args ...any) error {
	failure := problem.New(problem.AssumeRoleFailed, "cannot assume %s: %s", s.role, fmt.Sprintf(format, args...))
	failure.Transient = transient
	return failure
}

func (s session) noIdentity() error {
	return s.failure(false, "the manager has no AWS identity, and never uses its node's role. Give its service account the annotation "+
		"eks.amazonaws.com/role-arn (IRSA) or a Pod Identity association, then restart the manager")
}

// identityFailure explains why the manager could not get its own credentials.
func (b *Broker) identityFailure(wanted session, err error) error {
	if file, ok := errors.AsType[*fs.PathError](err); ok {
		return wanted.failure(false, "the manager cannot read the token of %s at %s (%v), and uses no other identity. "+
			"EKS mounts that token when a pod is created: check the service account, then restart the manager", b.ownRole(), file.Path, file.Err)
	}
	if transient(err) {
		return wanted.failure(true, "the manager got no credentials for %s (%s). %s", b.ownRole(), cause(err), tryingAgain)
	}
	return wanted.failure(false, "the manager was refused %s (%s). Make that role's trust policy accept the manager's service account: "+
		"for IRSA, the cluster's OIDC provider with the audience sts.amazonaws.com", b.ownRole(), cause(err))
}

func (b *Broker) ownRole() string {
	if b.env.RoleARN == "" {
		return "its own role"
	}
	return "its own role " + b.env.RoleARN
}

func (b *Broker) assumeFailure(ctx context.Context, client *sts.Client, wanted session, err error) error {
	if cache, ok := client.Options().Credentials.(*aws.CredentialsCache); ok && hasCode(err, "ExpiredToken", "InvalidClientTokenId") {
		cache.Invalidate()
	}
	if transient(err) {
		return wanted.failure(true, "%s did not serve the manager, with %s (%s). %s", wanted.target, b.ownRole(), cause(err), tryingAgain)
	}
	return wanted.failure(false, "%s refused the manager, which is %s (%s). %s",
		wanted.target, b.whoAmI(ctx, client), cause(err), wanted.remedy(err))
}

func (b *Broker) whoAmI(ctx context.Context, client *sts.Client) string {
	if aws.IsCredentialsProvider(client.Options().Credentials, (*stscreds.WebIdentityRoleProvider)(nil)) && b.env.RoleARN != "" {
		return b.env.RoleARN
	}
	caller, err := client.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "unknown to STS"
	}
	return aws.ToString(caller.Arn)
}

func (s session) remedy(err error) string {
	switch {
	case hasCode(err, "RegionDisabledException"):
		return "Activate STS for that region in the role's account"
	case hasCode(err, "PackedPolicyTooLarge"):
		return "Shorten the state's key, or turn off aws.sessionTags"
	case !hasCode(err, "AccessDenied", "AccessDeniedException"):
		return "Check the environment's region and endpoint, and the manager's own credentials"
	}
	actions := []string{"sts:AssumeRole"}
	if len(s.tags) > 0 {
		actions = append(actions, "sts:TagSession")
	}
	if s.sourceIdentity != "" {
		actions = append(actions, "sts:SetSourceIdentity")
	}
	externalID := "If the trust policy demands an external id, set aws.externalID"
	if s.externalID != "" {
		externalID = "Check too that aws.externalID is the one that the trust policy demands"
	}
	return fmt.Sprintf("Check that the role exists, and that both its trust policy and the manager's own policy allow %s. %s",
		strings.Join(actions, ", "), externalID)
}

func hasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode())
}

func transient(err error) bool {
	if _, unsent := errors.AsType[*smithyhttp.RequestSendError](err); unsent {
		return true
	}
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		if status := reply.HTTPStatusCode(); status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
			return true
		}
	}
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) ||
		hasCode(err, "IDPCommunicationError", "ExpiredToken", "ExpiredTokenException") ||
		retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err).Bool()
}

// cause leaves out request ids and local ports, so that one fault keeps one message and status stays unchanged.
func cause(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Sprintf("%s: %.400s", refusal.ErrorCode(), refusal.ErrorMessage())
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot look up " + lookup.Name
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Sprintf("%v: %v", network.Addr, network.Err)
	}
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		err = reply.Err
	}
	return fmt.Sprintf("%.400v", err)
}
