//go:build cluster

package e2e

import (
	"encoding/xml"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

// The testbed's STS lets no run assume a role in the demo's hub account, so these tests put the hub role into dev.
const (
	bootstrapHub    = DevAccount
	bootstrapIssuer = "oidc.loam.test/id/1"
)

// iamAnswer has the fields of the IAM answers that these tests read. Policies come URL-encoded.
type iamAnswer struct {
	Trust    string   `xml:"GetRoleResult>Role>AssumeRolePolicyDocument"`
	Inline   string   `xml:"GetRolePolicyResult>PolicyDocument"`
	Attached []string `xml:"ListAttachedRolePoliciesResult>AttachedPolicies>member>PolicyArn"`
	Created  string   `xml:"CreatePolicyResult>Policy>Arn"`
}

func askIAM(a *Account, action string, form url.Values) iamAnswer {
	a.W.T.Helper()
	var answer iamAnswer
	a.W.Must(xml.Unmarshal([]byte(a.CallIAM(action, form)), &answer))
	return answer
}

func trustPolicy(a *Account, role string) (string, error) {
	return url.PathUnescape(askIAM(a, "GetRole", url.Values{"RoleName": {role}}).Trust)
}

func inlinePolicy(a *Account, role, name string) (string, error) {
	return url.PathUnescape(askIAM(a, "GetRolePolicy", url.Values{"RoleName": {role}, "PolicyName": {name}}).Inline)
}

// managedPolicy stands in for one of AWS's, which the emulator does not load.
func managedPolicy(a *Account, name string) string {
	const document = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "ssm:GetParameter", "Resource": "*"}]}`
	return askIAM(a, "CreatePolicy", url.Values{"PolicyName": {a.W.Namespace + "-" + name}, "PolicyDocument": {document}}).Created
}

// documentedPolicy is the first policy under a heading of docs/aws.md, with this world's names and without the profile's role.
func documentedPolicy(w *World, heading string) string {
	w.T.Helper()
	page, err := os.ReadFile(filepath.Join(ProjectRoot, "docs/aws.md"))
	w.Must(err)
	found := regexp.MustCompile("(?s)# " + heading + "\n.*?```json(.*?)```").FindSubmatch(page)
	w.Expect(found).NotTo(BeNil(), heading)
	return strings.NewReplacer(
		",\n      \"arn:aws:iam::444444444444:role/terraform-dns\"", "",
		"999999999999", bootstrapHub, "ISSUER", bootstrapIssuer, "acme-state", w.Namespace,
		"role/loam-manager", "role/"+w.Namespace, "role/terraform-", "role/loam-"+w.Namespace+"-",
	).Replace(string(found[1]))
}

// bootstrapWorkspace runs examples/aws-bootstrap across three accounts.
// The environment, the bucket and the hub role are named like the world.
func bootstrapWorkspace(w *World, settings string, changes ...func(*Spec)) *Workspace {
	w.T.Helper()
	w.Must(os.CopyFS(filepath.Join(w.Repo.Work, "bootstrap"), os.DirFS(filepath.Join(ProjectRoot, "examples/aws-bootstrap"))))
	w.Repo.Push(Files{"bootstrap/terraform.tfvars": fmt.Sprintf(`
