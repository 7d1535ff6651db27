// Package render turns a workspace, its environment and a repository into a working folder, its variables and
// its backend. It runs no code and reads nothing but its request.
package render

import (
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/protocol"
)

// Value is one variable's text from a Secret, a ConfigMap or another workspace's output.
type Value struct {
	Name   string
	Text   []byte
	Secret bool
	// JSON is set when Text has a type of its own, and is not to be read by the variable's.
	JSON bool
	// Optional values come from a whole Secret or ConfigMap, and are skipped when the module does not declare them.
	Optional bool
	// Origin is for messages, such as `Secret "db" key "pw"`.
	Origin string
}

// Request is all that a rendering depends on.
type Request struct {
	Tree        tree.Tree
	Workspace   *v1alpha1.TerraformWorkspace
	Environment *v1alpha1.TerraformEnvironment
	// Values is the resolved variablesFrom, in order.
	Values []Value
	// Files is the resolved spec.files, with paths relative to the working folder.
	Files []protocol.File
	// Offline renders for a person's machine, which has neither the state profile nor the cluster's Secrets.
	Offline bool
	// Parser is optional. It can wait for memory, and keep what it has parsed for the fingerprint.
	Parser *tfconfig.Parser
}

// The backends that Loam provides. Any other type is the code's own.
const (
	S3       = "s3"
	Embedded = "embedded"
)

// Backend says where the state is.
type Backend struct {
	Type string `json:"type"`
	// Location is s3://BUCKET/KEY, embedded://NAMESPACE/NAME, or TYPE:// and a stable identity without secrets.
	// With a CLI workspace, it and Key name that workspace's object.
	Location      string `json:"location"`
	Bucket        string `json:"bucket,omitempty"`
	Key           string `json:"key,omitempty"`
	Region        string `json:"region,omitempty"`
	DynamoDBTable string `json:"dynamodbTable,omitempty"`
	KMSKeyID      string `json:"kmsKeyID,omitempty"`
	LockFile      bool   `json:"lockFile,omitempty"`
	// StateSession is set for the environment's bucket, which is reached through protocol.StateProfile.
	StateSession bool `json:"stateSession,omitempty"`
}

// Result is a rendering.
type Result struct {
	// Module is complete but for Env.
	Module protocol.Module
	// Path is the cleaned source.path, with links resolved.
	Path    string
	Backend Backend
	// KeyFromCode is set if only the code says which S3 key the state has.
	KeyFromCode bool
	// Replaced lists the committed configuration files of the working folder that differ from the rendering.
	Replaced []string
	// Outputs holds the names of the root module's outputs.
	Outputs map[string]bool
}
