package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// iamRole is all that one role needs.
type iamRole struct {
	ARN v1alpha1.RoleARN `json:"arn"`
	// Uses are hub, plan, apply, state, and a profile's plan and apply.
	Uses        []string   `json:"uses"`
	Trust       *iamPolicy `json:"trustPolicy"`
	Permissions *iamPolicy `json:"permissionPolicy,omitempty"`
	Notes       []string   `json:"notes,omitempty"`
}

type iamPolicy struct {
	Version   string      `json:"Version"`
	Statement []statement `json:"Statement"`
}

type statement struct {
	Effect    string    `json:"Effect"`
	Principal principal `json:"Principal,omitzero"`
	Action    oneOrMore `json:"Action"`
	Resource  oneOrMore `json:"Resource,omitempty"`
	Condition condition `json:"Condition,omitzero"`
}

type principal struct {
	AWS       v1alpha1.RoleARN `json:"AWS,omitempty"`
	Federated string           `json:"Federated,omitempty"`
	Service   string           `json:"Service,omitempty"`
}

type condition struct {
	StringEquals map[string]string `json:"StringEquals,omitempty"`
}

// oneOrMore is written as IAM gives it back: a single value has no brackets.
type oneOrMore []string

func (o oneOrMore) MarshalJSON() ([]byte, error) {
	if len(o) == 1 {
		return json.Marshal(o[0])
	}
	return json.Marshal([]string(o))
}

func policyOf(statements ...statement) *iamPolicy {
	return &iamPolicy{Version: "2012-10-17", Statement: statements}
}

func allowing(resource string, actions ...string) statement {
	return statement{Effect: "Allow", Action: actions, Resource: oneOrMore{resource}}
}

// hub is the manager's own identity.
type hub struct {
	role        v1alpha1.RoleARN
	issuer      string
	podIdentity bool
}

// rolesOf lists the hub, and then each role of the environment once.
func rolesOf(environment *v1alpha1.TerraformEnvironment, from hub) ([]iamRole, error) {
	uses := usesOf(environment)
	roles := []iamRole{from.describe()}
	assume := statement{Effect: "Allow", Action: oneOrMore{"sts:AssumeRole", "sts:TagSession", "sts:SetSourceIdentity"}}
	bucket := environment.StateBucket()
	for _, arn := range slices.Sorted(maps.Keys(uses)) {
		if arn.Partition() != from.role.Partition() {
			return nil, fmt.Errorf("%s is in another partition than the hub role %s, which cannot assume it; correct one of them", arn, from.role)
		}
		assume.Resource = append(assume.Resource, string(arn))
		role := iamRole{
			ARN:   arn,
			Uses:  uses[arn],
			Trust: from.trustedBy(cmp.Or(environment.Spec.AWS, &v1alpha1.AWS{})),
			Notes: ownPermissions(uses[arn]),
		}
		switch {
		case bucket == nil:
		case arn == bucket.RoleARN:
			role.Permissions = statePermissions(bucket)
		case arn.Account() == bucket.RoleARN.Account():
			role.Permissions = policyOf(statement{
				Effect:   "Deny",
				Action:   oneOrMore{"s3:*"},
				Resource: oneOrMore{bucketARN(bucket), bucketARN(bucket) + "/*"},
			})
			role.Notes = append(role.Notes,
				"It is in the state role's account, so its policy keeps module code, terraform_remote_state too, away from the state.")
		}
		roles = append(roles, role)
	}
	roles[0].Permissions = policyOf(assume)
	return roles, nil
}

func usesOf(environment *v1alpha1.TerraformEnvironment) map[v1alpha1.RoleARN][]string {
	uses := map[v1alpha1.RoleARN][]string{}
	add := func(roles v1alpha1.Roles, suffix string) {
		uses[roles.For(false)] = append(uses[roles.For(false)], "plan"+suffix)
		uses[roles.For(true)] = append(uses[roles.For(true)], "apply"+suffix)
	}
	if aws := environment.Spec.AWS; aws != nil {
		add(aws.Roles, "")
		for _, name := range slices.Sorted(maps.Keys(aws.Profiles)) {
			add(aws.Profiles[name], " as "+name)
		}
	}
	if bucket := environment.StateBucket(); bucket != nil {
		uses[bucket.RoleARN] = append(uses[bucket.RoleARN], "state")
	}
	return uses
}

