//go:build cluster

package e2e

import (
	"crypto/ed25519"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

var badModules = Files{
	"good/main.tf":              ValueModule("1"),
	"empty/README.md":           "",
	"terragrunt/terragrunt.hcl": "",
	"syntax/main.tf":            "locals {\n  a = = 1\n}\n",
	"typed/main.tf":             VariableBlock("replicas", "number"),
	"local-state/main.tf":       "terraform {\n  backend \"local\" {}\n}\n",
	"escaping/main.tf":          ValueModule("1"),
	"escaping/link":             "-> ../../outside",
	"team/link":                 "-> ../good",
	"other-key/main.tf":         "terraform {\n  backend \"s3\" {\n    key = \"other/app.tfstate\"\n  }\n}\n",
	"huge/main.tf":              strings.Repeat("# padding\n", 200_000),

	"svc/modules/base/main.tf":                        "",
	"svc/modules/base/workspace-templates/backend.tf": "terraform {\n  backend \"s3\" {\n    key = \"$ENV/$SERVISE.tfstate\"\n  }\n}\n",
}

type badInput struct {
	name    string
	changes []func(*Spec)
	reason  problem.Reason
	// place is what the message must name.
	place string
}

func bad(name string, reason problem.Reason, place string, changes ...func(*Spec)) badInput {
	return badInput{name, append([]func(*Spec){AtPath("good")}, changes...), reason, place}
}

func badInputs(w *World) []badInput {
	env := func(name, like string, change func(*v1alpha1.EnvironmentSpec)) func(*Spec) {
		return InEnvironment(w.Environment(name, like, change))
	}
	closed := env("closed", "local", func(e *v1alpha1.EnvironmentSpec) { e.Allow.Namespaces = []string{"other"} })
	elsewhere := env("elsewhere", "local", func(e *v1alpha1.EnvironmentSpec) {
		e.Allow.Repositories = []string{w.DemoEnv("GIT_URL") + "/other/*"}
	})
	untrusted := env("untrusted", "dev", func(e *v1alpha1.EnvironmentSpec) { e.AWS.RoleARN = RoleARN(DevAccount, "untrusted") })
	external := env("external", "dev", func(e *v1alpha1.EnvironmentSpec) { e.AWS.RoleARN = RoleARN(DevAccount, "external") })
	paths := env("paths", "local", func(e *v1alpha1.EnvironmentSpec) { e.Allow.Paths = []string{"team/**"} })
	refs := env("refs", "local", func(e *v1alpha1.EnvironmentSpec) { e.Allow.Refs = []string{"main"} })
	keys := env("keys", "dev", func(e *v1alpha1.EnvironmentSpec) { e.Allow.StateKeys = []string{"team/**"} })
	w.Repo.Git("switch", "--quiet", "--create", "unreviewed")
	unreviewed := w.Repo.Push(Files{"good/main.tf": ValueModule("2")})
	w.Secret("no-password", Data{"ca.crt": w.DemoFile("GIT_CA_FILE")})
	w.Secret("misspelt", Data{"passwort": "x"})
	w.Secret("other-host-key", Data{"identity": w.SSHLogin()["identity"], "known_hosts": otherHostKey(w)})
	https, overSSH := w.Repo.URLAt("GIT_HTTPS_URL"), w.Repo.URLAt("GIT_SSH_URL")

	return []badInput{
		bad("unknown-environment", problem.EnvironmentNotFound, "nowhere", InEnvironment("nowhere")),
		bad("closed-environment", problem.NotAllowed, "allow.namespaces", closed),
		bad("other-repository", problem.NotAllowed, "allow.repositories", elsewhere),
		bad("other-path", problem.NotAllowed, "allow.paths", paths),
		bad("link-to-other-path", problem.NotAllowed, "allow.paths", paths, AtPath("team/link")),
		bad("other-branch", problem.NotAllowed, "allow.refs", refs, AtRef(v1alpha1.GitRef{Branch: "unreviewed"})),
		bad("other-commit", problem.NotAllowed, "allow.refs", refs, AtRef(v1alpha1.GitRef{Commit: unreviewed})),
		bad("other-state-key", problem.NotAllowed, "allow.stateKeys", keys, func(s *Spec) { s.State.Key = "other/" + w.Namespace }),
		bad("other-key-in-code", problem.NotAllowed, "allow.stateKeys", keys, AtPath("other-key")),
		bad("untrusted-role", problem.AssumeRoleFailed, "role/untrusted", untrusted),
		bad("no-external-id", problem.AssumeRoleFailed, "role/external", external),

		bad("wrong-url", problem.RepositoryNotFound, "no-such.git", FromURL(w.DemoEnv("GIT_URL")+"/no-such.git", "")),
		bad("no-credential", problem.GitAuthFailed, w.Repo.Name, FromURL(https, "no-password")),
		bad("misspelt-credential", problem.InvalidCredential, "passwort", FromURL(https, "misspelt")),
		bad("wrong-host-key", problem.HostKeyRejected, "known_hosts", FromURL(overSSH, "other-host-key")),
		bad("wrong-branch", problem.RefNotFound, "mian", AtRef(v1alpha1.GitRef{Branch: "mian"})),
		bad("wrong-path", problem.InvalidPath, "goood", AtPath("goood")),
		bad("escaping-link", problem.InvalidPath, "escaping/link", AtPath("escaping")),

		bad("empty-folder", problem.NoConfiguration, "empty", AtPath("empty")),
		bad("terragrunt", problem.NoConfiguration, "terragrunt.hcl", AtPath("terragrunt")),
		bad("unset-placeholder", problem.UnsetPlaceholder, "backend.tf:3",
			AtPath("svc/modules/base"), InEnvironment(w.Environment("dev", "dev"))),
		bad("syntax-error", problem.InvalidConfiguration, "main.tf:2", AtPath("syntax")),
		bad("huge-file", problem.TooLarge, "huge/main.tf", AtPath("huge")),
		bad("local-state", problem.InvalidBackend, "main.tf:2", AtPath("local-state")),

		bad("missing-variable", problem.InvalidVariable, "replicas", AtPath("typed")),
		bad("unknown-variable", problem.InvalidVariable, "replikas", AtPath("typed"), Variables(`{"replicas": 1, "replikas": 1}`)),
		bad("mistyped-variable", problem.InvalidVariable, "replicas", AtPath("typed"), Variables(`{"replicas": "many"}`)),
		bad("missing-secret", problem.ValueNotFound, "later", VariablesFrom(v1alpha1.VariableSource{SecretRef: LocalRef("later")})),
	}
}

func otherHostKey(w *World) string {
	public, _, err := ed25519.GenerateKey(nil)
	w.Must(err)
	key, err := ssh.NewPublicKey(public)
	w.Must(err)
	return knownhosts.Line([]string{w.HostOf(w.DemoEnv("GIT_SSH_URL"))}, key)
}

func TestBadInputIsNamedAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, badModules)
	inputs := badInputs(w)
	for _, input := range inputs {
		w.Workspace(input.name, input.changes...)
	}

	for _, input := range inputs {
		t.Run(input.name, func(t *testing.T) {
			ws := &Workspace{World: w.In(t), Name: input.name}
			// Any fault ends the wait, so that a wrong reason fails at once.
			refused := ws.Wait("a fault", func(s Status) bool {
				return !slices.Contains([]string{"", v1alpha1.ReasonQueued, v1alpha1.ReasonPlanning}, Ready(s).Reason) && Ready(s).Status != "Unknown"
			})
			ws.Expect(Ready(refused)).To(And(HaveField("Reason", string(input.reason)), HaveField("Message", ContainSubstring(input.place))))
			ws.Expect(refused.State.Applies).To(BeZero())
			ws.Expect(ws.Runs()).To(Not(ContainElement(HaveField("Status.Job", Not(BeNil())))), "no Job starts")
			ws.Expect(ws.Outputs()).To(BeNil())
		})
	}

	w.Expect(w.WaitEnvironment(w.Namespace+"-untrusted", string(problem.AssumeRoleFailed)).Message).To(ContainSubstring("role/untrusted"))
	w.Secret("later", Data{"unused": "value"})
	(&Workspace{World: w, Name: "missing-secret"}).WaitReady()
}
