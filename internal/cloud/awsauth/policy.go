package awsauth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	maxPolicyLength = 2048
	lockSuffix      = ".tflock"
	denyAll         = `{"Version":"2012-10-17","Statement":[{"Effect":"Deny","Action":"*","Resource":"*"}]}`
)

// StateAccess is where a state and its lock are.
type StateAccess struct {
	Bucket, Key, Region, DynamoDBTable, KMSKeyID string
	LockFile                                     bool
	// CLIWorkspace is set when Key is the object of a CLI workspace.
	CLIWorkspace bool
}

type policy struct {
	Version   string      `json:"Version"`
	Statement []statement `json:"Statement"`
}

type statement struct {
	Effect    string    `json:"Effect"`
	Action    []string  `json:"Action"`
	Resource  string    `json:"Resource"`
	Condition condition `json:"Condition,omitzero"`
}

type condition struct {
	AllEqual map[string]string `json:"ForAllValues:StringEquals,omitempty"`
	Like     map[string]string `json:"StringLike,omitempty"`
}

func allow(resource string, actions ...string) statement {
	return statement{Effect: "Allow", Action: actions, Resource: resource}
}

// rights is what a session may change. It can always read.
type rights struct{ state, lock bool }

// statePolicy narrows a session of role to one state and its lock.
func statePolicy(role v1alpha1.RoleARN, request Request) (string, error) {
	state := request.State
	if err := state.validate(); err != nil {
		return "", err
	}
	may := rights{state: request.Applying && !request.ReadOnly, lock: !request.ReadOnly}
	statements := append(state.s3(role, may), state.kms(may))
	statements = append(statements, state.dynamoDB(role, may)...)
	document, err := json.Marshal(policy{Version: "2012-10-17", Statement: statements})
	if err != nil {
		return "", err
	}
	text := escapeNonASCII(string(document))
	if len(text) > maxPolicyLength {
		return "", problem.New(problem.TooLarge,
			"the session policy for the state in bucket %s has %d characters, and STS takes %d; shorten the state's key, which has %d",
			state.Bucket, len(text), maxPolicyLength, len(state.Key))
	}
	return text, nil
}

func (s StateAccess) validate() error {
	if s.Bucket == "" || s.Key == "" || strings.Contains(s.Bucket, "/") {
		return problem.New(problem.InvalidBackend, "the state's bucket %q and key %q do not name an object; correct them in the s3 backend",
			s.Bucket, s.Key)
	}
	if strings.HasSuffix(s.Key, lockSuffix) {
		return problem.New(problem.InvalidBackend, "the state's key %q is the name of another state's lock; choose one that does not end in %s",
			s.Key, lockSuffix)
	}
	for _, text := range []string{s.Bucket, s.Key, s.Region, s.DynamoDBTable, s.KMSKeyID} {
		if strings.ContainsAny(text, "*?$") {
			return problem.New(problem.InvalidBackend, "%q in the s3 backend holds *, ? or $, which an IAM policy reads as a pattern; remove it",
				text)
		}
	}
	return nil
}

func (s StateAccess) s3(role v1alpha1.RoleARN, may rights) []statement {
	// With the backend's acl or tag settings, each upload also needs PutObjectAcl and PutObjectTagging.
	write := []string{"s3:PutObject", "s3:PutObjectAcl", "s3:PutObjectTagging"}
	bucket := fmt.Sprintf("arn:%s:s3:::%s", role.Partition(), s.Bucket)
	object := allow(bucket+"/"+s.Key, "s3:GetObject")
	if may.state {
		object.Action = append(append(object.Action, write...), "s3:AbortMultipartUpload")
	}
	// Without an unconditional ListBucket, S3 answers 403 for a state that does not exist yet.
	statements := []statement{allow(bucket, "s3:ListBucket"), object}
	if s.LockFile && may.lock {
		statements = append(statements, allow(object.Resource+lockSuffix, append(write, "s3:GetObject", "s3:DeleteObject")...))
	}
	return statements
}

// kms allows any key unless one is named by ARN: a policy cannot name an alias, or the bucket's default key.
// Either way only S3 can use it, for the objects that the session reaches.
func (s StateAccess) kms(may rights) statement {
	key := allow("*", "kms:Decrypt")
	if strings.HasPrefix(s.KMSKeyID, "arn:") && strings.Contains(s.KMSKeyID, ":key/") {
		key.Resource = s.KMSKeyID
	}
	if may.state || may.lock && s.LockFile {
		key.Action = append(key.Action, "kms:GenerateDataKey")
	}
	key.Condition.Like = map[string]string{"kms:ViaService": "s3.*"}
	return key
}

func (s StateAccess) dynamoDB(role v1alpha1.RoleARN, may rights) []statement {
	if s.DynamoDBTable == "" {
		return nil
	}
	table := s.DynamoDBTable
	if !strings.HasPrefix(table, "arn:") {
		table = fmt.Sprintf("arn:%s:dynamodb:%s:%s:table/%s", role.Partition(), cmp.Or(s.Region, "*"), role.Account(), table)
	}
	item := func(id string, writable bool) statement {
		access := allow(table, "dynamodb:GetItem")
		if writable {
			access.Action = append(access.Action, "dynamodb:PutItem", "dynamodb:DeleteItem")
		}
		access.Condition.AllEqual = map[string]string{"dynamodb:LeadingKeys": id}
		return access
	}
	lockID := s.Bucket + "/" + s.Key
	return []statement{item(lockID, may.lock), item(lockID+"-md5", may.state)}
}

// escapeNonASCII keeps JSON within the characters that STS accepts in a policy.
func escapeNonASCII(document string) string {
	var escaped []byte
	for _, unit := range utf16.Encode([]rune(document)) {
		if unit < unicode.MaxASCII {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return string(escaped)
}
