package render

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// allowedS3Settings are those that code may set for the environment's bucket. None of them chooses credentials or an endpoint.
var allowedS3Settings = []string{
	"acl", "bucket", "dynamodb_table", "encrypt", "key", "kms_key_id", "lock_tags", "max_retries", "region", "retry_mode",
	"skip_credentials_validation", "skip_metadata_api_check", "skip_region_validation", "skip_requesting_account_id", "skip_s3_checksum",
	"sse_customer_key", "state_tags", "use_dualstack_endpoint", "use_fips_endpoint", "use_lockfile", "workspace_key_prefix",
}

// resourceName fits buckets, regions, tables and KMS keys. They go into a policy, so it admits no wildcard.
var resourceName = regexp.MustCompile(`^[A-Za-z0-9_.:/-]{0,256}$`)

func (r *rendering) addS3Backend(code *tfconfig.Backend) error {
	state, err := readS3(code)
	if err != nil {
		return err
	}
	shared := cmp.Or(r.Environment.StateBucket(), &v1alpha1.S3Backend{})
	state.Bucket = cmp.Or(state.Bucket, shared.Bucket)
	state.StateSession = shared.Bucket != "" && state.Bucket == shared.Bucket
	if state.StateSession {
		inherit(&state, code, shared)
	}
	state.Region = cmp.Or(state.Region, r.Workspace.RegionIn(r.Environment))
	if state.Bucket == "" {
		return problem.New(problem.InvalidBackend, "%s: the s3 backend names no bucket, and environment %s has none; "+
			"set one, or remove the block to use embedded state",
			place(code.At), r.Environment.Name)
	}
	state.Key, err = r.stateKey(code, state.Key, shared.KeyPrefix)
	if err != nil {
		return err
	}
	setKey := state.Key
	state.Key, err = r.objectKey(code, setKey)
	if err != nil {
		return err
	}
	state.Location = "s3://" + state.Bucket + "/" + state.Key
	state.LockFile = state.LockFile || state.DynamoDBTable == ""
	if state.LockFile && r.engineBefore(10) {
		return problem.New(problem.InvalidBackend, "%s %s cannot lock %s with a lock file; set dynamodbTable in the environment's backend "+
			"(or dynamodb_table in the code, without use_lockfile), or use version 1.10 or later", r.engine.Name, r.engine.Version, state.Location)
	}
	if err := r.useStateProfile(code, state); err != nil {
		return err
	}
	set(code, "key", cty.StringVal(setKey))
	r.completeS3(code, state)
	r.result.Backend = state
	return r.writeBackend(code)
}

func readS3(code *tfconfig.Backend) (Backend, error) {
	state := Backend{Type: S3}
	lockFile := ""
	for _, field := range []struct {
		name string
		to   *string
	}{
		{"bucket", &state.Bucket}, {"key", &state.Key}, {"region", &state.Region},
		{"dynamodb_table", &state.DynamoDBTable}, {"kms_key_id", &state.KMSKeyID}, {"use_lockfile", &lockFile},
	} {
		text, err := literalSetting(code, field.name)
		if err != nil {
			return Backend{}, err
		}
		badName := field.name != "key" && !resourceName.MatchString(text)
		badBucket := field.name == "bucket" && strings.Contains(text, "/")
		if badName || badBucket {
			return Backend{}, problem.New(problem.InvalidBackend, "%s: %.300q is not a valid %s; correct it. Placeholders work only in templates",
				place(code.Settings[field.name].At), text, field.name)
		}
		*field.to = text
		if text == "" {
			delete(code.Settings, field.name)
		}
	}
	state.LockFile = lockFile == "true" || lockFile == "1"
	return state, nil
}

// inherit takes from the environment's backend what the code does not set. Code that uses a lock file gets no DynamoDB table,
// and code with sse_customer_key gets no KMS key.
func inherit(state *Backend, code *tfconfig.Backend, shared *v1alpha1.S3Backend) {
	state.Region = cmp.Or(state.Region, string(shared.Region))
	if !state.LockFile {
		state.DynamoDBTable = cmp.Or(state.DynamoDBTable, shared.DynamoDBTable)
	}
	if _, ownKey := code.Settings["sse_customer_key"]; !ownKey {
		state.KMSKeyID = cmp.Or(state.KMSKeyID, shared.KMSKeyID)
	}
}

func (r *rendering) stateKey(code *tfconfig.Backend, inCode, prefix string) (string, error) {
	inSpec := r.Workspace.Spec.State.Key
	at := "spec.state.key"
	switch {
	case inCode != "":
		at = place(code.Settings["key"].At)
	case inSpec == "":
		at = "the environment's keyPrefix"
	}
	if inCode != "" && inSpec != "" && inCode != inSpec {
		return "", problem.New(problem.InvalidBackend, "%s: the state key is %q, but spec.state.key is %q; remove the one that is wrong",
			at, inCode, inSpec)
	}
	r.result.KeyFromCode = inCode != "" && inSpec == ""
	key := cmp.Or(inCode, inSpec, path.Join(strings.Trim(prefix, "/"), r.identity()+".tfstate"))
	if flaw := keyFlaw(key); flaw != "" {
		return "", problem.New(problem.InvalidBackend, "%s: the state key %.300q %s; correct it", at, key, flaw)
	}
	return key, nil
}

