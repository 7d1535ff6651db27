package engine

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/hashicorp/terraform-exec/tfexec"
)

// userAgent is what terraform-exec appends. A test counts the providers that a run starts, which notices a new version.
const userAgent = "HashiCorp-terraform-exec/0.26.0"

// commandsWithVariables are the commands, beside plan, that need variables from some version of a program on.
var commandsWithVariables = []struct {
	program, since string
	commands       []string
}{
	// A module's source or a backend can come from a variable.
	{"terraform", "1.15.0", []string{"init", "show", "state_pull", "state_push", "state_rm", "state_mv"}},
	{"tofu", "1.8.0", []string{
		"init", "show", "state_pull", "state_push", "state_rm", "state_mv", "force_unlock", "workspace_new",
	}},
	// OpenTofu compares a saved plan's variables with terraform.tfvars, unless apply gets the files that override it.
	{"tofu", "1.11.0", []string{"apply"}},
}

// GiveVariables passes the files to each later command that needs them.
func (e *Engine) GiveVariables(varFiles []string) error {
	var words []string
	for _, file := range varFiles {
		words = append(words, "'-var-file="+strings.ReplaceAll(file, "'", `'\''`)+"'")
	}
	e.arguments = map[string]string{}
	for _, taker := range commandsWithVariables {
		if !e.atLeast(taker.program, taker.since) {
			continue
		}
		for _, command := range taker.commands {
			e.arguments["TF_CLI_ARGS_"+command] = strings.Join(words, " ")
		}
	}
	return e.setEnv(e.tf, nil)
}

// atLeast reports whether this is the program, at that version or later. A pre-release counts as its release.
func (e *Engine) atLeast(program, version string) bool {
	return program == filepath.Base(e.tf.ExecPath()) && !semver.MustParse(e.Version).LessThan(semver.MustParse(version+"-0"))
}

// setEnv gives a handle the engine's environment, and more.
func (e *Engine) setEnv(tf *tfexec.Terraform, more map[string]string) error {
	env := maps.Clone(e.env)
	maps.Copy(env, more)
	err := tf.SetEnv(env)
	// terraform-exec has no option for these commands' variables, and SetEnv rejects TF_CLI_ARGS.
	// It keeps the map without copying it, so add them after its check.
	maps.Copy(env, e.arguments)
	return err
}

// Environ is the environment that every command but init gets, with what terraform-exec adds.
func (e *Engine) Environ() []string {
	environ := []string{
		"TF_IN_AUTOMATION=1", "TF_LOG=", "TF_LOG_CORE=", "TF_LOG_PATH=", "TF_LOG_PROVIDER=", "TF_APPEND_USER_AGENT=" + userAgent,
	}
	for _, variables := range []map[string]string{e.env, e.arguments} {
		for name, value := range variables {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}
