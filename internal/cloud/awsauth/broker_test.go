package awsauth

import (
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sts"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func parameter(name string, value any) types.GomegaMatcher {
	return HaveKeyWithValue(name, HaveExactElements(value))
}

func failure(transient bool, words ...string) types.GomegaMatcher {
	all := []types.GomegaMatcher{HaveField("Reason", problem.AssumeRoleFailed), HaveField("Transient", transient)}
	for _, word := range words {
		all = append(all, HaveField("Message", ContainSubstring(word)))
	}
	return WithTransform(problem.From, And(all...))
}

func TestEachProfileGetsItsOwnRole(t *testing.T) {
	g, standIn := NewWithT(t), newStandIn(t)
	broker := newBroker(t)
	tests := []struct {
		profile, bucket string
		applying        bool
		role            string
	}{
		{protocol.DefaultProfile, "", false, "plan"},
		{protocol.DefaultProfile, "", true, "apply"},
		{"dns", "", false, "dns"},
		{protocol.StateProfile, "acme-state", false, "state"},
		{protocol.StateProfile, "another-bucket", false, "plan"},
		{protocol.StateProfile, "another-bucket", true, "apply"},
	}
	for i, test := range tests {
		request := standIn.request(test.profile)
		request.Applying, request.State.Bucket = test.applying, test.bucket
		g.Expect(broker.Session(t.Context(), request)).To(And(HaveField("AccessKeyID", test.role), HaveField("Expiration", Not(BeZero()))))
		g.Expect(standIn.received("AssumeRole")[i].Has("Policy")).To(Equal(test.profile == protocol.StateProfile))
	}
	g.Expect(standIn.received("AssumeRoleWithWebIdentity")).To(HaveExactElements(parameter("WebIdentityToken", "the-token")))
	g.Expect(standIn.received("AssumeRole")).To(HaveEach(And(
		parameter("Authorization", ContainSubstring("Credential=loam-manager/")),
		parameter("ExternalId", "external"), parameter("DurationSeconds", "3600"), parameter("RoleSessionName", "loam-payments.orders-8"),
		Not(HaveKey("SourceIdentity")), Not(HaveKey(HavePrefix("Tags"))),
	)))
	_, err := broker.Session(t.Context(), standIn.request("unknown"))
	g.Expect(err).To(failure(false, "spec.aws.profiles"))
}

func TestTagsAndSourceIdentityFitSTS(t *testing.T) {
	g, standIn := NewWithT(t), newStandIn(t)
	request := standIn.request(protocol.DefaultProfile)
	request.Environment.Spec.AWS.SessionTags, request.Environment.Spec.AWS.SourceIdentity = true, true
	request.Workspace, request.Run = strings.Repeat("w", 63), strings.Repeat("r", 253)
	g.Expect(newBroker(t).Session(t.Context(), request)).Error().NotTo(HaveOccurred())
	fits := And(HavePrefix("loam-payments."), MatchRegexp(`^[\w+=,.@-]{2,64}$`))
	g.Expect(standIn.received("AssumeRole")).To(HaveExactElements(And(
		parameter("RoleSessionName", fits), parameter("SourceIdentity", fits), parameter("Tags.member.3.Value", request.Run))))
}

func TestCheckAssumesEachRoleOnceWithoutAnyRight(t *testing.T) {
	g, standIn := NewWithT(t), newStandIn(t)
	broker := newBroker(t)
	g.Expect(broker.Check(t.Context(), &v1alpha1.TerraformEnvironment{})).To(Succeed())
	g.Expect(broker.Check(t.Context(), standIn.environment())).To(Succeed())
	g.Expect(standIn.received("AssumeRole")).To(And(
		ConsistOf(parameter("RoleArn", planRole), parameter("RoleArn", applyRole),
			parameter("RoleArn", dnsRole), parameter("RoleArn", stateRole)),
		HaveEach(And(parameter("RoleSessionName", "loam-check"), parameter("Policy", denyAll), parameter("ExternalId", "external"))),
	))
}