// ownPermissions says what only the modules' authors can know.
func ownPermissions(uses []string) []string {
	usedTo := func(verb string) bool {
		return slices.ContainsFunc(uses, func(use string) bool { return strings.HasPrefix(use, verb) })
	}
	switch {
	case usedTo("apply"):
		return []string{"Add the permissions for whatever the modules manage."}
	case usedTo("plan"):
		return []string{"Add read access to whatever the modules manage, such as the managed policy ReadOnlyAccess."}
	}
	return nil
}

func (h hub) describe() iamRole {
	role := iamRole{
		ARN:   h.role,
		Uses:  []string{"hub"},
		Notes: []string{"This permission policy is for one environment: keep those of the others beside it."},
	}
	if h.podIdentity {
		role.Trust = policyOf(statement{
			Effect:    "Allow",
			Principal: principal{Service: "pods.eks.amazonaws.com"},
			Action:    oneOrMore{"sts:AssumeRole", "sts:TagSession"},
		})
		return role
	}
	issuer := strings.TrimRight(strings.TrimPrefix(strings.TrimSpace(h.issuer), "https://"), "/")
	if issuer == "" {
		issuer = "ISSUER"
		role.Notes = append(role.Notes, "ISSUER stands for the cluster's OIDC issuer: pass --oidc-issuer, or --pod-identity.")
	}
	role.Trust = policyOf(statement{
		Effect: "Allow", Action: oneOrMore{"sts:AssumeRoleWithWebIdentity"},
		Principal: principal{Federated: fmt.Sprintf("arn:%s:iam::%s:oidc-provider/%s", h.role.Partition(), h.role.Account(), issuer)},
		Condition: condition{map[string]string{
			issuer + ":sub": "system:serviceaccount:" + systemNamespace + ":" + managerName,
			issuer + ":aud": "sts.amazonaws.com",
		}},
	})
	return role
}

func (h hub) trustedBy(aws *v1alpha1.AWS) *iamPolicy {
	assume := statement{Effect: "Allow", Principal: principal{AWS: h.role}, Action: oneOrMore{"sts:AssumeRole"}}
	if aws.ExternalID != "" {
		assume.Condition.StringEquals = map[string]string{"sts:ExternalId": aws.ExternalID}
	}
	if !h.podIdentity && !aws.SessionTags && !aws.SourceIdentity {
		return policyOf(assume)
	}
	return policyOf(assume, statement{
		Effect:    "Allow",
		Principal: assume.Principal,
		Action:    oneOrMore{"sts:TagSession", "sts:SetSourceIdentity"},
	})
}

func bucketARN(bucket *v1alpha1.S3Backend) string {
	return fmt.Sprintf("arn:%s:s3:::%s", bucket.RoleARN.Partition(), bucket.Bucket)
}

func statePermissions(bucket *v1alpha1.S3Backend) *iamPolicy {
	arn := bucketARN(bucket)
	statements := []statement{
		allowing(arn, "s3:ListBucket"),
		allowing(arn+"/*", "s3:GetObject", "s3:PutObject", "s3:AbortMultipartUpload"),
		allowing(arn+"/*.tflock", "s3:DeleteObject"),
	}
	if bucket.DynamoDBTable != "" {
		table := fmt.Sprintf("arn:%s:dynamodb:%s:%s:table/%s",
			bucket.RoleARN.Partition(), bucket.Region, bucket.RoleARN.Account(), bucket.DynamoDBTable)
		statements = append(statements, allowing(table, "dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:DeleteItem"))
	}
	if bucket.KMSKeyID != "" {
		statements = append(statements, allowing(bucket.KMSKeyID, "kms:Decrypt", "kms:GenerateDataKey"))
	}
	return policyOf(statements...)
}
