package protocol

import (
	"encoding/json"
	"time"

	"github.com/loam-operator/loam/api/runjob"
)

// Assignment is all that a runner needs to know.
type Assignment struct {
	Task   runjob.Task `json:"task"`
	Module Module      `json:"module"`
	Engine Engine      `json:"engine"`
	// EmbeddedState makes the runner serve the engine's http backend from StateRoute.
	EmbeddedState bool `json:"embeddedState,omitempty"`
	// AWS is absent when the run gets no AWS credentials.
	AWS   *AWS             `json:"aws,omitempty"`
	Hosts []HostCredential `json:"hosts,omitempty"`
	// Registries are the hosts whose providers come from the manager's mirror. The engine fetches all others itself.
	Registries []string `json:"registries,omitempty"`
	// NoFastPath has the engine run its providers itself.
	NoFastPath bool `json:"noFastPath,omitempty"`
	// ReadOnly plans without taking the state's lock.
	ReadOnly bool `json:"readOnly,omitempty"`
	// Pinned restores Dependencies before init, so that no newer provider or module is used.
	Pinned bool `json:"pinned,omitempty"`
	// SensitiveOutputs are kept out of text, as those that the module marks are.
	SensitiveOutputs []string `json:"sensitiveOutputs,omitempty"`
	// Targets limits the plan to these addresses and what they depend on.
	Targets []string `json:"targets,omitempty"`
	// Replace plans to replace these addresses.
	Replace []string `json:"replace,omitempty"`
	// RefreshOnly plans only to update the state.
	RefreshOnly bool `json:"refreshOnly,omitempty"`
	// Destroy plans to delete everything.
	Destroy bool `json:"destroy,omitempty"`
	// LockID is for TaskUnlock.
	LockID string `json:"lockID,omitempty"`
	// Over, if set, is the only state that TaskPush may write over.
	Over *State `json:"over,omitempty"`
	// State is for the tasks that a person asks of the state.
	State StateRequest `json:"state,omitzero"`
	// Creates are those of earlier applies that the state may lack.
	Creates Creates `json:"creates,omitzero"`
	// Deadline is when the engine is interrupted.
	Deadline time.Time `json:"deadline"`
}

// Module turns the repository into a working folder. Paths are relative to the repository's root.
type Module struct {
	// Checkout is the name of the folder that the repository is unpacked into.
	Checkout string `json:"checkout"`
	// Dir is the working folder. It may not exist in the repository.
	Dir string `json:"dir"`
	// Workspace is the CLI workspace, or empty for the default one.
	Workspace string `json:"workspace,omitempty"`
	// Remove lists files to delete before Files are written.
	Remove []string `json:"remove,omitempty"`
	Files  []File   `json:"files,omitempty"`
	// VarFiles are passed in this order, and Variables after them.
	VarFiles  []string                   `json:"varFiles,omitempty"`
	Variables map[string]json.RawMessage `json:"variables,omitempty"`
	Env       map[string]string          `json:"env,omitempty"`
	// Secrets are the values to redact.
	Secrets [][]byte `json:"secrets,omitempty"`
}

// File is a file to write. It takes the place of whatever is there, a link too.
type File struct {
	Path       string `json:"path"`
	Content    []byte `json:"content"`
	Executable bool   `json:"executable,omitempty"`
}

// Engine names the program to run: terraform or opentofu. An empty version accepts any from 1.5 on.
type Engine struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

// AWS lists the profiles that CredentialsRoute serves.
type AWS struct {
	Region   string   `json:"region"`
	Endpoint string   `json:"endpoint,omitempty"`
	Profiles []string `json:"profiles"`
}

// HostCredential is for one git host or registry, and must reach no other.
type HostCredential struct {
	// Host has a port unless that is the protocol's usual one.
	Host     string `json:"host"`
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
	// BearerToken goes into git's Authorization header.
	BearerToken string `json:"bearerToken,omitempty"`
	// RegistryToken is for the module and provider registry protocols.
	RegistryToken string `json:"registryToken,omitempty"`
	CA            string `json:"ca,omitempty"`
	SSHKey        string `json:"sshKey,omitempty"`
	KnownHosts    string `json:"knownHosts,omitempty"`
}

// Credentials are one AWS session.
type Credentials struct {
	AccessKeyID     string    `json:"accessKeyID"`
	SecretAccessKey string    `json:"secretAccessKey"`
	SessionToken    string    `json:"sessionToken"`
	Expiration      time.Time `json:"expiration"`
}
