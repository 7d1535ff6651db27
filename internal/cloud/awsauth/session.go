package awsauth

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
)

const (
	// runDuration is STS's limit for a chained role, and checkDuration the least that it grants.
	runDuration   = time.Hour
	checkDuration = 15 * time.Minute
	checkName     = "loam-check"
)

// Request asks for one session of a run.
type Request struct {
	Environment               *v1alpha1.TerraformEnvironment
	Namespace, Workspace, Run string
	// Profile is protocol.DefaultProfile, protocol.StateProfile or one of the environment's aws.profiles.
	Profile string
	// Applying is true once the gate has opened.
	Applying bool
	// ReadOnly is true for a plan that takes no lock.
	ReadOnly bool
	// State is what a session of protocol.StateProfile is narrowed to.
	State StateAccess
}

// session is one call of AssumeRole.
type session struct {
	target         target
	role           v1alpha1.RoleARN
	name           string
	duration       time.Duration
	externalID     string
	sourceIdentity string
	tags           []ststypes.Tag
	policy         string
}

func sessionFor(request Request) (session, error) {
	role, region, err := request.role()
	if err != nil {
		return session{}, err
	}
	wanted := request.session(role, region)
	if request.Profile == protocol.StateProfile {
		wanted.policy, err = statePolicy(role, request)
	}
	return wanted, err
}

func (r Request) role() (v1alpha1.RoleARN, v1alpha1.Region, error) {
	account := r.Environment.Spec.AWS
	bucket := r.Environment.StateBucket()
	if r.Profile == protocol.StateProfile && bucket != nil && bucket.Bucket == r.State.Bucket {
		return bucket.RoleARN, bucket.Region, nil
	}
	if account == nil {
		return "", "", problem.New(problem.AssumeRoleFailed,
			"the environment %s has no role for the AWS profile %q; give it spec.aws", r.Environment.Name, r.Profile)
	}
	// The state role serves only the environment's bucket. Any other is reached with the run's own role.
	if r.Profile == protocol.DefaultProfile || r.Profile == protocol.StateProfile {
		return account.For(r.Applying), account.Region, nil
	}
	roles, found := account.Profiles[r.Profile]
	if !found {
		return "", "", problem.New(problem.AssumeRoleFailed,
			"the environment %s has no AWS profile %q; add it to spec.aws.profiles", r.Environment.Name, r.Profile)
	}
	return roles.For(r.Applying), account.Region, nil
}

func (r Request) session(role v1alpha1.RoleARN, region v1alpha1.Region) session {
	// A namespace has no dot, so the first one ends it.
	wanted := session{
		target:   target{region: string(region)},
		role:     role,
		name:     names.Derive(names.Session, "loam", r.Namespace+"."+r.Run),
		duration: runDuration,
	}
	account := r.Environment.Spec.AWS
	if account == nil {
		return wanted
	}
	wanted.target.endpoint = account.Endpoint
	wanted.externalID = account.ExternalID
	if account.SourceIdentity {
		wanted.sourceIdentity = names.Derive(names.Session, "loam", r.Namespace+"."+r.Workspace)
	}
	if account.SessionTags {
		wanted.tags = []ststypes.Tag{
			{Key: new(v1alpha1.NamespaceLabel), Value: &r.Namespace},
			{Key: new(v1alpha1.WorkspaceLabel), Value: &r.Workspace},
			{Key: new(v1alpha1.RunLabel), Value: &r.Run},
		}
	}
	return wanted
}

// checksFor asks for each role once, with the same options as a run, so that a check fails where a run would.
func checksFor(env *v1alpha1.TerraformEnvironment) []session {
	request := Request{Environment: env, Namespace: checkName, Workspace: checkName, Run: checkName}
	var checks []session
	add := func(role v1alpha1.RoleARN, region v1alpha1.Region) {
		check := request.session(role, region)
		check.name = checkName
		check.duration = checkDuration
		check.policy = denyAll
		if check.sourceIdentity != "" {
			check.sourceIdentity = checkName
		}
		if !slices.ContainsFunc(checks, func(other session) bool { return other.role == role && other.target == check.target }) {
			checks = append(checks, check)
		}
	}
	if account := env.Spec.AWS; account != nil {
		all := []v1alpha1.Roles{account.Roles}
		for _, profile := range slices.Sorted(maps.Keys(account.Profiles)) {
			all = append(all, account.Profiles[profile])
		}
		for _, roles := range all {
			add(roles.For(false), account.Region)
			add(roles.For(true), account.Region)
		}
	}
	if bucket := env.StateBucket(); bucket != nil {
		add(bucket.RoleARN, bucket.Region)
	}
	return checks
}

func (s session) input() *sts.AssumeRoleInput {
	return &sts.AssumeRoleInput{
		RoleArn:         new(string(s.role)),
		RoleSessionName: &s.name,
		DurationSeconds: aws.Int32(int32(s.duration.Seconds())),
		ExternalId:      optional(s.externalID),
		SourceIdentity:  optional(s.sourceIdentity),
		Policy:          optional(s.policy),
		Tags:            s.tags,
	}
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

var partitionsByRegionPrefix = map[string]string{
	"cn-": "aws-cn", "us-gov-": "aws-us-gov", "eusc-": "aws-eusc",
	"us-iso-": "aws-iso", "us-isob-": "aws-iso-b", "eu-isoe-": "aws-iso-e", "us-isof-": "aws-iso-f",
}

func (s session) checkPartition() error {
	partition := "aws"
	for prefix, name := range partitionsByRegionPrefix {
		if strings.HasPrefix(s.target.region, prefix) {
			partition = name
		}
	}
	if partition == s.role.Partition() {
		return nil
	}
	return s.failure(false, "it is in the partition %s, but the region %s is in %s. Correct the environment's region or the role's ARN",
		s.role.Partition(), s.target.region, partition)
}
