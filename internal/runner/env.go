package runner

import (
	"maps"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/git/hostauth"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// awsIdentity lists the prefixes of variables that would win over the generated profiles, or choose among them.
var awsIdentity = []string{
	"AWS_ACCESS_KEY", "AWS_SECRET_", "AWS_SESSION_TOKEN", "AWS_SECURITY_TOKEN", "AWS_CREDENTIAL_", "AWS_ACCOUNT_ID",
	"AWS_ROLE_", "AWS_WEB_IDENTITY_", "AWS_CONTAINER_", "AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SHARED_CREDENTIALS_FILE",
}

// engineEnv is the engine's whole environment. It starts the local services that the environment points to.
func (j *job) engineEnv() (map[string]string, error) {
	env := inheritedEnv(j.config.Environ, j.assignment)
	for _, name := range slices.Sorted(maps.Keys(j.assignment.Module.Env)) {
		value := j.assignment.Module.Env[name]
		if protocol.ReservedEnv(name) || strings.Contains(name, "=") || strings.Contains(name+value, "\x00") {
			return nil, problem.New(problem.InvalidEnvVar,
				"the environment variable %q is reserved, or holds what an environment cannot; take it out of envFrom", name)
		}
		env[name] = value
	}
	git, err := hostauth.GitEnv(j.checkout.private("git"), j.assignment.Hosts)
	if err != nil {
		return nil, err
	}
	maps.Copy(env, envMap(git))

	tuneCollector(env, j.config.MemoryLimit)
	env["HOME"] = j.checkout.absolute(homeDir)
	env["CHECKPOINT_DISABLE"] = "1"
	env["AWS_EC2_METADATA_DISABLED"] = "true"
	env["TF_CLI_CONFIG_FILE"] = j.checkout.private(cliConfigName)
	if err := j.writeCLIConfig(""); err != nil {
		return nil, err
	}
	if j.assignment.AWS != nil {
		if err := j.serveSessions(env); err != nil {
			return nil, err
		}
	}
	if j.assignment.EmbeddedState {
		return env, j.serveBackend(env)
	}
	return env, nil
}

func inheritedEnv(environ []string, assignment protocol.Assignment) map[string]string {
	// A plugin cache would be shared with other runs, and writable.
	dropped := []string{"LOAM_", "TF_DATA_DIR", "TF_PLUGIN_CACHE_"}
	if assignment.AWS != nil {
		dropped = append(dropped, awsIdentity...)
	}
	if assignment.EmbeddedState {
		dropped = append(dropped, "TF_HTTP_")
	}
	env := envMap(environ)
	maps.DeleteFunc(env, func(name, _ string) bool {
		return slices.ContainsFunc(dropped, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	return env
}

func envMap(environ []string) map[string]string {
	env := map[string]string{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return env
}