func TestOtherPartitions(t *testing.T) {
	for region, test := range map[string]struct{ partition, host string }{
		"us-gov-west-1": {"aws-us-gov", "sts.us-gov-west-1.amazonaws.com"},
		"cn-north-1":    {"aws-cn", "sts.cn-north-1.amazonaws.com.cn"},
	} {
		t.Run(region, func(t *testing.T) {
			g, standIn := NewWithT(t), newStandIn(t)
			broker := newBroker(t)
			request := standIn.request(protocol.StateProfile)
			role := "arn:" + test.partition + ":iam::333333333333:role/team/path/state"
			request.Environment.Spec.Backend.S3.RoleARN = v1alpha1.RoleARN(role)
			_, err := broker.Session(t.Context(), request)
			g.Expect(err).To(failure(false, "partition "+test.partition, "eu-west-1"))

			request.Environment.Spec.Backend.S3.Region = v1alpha1.Region(region)
			g.Expect(broker.Session(t.Context(), request)).Error().NotTo(HaveOccurred())
			g.Expect(standIn.received("AssumeRole")).To(HaveExactElements(And(
				parameter("RoleArn", role), parameter("Authorization", ContainSubstring("/"+region+"/sts/")),
				parameter("Policy", And(ContainSubstring("arn:"+test.partition+":s3:::"), Not(ContainSubstring("arn:aws:")))))))

			// The partition's address is only worked out, never called.
			client, err := broker.client(t.Context(), target{region: region})
			g.Expect(err).NotTo(HaveOccurred())
			options := client.Options()
			where := sts.EndpointParameters{Region: &options.Region, Endpoint: options.BaseEndpoint}
			g.Expect(options.EndpointResolverV2.ResolveEndpoint(t.Context(), where)).
				To(HaveField("URI.Host", test.host))
		})
	}
}

func TestRefusalsAreExplained(t *testing.T) {
	for name, test := range map[string]struct {
		role      string
		refusal   refusal
		transient bool
		advice    string
	}{
		"no trust":           {planRole, refusal{403, "AccessDenied"}, false, "aws.externalID"},
		"an inactive region": {planRole, refusal{403, "RegionDisabledException"}, false, "Activate STS"},
		"throttling":         {planRole, refusal{400, "Throttling"}, true, "try again"},
		"an outage":          {planRole, refusal{503, "ServiceUnavailable"}, true, "try again"},
		"an untrusted token": {hubRole, refusal{403, "AccessDenied"}, false, "OIDC provider"},
		"an issuer's outage": {hubRole, refusal{400, "IDPCommunicationError"}, true, "try again"},
	} {
		t.Run(name, func(t *testing.T) {
			g, standIn := NewWithT(t), newStandIn(t)
			standIn.refuse(test.role, test.refusal)
			broker := newBroker(t)
			err := broker.Check(t.Context(), standIn.environment())
			g.Expect(err).To(failure(test.transient, planRole, hubRole, test.refusal.code, test.advice))
			g.Expect(broker.Check(t.Context(), standIn.environment())).To(Equal(err), "one fault keeps one message")
		})
	}
}

func TestABrokenConnectionIsTransient(t *testing.T) {
	env := newStandIn(t).environment()
	stopped := httptest.NewServer(nil)
	stopped.Close()
	env.Spec.AWS.Endpoint = stopped.URL
	NewWithT(t).Expect(newBroker(t).Check(t.Context(), env)).To(failure(true, stopped.Listener.Addr().String()))
}

func TestAMissingTokenIsNamedAndNothingTakesItsPlace(t *testing.T) {
	g, standIn := NewWithT(t), newStandIn(t)
	g.Expect(os.Remove(standIn.tokenFile)).To(Succeed())
	g.Expect(newBroker(t).Check(t.Context(), standIn.environment())).To(failure(false, standIn.tokenFile, hubRole))
	g.Expect(standIn.calls).To(BeEmpty())
}

func TestWithoutAnIdentityTheNodesRoleIsNotUsed(t *testing.T) {
	g, standIn := NewWithT(t), newStandIn(t)
	t.Setenv("AWS_ROLE_ARN", "")
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", "")
	g.Expect(newBroker(t).Check(t.Context(), standIn.environment())).To(failure(false, "no AWS identity", "eks.amazonaws.com/role-arn"))
	g.Expect(standIn.calls).To(BeEmpty(), "the stand-in is the metadata service too")
}

func TestPodIdentity(t *testing.T) {
	g, standIn := NewWithT(t), newStandIn(t)
	t.Setenv("AWS_ROLE_ARN", "")
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", "")
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", standIn.url+"/pod-identity")
	standIn.refuse(stateRole, refusal{403, "AccessDenied"})
	g.Expect(newBroker(t).Check(t.Context(), standIn.environment())).To(failure(false, stateRole, "the-caller"))
	g.Expect(standIn.received("AssumeRole")).To(HaveEach(parameter("Authorization", ContainSubstring("Credential=pod-identity/"))))
}
