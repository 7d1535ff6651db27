package engine

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
)

// DigestItem is where the S3 backend keeps the state's checksum in DynamoDB.
type DigestItem struct {
	Table, LockID, Region, Profile string
}

// DigestDiffers reports whether a command refused a state in S3 for its checksum in DynamoDB.
func DigestDiffers(err error) bool {
	return hasDiagnostic(err, "state data in S3 does not have the expected content")
}

// DigestItem reads the backend's settings as init recorded them, which it does before it reads the state.
func (e *Engine) DigestItem(workspace string) (DigestItem, error) {
	var recorded struct {
		Backend struct {
			Config struct {
				Bucket, Key, Region, Profile string
				Table                        string  `json:"dynamodb_table"`
				Prefix                       *string `json:"workspace_key_prefix"`
			}
		}
	}
	document, err := os.ReadFile(e.dataFile("terraform.tfstate"))
	if err == nil {
		err = json.Unmarshal(document, &recorded)
	}
	config := recorded.Backend.Config
	if workspace != "" && workspace != defaultWorkspace {
		config.Key = path.Join(*cmp.Or(config.Prefix, new("env:")), workspace, config.Key)
	}
	lockID := config.Bucket + "/" + config.Key + "-md5"
	return DigestItem{Table: config.Table, LockID: lockID, Region: config.Region, Profile: config.Profile}, err
}
