package awsauth

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/problem"
)

const kmsKey = "arn:aws:kms:eu-west-1:333333333333:key/1234"

var everyFeature = StateAccess{Bucket: "b", Key: "k", Region: "eu-west-1", LockFile: true, DynamoDBTable: "locks", KMSKeyID: kmsKey}

// grants lists what a policy allows, as "ACTION RESOURCE[ ITEM]".
func grants(g *WithT, text string) []string {
	var parsed policy
	g.Expect(json.Unmarshal([]byte(text), &parsed)).To(Succeed())
	var all []string
	for _, s := range parsed.Statement {
		for _, action := range s.Action {
			all = append(all, strings.TrimSuffix(action+" "+s.Resource+" "+s.Condition.AllEqual["dynamodb:LeadingKeys"], " "))
		}
	}
	return all
}

func TestTheStateSessionGrowsWithTheRun(t *testing.T) {
	const object, lock, table = " arn:aws:s3:::b/k", " arn:aws:s3:::b/k.tflock", " arn:aws:dynamodb:eu-west-1:333333333333:table/locks b/k"
	var want []string
	for _, step := range []struct {
		name    string
		request Request
		more    []string
	}{
		{"reading", Request{ReadOnly: true}, []string{
			"s3:ListBucket arn:aws:s3:::b", "s3:GetObject" + object, "kms:Decrypt " + kmsKey,
			"dynamodb:GetItem" + table, "dynamodb:GetItem" + table + "-md5",
		}},
		{"planning", Request{}, []string{
			"s3:GetObject" + lock, "s3:PutObject" + lock, "s3:PutObjectAcl" + lock, "s3:PutObjectTagging" + lock, "s3:DeleteObject" + lock,
			"kms:GenerateDataKey " + kmsKey, "dynamodb:PutItem" + table, "dynamodb:DeleteItem" + table,
		}},
		{"applying", Request{Applying: true}, []string{
			"s3:PutObject" + object, "s3:PutObjectAcl" + object, "s3:PutObjectTagging" + object, "s3:AbortMultipartUpload" + object,
			"dynamodb:PutItem" + table + "-md5", "dynamodb:DeleteItem" + table + "-md5",
		}},
	} {
		g := NewWithT(t)
		step.request.State, want = everyFeature, append(want, step.more...)
		text, err := statePolicy(stateRole, step.request)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(grants(g, text)).To(ConsistOf(want), step.name)
	}
}

func TestAKeyWithoutAnARNIsUsableOnlyThroughS3(t *testing.T) {
	for _, id := range []string{"", "alias/state", "arn:aws:kms:eu-west-1:333333333333:alias/state"} {
		NewWithT(t).Expect(statePolicy(stateRole, Request{State: StateAccess{Bucket: "b", Key: "k", KMSKeyID: id}})).To(
			ContainSubstring(`"Action":["kms:Decrypt"],"Resource":"*","Condition":{"StringLike":{"kms:ViaService":"s3.*"}}`))
	}
}

func TestKeysThatAPolicyCannotHoldAreRefused(t *testing.T) {
	for key, reason := range map[string]problem.Reason{
		"": problem.InvalidBackend, "a/*": problem.InvalidBackend, "a?": problem.InvalidBackend, "${aws:userid}": problem.InvalidBackend,
		"other.tflock": problem.InvalidBackend, strings.Repeat("k", 1000): problem.TooLarge,
	} {
		_, err := statePolicy(stateRole, Request{State: StateAccess{Bucket: "b", Key: key, LockFile: true}})
		NewWithT(t).Expect(problem.From(err)).To(HaveField("Reason", reason), key)
	}
}

func TestAKeyStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, state := NewWithT(t), everyFeature
		state.Key = rapid.StringMatching(`(["\\<é😀]|[^*?$]){1,16}`).Draw(t, "key") + ".tfstate"
		text, err := statePolicy(stateRole, Request{State: state, Applying: true})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(text).To(MatchRegexp(`^[ -~]+$`))
		g.Expect(grants(g, text)).To(And(HaveLen(19), ContainElement("s3:PutObject arn:aws:s3:::b/"+state.Key)))
	})
}
