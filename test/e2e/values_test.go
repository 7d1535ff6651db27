//go:build cluster

package e2e

import (
	"maps"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	. "github.com/loam-operator/loam/test/harness"
)

func TestTypesAndBytesSurviveFromOneWorkspaceToTheNext(t *testing.T) {
	t.Parallel()
	const typed = `{"list": ["a", "b"], "nested": {"a": {"b": null, "c": 1.5}}, "flag": true, "empty": "", "lines": "one\r\n${two}\n",
		"account": "012345678901", "release": "1.10", "answer": "no"}`
	echo := ""
	for name, kind := range (Data{
		"list": "list(string)", "nested": "map(map(number))", "flag": "bool",
		"empty": "string", "lines": "string", "account": "string", "release": "string", "answer": "string",
	}) {
		echo += VariableBlock(name, kind) + OutputBlock(name, "var."+name)
	}
	w := NewWorld(t, Files{"echo/main.tf": echo})
	want := Data{
		"list": `["a","b"]`, "nested": `{"a":{"b":null,"c":1.5}}`, "flag": "true", "empty": "", "lines": "one\r\n${two}\n",
		"account": "012345678901", "release": "1.10", "answer": "no",
	}

	first := w.Workspace("first", AtPath("echo"), Variables(typed))
	w.Expect(w.JSON(first.WaitReady().Outputs)).To(MatchJSON(typed))
	w.Expect(first.Outputs()).To(Equal(want))

	rendering := w.Environment("rendering", "local", func(env *v1alpha1.EnvironmentSpec) {
		env.Templates = Data{"rendered.tf": OutputBlock("rendered", `["$ACCOUNT", "${RELEASE}", "$ANSWER", "$TRICKY"]`)}
		env.Placeholders = v1alpha1.Placeholders{"ACCOUNT": "012345678901", "RELEASE": "0", "ANSWER": "no"}
	})
	second := w.Workspace("second", AtPath("echo"), InEnvironment(rendering),
		VariablesFrom(v1alpha1.VariableSource{SecretRef: LocalRef("first-outputs")}),
		func(s *Spec) { s.Placeholders = v1alpha1.Placeholders{"RELEASE": "1.10", "TRICKY": `"${x}`} })
	second.WaitReady()
	maps.Copy(want, Data{"rendered": `["012345678901","1.10","no","\"${x}"]`})
	w.Expect(second.Outputs()).To(Equal(want))
}

func TestValuesArriveInTheirOrderAndAreWatched(t *testing.T) {
	t.Parallel()
	code := OutputBlock("file", `file("keys/admin.txt")`) + ScriptResource(`test "$GREETING" = hello`)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		code += VariableBlock(name, "string") + OutputBlock(name, "var."+name)
	}
	w := NewWorld(t, Files{
		"app/main.tf":           code,
		"app/envs/local.tfvars": "b = \"file\"\nc = \"file\"\nd = \"file\"\ne = \"file\"\n",
	})
	w.ConfigMap("values", Data{"c": "config map", "d": "config map", "e": "config map", "undeclared": "x"})
	w.ConfigMap("env", Data{"GREETING": "hello"})
	w.ConfigMap("keys", Data{"admin": "key\n"})
	secret := w.Secret("values", Data{"key": "first secret"})
	defaults := w.Environment("defaults", "local", func(env *v1alpha1.EnvironmentSpec) {
		env.Stage = "local"
		env.Variables = Values(`{"a": "environment", "b": "environment", "undeclared": 1}`)
	})
	ws := w.Workspace("app", InEnvironment(defaults), Variables(`{"e": "spec"}`),
		VariablesFrom(
			v1alpha1.VariableSource{ConfigMapRef: LocalRef("values")},
			v1alpha1.VariableSource{Name: "d", SecretKeyRef: KeyRef("values", "key")},
		),
		func(s *Spec) {
			s.VarFiles = []string{"envs/$ENV.tfvars"}
			s.EnvFrom = []v1alpha1.EnvSource{{ConfigMapRef: LocalRef("env")}}
			s.Files = []v1alpha1.FileSource{{Path: "keys/admin.txt", ConfigMapKeyRef: KeyRef("keys", "admin")}}
		})

	first := ws.WaitReady()
	w.Expect(ws.Outputs()).
		To(Equal(Data{"a": "environment", "b": "file", "c": "config map", "d": "first secret", "e": "spec", "file": "key\n"}))
	w.Expect(first.Outputs).NotTo(HaveKey("d"))

	w.Update(secret, func() { secret.Data["key"] = []byte("second secret") })
	ws.WaitNextRun(first)
	w.Expect(ws.Outputs()).To(HaveKeyWithValue("d", "second secret"))
}

func TestOutputsNeverOverwriteSomebodyElsesSecret(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModule(`"ours"`)})
	theirs := w.Secret("app-outputs", Data{"value": "theirs"})
	ws := w.Workspace("app")

	w.Expect(Ready(ws.WaitReason(problem.OutputsConflict)).Message).To(ContainSubstring("app-outputs"))
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "theirs"}))

	w.Must(Cluster.Delete(w.Ctx, theirs))
	w.Expect(ws.WaitReady().RunNumber).To(BeEquivalentTo(1))
	w.Expect(ws.Outputs()).To(Equal(Data{"value": "ours"}))
}
