package runner

import (
	"cmp"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
)

// initPastStaleDigest runs init, and deletes the state's digest in DynamoDB if it differs from the state in S3.
// An interrupted write can update only one of the two, and the engine then refuses to read the state.
// S3 is strongly consistent, so its copy is right. The engine's next write stores a new digest.
func (j *job) initPastStaleDigest() error {
	err := j.initEngine()
	if !engine.DigestDiffers(err) {
		return err
	}
	item, err := j.engine.DigestItem(j.assignment.Module.Workspace)
	if err != nil {
		return err
	}
	j.journal.Log(fmt.Sprintf("Deleting the item %s of the DynamoDB table %s, because it is not the digest of the state in S3.",
		item.LockID, item.Table))
	if err := j.deleteDigest(item); err != nil {
		return fmt.Errorf("the item %s of the DynamoDB table %s is not the digest of the state in S3, "+
			"and could not be deleted (%w); delete it by hand",
			item.LockID, item.Table, err)
	}
	return j.initEngine()
}

func (j *job) deleteDigest(item engine.DigestItem) error {
	profile := cmp.Or(item.Profile, protocol.DefaultProfile)
	if j.sessions == nil {
		return fmt.Errorf("the AWS profile %s is not Loam's", profile)
	}
	session, found := j.sessions.get(profile)
	if !found {
		return fmt.Errorf("the run has no AWS profile %s", profile)
	}
	options := dynamodb.Options{
		Region:      cmp.Or(item.Region, j.assignment.AWS.Region),
		Credentials: credentials.NewStaticCredentialsProvider(session.AccessKeyID, session.SecretAccessKey, session.SessionToken),
	}
	if endpoint := j.assignment.AWS.Endpoint; endpoint != "" {
		options.BaseEndpoint = &endpoint
	}
	_, err := dynamodb.New(options).DeleteItem(j.work, &dynamodb.DeleteItemInput{
		TableName: &item.Table, Key: map[string]types.AttributeValue{"LockID": &types.AttributeValueMemberS{Value: item.LockID}},
	})
	return err
}