environment  = %[1]q
bucket       = %[1]q
namespaces   = [%[1]q]
repositories = ["*"]
region       = "eu-west-1"
profiles     = { hub = "hub", state = "state" }
%s
`, w.Namespace, settings)})
	admin := w.Environment("admin", "prod", func(env *EnvSpec) {
		env.RequireApproval = v1alpha1.ApproveNever
		env.AWS.Profiles = map[string]v1alpha1.Roles{
			"hub": {RoleARN: RoleARN(bootstrapHub, "admin")}, "state": {RoleARN: RoleARN(StateAccount, "admin")},
		}
	})
	return w.Workspace("bootstrap", append(changes, InEnvironment(admin))...)
}

func TestTheBootstrapModuleMakesTheDocumentedRolesAndAWorkingEnvironment(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"first"`)})
	hub, target, state := w.Account(bootstrapHub), w.Account(ProdAccount), w.Account(StateAccount)
	managed := Data{"plan": managedPolicy(target, "read"), "apply": managedPolicy(target, "write")}
	ws := bootstrapWorkspace(w, fmt.Sprintf(`
hub               = { oidc_issuer = "https://%s/", role_name = %q }
external_id       = "acme-loam"
plan_policy_arns  = [%q]
apply_policy_arns = [%q]`, bootstrapIssuer, w.Namespace, managed["plan"], managed["apply"]))
	ws.WaitReady()

	prefix := "loam-" + w.Namespace + "-"
	trust := documentedPolicy(w, "The environment's roles")
	w.Expect(ws.Outputs()["hub_role_arn"]).To(BeEquivalentTo(RoleARN(bootstrapHub, w.Namespace)))
	w.Expect(trustPolicy(hub, w.Namespace)).To(MatchJSON(documentedPolicy(w, "With IRSA")))
	w.Expect(inlinePolicy(hub, w.Namespace, w.Namespace)).To(MatchJSON(documentedPolicy(w, "The hub role")))
	for role, policy := range managed {
		w.Expect(trustPolicy(target, prefix+role)).To(MatchJSON(trust))
		w.Expect(inlinePolicy(target, prefix+role, "no-state")).To(MatchJSON(documentedPolicy(w, "Plan and apply")))
		w.Expect(askIAM(target, "ListAttachedRolePolicies", url.Values{"RoleName": {prefix + role}}).Attached).To(ConsistOf(policy))
	}
	w.Expect(trustPolicy(state, prefix+"state")).To(MatchJSON(trust))
	w.Expect(inlinePolicy(state, prefix+"state", "state")).To(MatchJSON(documentedPolicy(w, "State")))
	expectVersionedPrivateAndEncrypted(state, w.Namespace)

	env := &v1alpha1.TerraformEnvironment{}
	w.Must(yaml.UnmarshalStrict([]byte(ws.Outputs()["environment"]), env))
	env.Spec.AWS.Endpoint = w.DemoEnv("AWS_URL")
	w.Create(env)
	w.Eventually(func() (*v1alpha1.TerraformEnvironment, error) { return Get[v1alpha1.TerraformEnvironment](w, env.Name) }).
		Should(HaveField("Status.Conditions", ContainElement(
			And(HaveField("Type", v1alpha1.ConditionReady), HaveField("Status", BeEquivalentTo("True"))))))

	app := w.Workspace("app", InEnvironment(env.Name))
	plan := app.WaitPending(1, v1alpha1.ReasonAwaitingApproval)
	w.Must(plan.Approve(w.User("approver"), plan.ID))
	location := app.WaitReady().State.Location
	w.Expect(location).To(HavePrefix("s3://" + w.Namespace + "/"))
	w.Expect(state.Object(location)).To(ContainSubstring("first"))
	w.Expect(w.Sessions(RoleARN(ProdAccount, prefix+"apply"))).To(HaveEach(HaveField("ExternalID", "acme-loam")))
}

// The emulator has no Pod Identity associations, so this plan is never approved.
func TestTheBootstrapModulePlansPodIdentityAndAReadOnlyPlanRole(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	ws := bootstrapWorkspace(w, `
hub               = { pod_identity_cluster = "platform" }
apply_policy_arns = []`, ApproveAlways)
	w.Expect(ws.WaitPending(1, v1alpha1.ReasonAwaitingApproval).Plan()).To(And(
		ContainSubstring("aws_eks_pod_identity_association.manager[0]"), ContainSubstring("pods.eks.amazonaws.com"),
		ContainSubstring("arn:aws:iam::aws:policy/ReadOnlyAccess"), Not(ContainSubstring("WebIdentity"))))
}

func expectVersionedPrivateAndEncrypted(a *Account, bucket string) {
	w := a.W
	w.T.Helper()
	w.Expect(a.S3().GetBucketVersioning(w.Ctx, &s3.GetBucketVersioningInput{Bucket: &bucket})).
		To(HaveField("Status", s3types.BucketVersioningStatusEnabled))
	w.Expect(a.S3().GetPublicAccessBlock(w.Ctx, &s3.GetPublicAccessBlockInput{Bucket: &bucket})).To(HaveField("PublicAccessBlockConfiguration",
		&s3types.PublicAccessBlockConfiguration{
			BlockPublicAcls: new(true), BlockPublicPolicy: new(true), IgnorePublicAcls: new(true), RestrictPublicBuckets: new(true),
		}))
	w.Expect(a.S3().GetBucketEncryption(w.Ctx, &s3.GetBucketEncryptionInput{Bucket: &bucket})).
		To(HaveField("ServerSideEncryptionConfiguration.Rules",
			ConsistOf(HaveField("ApplyServerSideEncryptionByDefault.SSEAlgorithm", s3types.ServerSideEncryptionAes256))))
}