// objectKey is the key of the object that the engine uses: a CLI workspace's lies under a prefix.
func (r *rendering) objectKey(code *tfconfig.Backend, key string) (string, error) {
	const name = "workspace_key_prefix"
	workspace := r.result.Module.Workspace
	if workspace == "" {
		return key, nil
	}
	prefix, err := literalSetting(code, name)
	if err != nil {
		return "", err
	}
	at := "spec.state.workspace"
	if setting, set := code.Settings[name]; set {
		at = place(setting.At)
	} else {
		prefix = "env:"
	}
	key = workspace + "/" + key
	if prefix != "" {
		key = prefix + "/" + key
	}
	if flaw := keyFlaw(key); flaw != "" {
		return "", problem.New(problem.InvalidBackend, "%s: the CLI workspace's key %.300q %s; correct it", at, key, flaw)
	}
	return key, nil
}

func keyFlaw(key string) string {
	const maxKeyBytes = 512
	switch {
	case strings.ContainsAny(key, "*?$"):
		return "holds *, ? or $, which would widen the session's policy (placeholders work only in templates)"
	case strings.ContainsFunc(key, unicode.IsControl), strings.TrimSpace(key) != key:
		return "holds a control character, or space at an end"
	case path.Clean("/"+key) != "/"+key, key == ".":
		return "has an empty, . or .. part, or a slash at an end"
	case strings.HasSuffix(key, ".tflock"), strings.HasSuffix(key, "-md5"):
		return "ends like another state's lock or digest"
	case len(key) > maxKeyBytes:
		return "is longer than 512 bytes"
	}
	return ""
}

// useStateProfile makes the backend reach the environment's bucket only through the AWS profile that Loam provides for state.
// It drops the code's own credential and endpoint settings.
func (r *rendering) useStateProfile(code *tfconfig.Backend, state Backend) error {
	if !state.StateSession {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(code.Settings)) {
		if code.Settings[name].At == inConfig && !slices.Contains(allowedS3Settings, name) {
			return problem.New(problem.InvalidBackend, "spec.state.config: %s cannot be set for the bucket of environment %s, "+
				"which says how that bucket is reached; remove it", name, r.Environment.Name)
		}
	}
	if r.Offline {
		return nil
	}
	for _, name := range []string{"endpoint", "endpoints"} {
		// A bucket of the same name on another server is another state, so this cannot be dropped quietly.
		if setting, set := code.Settings[name]; set && !r.hasEndpoint() {
			return problem.New(problem.InvalidBackend, "%s: the backend sets its own %s for the bucket of environment %s; "+
				"remove it, or set aws.endpoint in the environment",
				place(setting.At), name, r.Environment.Name)
		}
	}
	maps.DeleteFunc(code.Settings, func(name string, _ tfconfig.Setting) bool { return !slices.Contains(allowedS3Settings, name) })
	set(code, "profile", cty.StringVal(protocol.StateProfile))
	return nil
}

func (r *rendering) completeS3(code *tfconfig.Backend, state Backend) {
	for name, value := range map[string]string{
		"bucket": state.Bucket, "region": state.Region, "dynamodb_table": state.DynamoDBTable, "kms_key_id": state.KMSKeyID,
	} {
		if value != "" {
			set(code, name, cty.StringVal(value))
		}
	}
	if state.LockFile {
		set(code, "use_lockfile", cty.True)
	}
	if state.KMSKeyID != "" {
		set(code, "encrypt", cty.True) // Without it, the engine ignores the key.
	}
	_, hasOld := code.Settings["force_path_style"]
	_, hasNew := code.Settings["use_path_style"]
	switch {
	case !r.hasEndpoint(), hasOld, hasNew:
	case r.engineBefore(6):
		set(code, "force_path_style", cty.True)
	default:
		set(code, "use_path_style", cty.True)
	}
}

func set(backend *tfconfig.Backend, name string, value cty.Value) {
	backend.Settings[name] = tfconfig.NewSetting(name, value, hcl.Range{})
}

func (r *rendering) hasEndpoint() bool {
	return r.Environment.Spec.AWS != nil && r.Environment.Spec.AWS.Endpoint != ""
}

// engineBefore reports whether the engine is older than 1.minor. An unnamed version counts as new.
func (r *rendering) engineBefore(minor uint64) bool {
	version, err := semver.NewVersion(r.engine.Version)
	return err == nil && version.Major() == 1 && version.Minor() < minor
}
