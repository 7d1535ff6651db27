package setup

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/cli/session"
)

const hubARN = "arn:aws:iam::999999999999:role/loam-manager"

func iam(input, hub string, args ...string) (string, error) {
	out, _, err := loam(&session.Session{}, input, append([]string{"iam", "payments-prod", "-f", "-", "--hub-role", hub}, args...)...)
	return out, err
}

// manual gives the example environment of docs/aws.md, and a matcher for each of its policies.
func manual(g Gomega) (environment string, policies []OmegaMatcher) {
	page, err := os.ReadFile("../../../docs/aws.md")
	g.Expect(err).NotTo(HaveOccurred())
	for _, block := range regexp.MustCompile("(?s)```json\n(.*?)```").FindAllSubmatch(page, -1) {
		policies = append(policies, MatchJSON(block[1]))
	}
	return string(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(page)[1]), policies
}

func TestThePoliciesAreThoseOfTheManual(t *testing.T) {
	g := NewWithT(t)
	environment, policies := manual(g)
	for flag, input := range map[string]string{
		"--pod-identity":                environment,
		"--oidc-issuer=https://ISSUER/": strings.Replace(environment, "    externalID", "    sessionTags: true\n    externalID", 1),
	} {
		out, err := iam(input, hubARN, flag, "-o", "json")
		g.Expect(err).NotTo(HaveOccurred())
		var roles []struct{ TrustPolicy, PermissionPolicy json.RawMessage }
		g.Expect(json.Unmarshal([]byte(out), &roles)).To(Succeed())
		g.Expect(roles).To(HaveLen(5))
		printed := []string{string(roles[0].PermissionPolicy), string(roles[3].PermissionPolicy)}
		for _, role := range roles {
			printed = append(printed, string(role.TrustPolicy))
		}
		g.Expect(printed).To(HaveEach(Or(policies...)))
	}
}

func TestThePoliciesFollowTheEnvironment(t *testing.T) {
	g := NewWithT(t)
	environment, _ := manual(g)
	const key = "arn:aws:kms:eu-west-1:333333333333:key/k"
	for name, c := range map[string]struct {
		old, new string
		want     OmegaMatcher
	}{
		"no external id": {"    externalID: acme-loam\n", "", Not(ContainSubstring("ExternalId"))},
		"no tags":        {"", "", Not(MatchRegexp(`\[\s*"sts:TagSession"`))},
		"a table": {
			"keyPrefix: prod", "dynamodbTable: locks", ContainSubstring("arn:aws:dynamodb:eu-west-1:333333333333:table/locks"),
		},
		"a key": {
			"keyPrefix: prod", "kmsKeyID: '" + key + "'", And(ContainSubstring(key), ContainSubstring("kms:GenerateDataKey")),
		},
		"the bucket's account": {"333333333333", "444444444444", ContainSubstring(`"Deny"`)},
		"the state in apply role": {
			`, roleARN: "arn:aws:iam::333333333333:role/terraform-state"`, "", ContainSubstring("terraform-apply (apply, state)"),
		},
	} {
		g.Expect(iam(strings.Replace(environment, c.old, c.new, 1), hubARN)).To(c.want, name)
	}
	china := strings.NewReplacer("arn:aws:", "arn:aws-cn:").Replace
	g.Expect(iam(china(environment), china(hubARN))).To(And(ContainSubstring("arn:aws-cn:s3:::acme-state"), Not(ContainSubstring("arn:aws:"))))
	g.Expect(iam(china(environment), hubARN)).Error().To(MatchError(ContainSubstring("another partition")))
	g.Expect(iam(environment, "*")).Error().To(MatchError(ContainSubstring("not a role's ARN")))
	g.Expect(iam(strings.Replace(environment, "acme-state", "'*'", 1), hubARN)).Error().
		To(MatchError(ContainSubstring("spec.backend.s3.bucket")))
}
