package render_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func fromSecret(t *testing.T, kind, text string) render.Request {
	request := request(t, files{"app/a.tf": "variable \"v\" { type = " + kind + " }"}, "", "")
	request.Values = []render.Value{{Name: "v", Text: []byte(text), Secret: true, Origin: `Secret "db" key "v"`}}
	return request
}

func TestTextIsReadAsItsVariablesType(t *testing.T) {
	for _, c := range []struct{ kind, text, want string }{
		{"string", "012345678901\n", `"012345678901\n"`}, {"string", "", `""`}, {"any", "1.10", `"1.10"`}, {"string", "${x}", `"${x}"`},
		{"number", "9007199254740993\r\n", "9007199254740993"}, {"number", "0.1", "0.1"}, {"bool", "true\n", "true"},
		{"list(string)", "[\"${a}\"]\n", `["${a}"]`}, {"list", `["a",]`, `["a"]`},
		{"map(number)", "{\n a = 12345678901234567890123\n b = null\n}\n", `{"a":12345678901234567890123,"b":null}`},
		{`object({a = string, b = optional(number, 1), c = optional(bool)})`, `{a = "no"}`, `{"a":"no"}`},
	} {
		result := mustRender(t, fromSecret(t, c.kind, c.text))
		NewWithT(t).Expect(string(result.Module.Variables["v"])).To(Equal(c.want))
	}
}

func TestMistypedTextIsRefusedWithoutBeingShown(t *testing.T) {
	for _, c := range []struct{ kind, text, want string }{
		{"string", "canary\xff", "not UTF-8"}, {"number", "canary", "must be a number"}, {"number", "1e999999999", "must be a number"},
		{"bool", "canary", "true or false"}, {"list(string)", "canary", "JSON or HCL"}, {"list(string)", `[file("canary")]`, "JSON or HCL"},
		{"list(string)", `"canary"`, "must be a list, not a string"},
		{"map(number)", `{"canary": "canary"}`, "an element of it must be a number"},
		{"map(string)", `{"canary": 1, "canary": 2}`, "key twice"}, {"tuple([bool])", `["canary", 1]`, "must have 1 elements"},
		{"object({a = string})", `{canary = 1}`, `lacks the attribute "a"`},
		{"object({a = optional(number, 1)})", `{a = "canary"}`, `"a" of it must be a number`},
	} {
		expectProblem(t, fromSecret(t, c.kind, c.text), problem.InvalidVariable, c.want)
	}
	expectProblem(t, fromSecret(t, "list(any)", strings.Repeat("[", 50000)), problem.TooLarge, `Secret "db" key "v"`)
}

func TestOnlyUsedSecretsAreRedacted(t *testing.T) {
	request := fromSecret(t, "map(list(string))", `{a = ["leaf"]}`)
	request.Values = append([]render.Value{
		{Name: "v", Text: []byte("loses"), Secret: true}, {Name: "w", Text: []byte("x"), Secret: true, Optional: true},
	}, request.Values...)
	NewWithT(t).Expect(mustRender(t, request).Module.Secrets).To(Equal([][]byte{[]byte(`{a = ["leaf"]}`), []byte("leaf")}))
}

func TestVariableFilesFromSecretsAreReadButNeverQuoted(t *testing.T) {
	request := request(t, files{"app/a.tf": `variable "v" {}`}, "files: [{path: s.auto.tfvars, secretKeyRef: {name: a, key: b}}]", "")
	request.Files = []protocol.File{{Path: "s.auto.tfvars", Content: []byte(`v = "leaf"`)}}
	NewWithT(t).Expect(mustRender(t, request).Module.Secrets).To(ContainElement([]byte("leaf")))
	request.Files[0].Content = []byte("canary = 1\ncanary = 2\n")
	expectProblem(t, request, problem.InvalidConfiguration, "from a Secret")
}

func TestJSONKeepsItsDigitsAndNull(t *testing.T) {
	request := request(t, files{"app/a.tf.json": `{"variable": {"a": {"type": "list(number)"}, "b": {}}}`}, "", "")
	request.Workspace.Spec.Variables = v1alpha1.Values{"a": {Raw: []byte("[ 9007199254740993, 1.10 ]")}, "b": apiextensionsv1.JSON{}}
	NewWithT(t).Expect(mustRender(t, request).Module.Variables).To(Equal(map[string]json.RawMessage{
		"a": []byte("[9007199254740993,1.10]"), "b": []byte("null"),
	}))
}

func TestEachSourceWinsOverTheOnesBefore(t *testing.T) {
	request := request(t, files{
		"app/a.tf.json":        `{"variable": {"a": {"default": 0}, "b": {}, "c": {}, "d": {}, "e": {}, "f": {}}}`,
		"app/terraform.tfvars": "b = 2 * 1\nundeclared = 1",
		"envs/dev.tfvars.json": `{"c": 3, "d": 3}`,
		"app/z.auto.tfvars":    "f = 1",
	}, "varFiles: [../envs/$ENV.tfvars.json]\nvariables: {e: 5}", "variables: {a: 1, b: 1, c: 1, d: 1, e: 1, undeclared: 1}")
	request.Values = []render.Value{{Name: "d", Text: []byte("4")}, {Name: "e", Text: []byte("4")}}
	module := mustRender(t, request).Module
	g := NewWithT(t)
	g.Expect(module.VarFiles).To(Equal([]string{"envs/dev.tfvars.json"}))
	g.Expect(module.Variables).To(Equal(map[string]json.RawMessage{"a": []byte("1"), "d": []byte(`"4"`), "e": []byte("5")}))
	g.Expect(module.Secrets).To(BeEmpty())
}

func TestBadVariablesAreRefused(t *testing.T) {
	repository := files{
		"app/a.tf":          `variable "replicas" {}`,
		"app/override.tf":   "variable \"replicas\" {\n type = number\n nullable = false\n}",
		"app/mistyped.vars": "\nreplicas = [1]",
	}
	for workspace, message := range map[string]string{
		"":                            `no value is given for the variable "replicas" (app/a.tf:1)`,
		"variables: {replcias: 1}":    `did you mean "replicas"?`,
		"variables: {replicas: many}": "must be a number, not a string",
		"variables: {replicas: null}": "must not be null",
		"varFiles: [mistyped.vars]":   "app/mistyped.vars:2",
	} {
		expectProblem(t, request(t, repository, workspace, ""), problem.InvalidVariable, message)
	}
	expectProblem(t, request(t, repository, "varFiles: [nope]", ""), problem.InvalidPath, "spec.varFiles[0]: app/nope")
	expectProblem(t, request(t, repository, "varFiles: [../../x]", ""), problem.InvalidPath, "outside")
}

func TestOfflineDemandsNothingThatTheClusterHolds(t *testing.T) {
	for _, workspace := range []string{"variablesFrom: [{name: v, secretKeyRef: {name: a, key: b}}]",
		"variablesFrom: [{secretRef: {name: a}}]",
		"variablesFrom: [{name: v, workspaceOutput: {name: a, output: b}}]"} {
		request := request(t, files{"app/a.tf": `variable "v" {}`}, workspace, "")
		request.Offline = true
		NewWithT(t).Expect(mustRender(t, request).Module.Variables).To(BeEmpty())
	}
}

func fromOutput(t *testing.T, kind, text string) render.Request {
	request := fromSecret(t, kind, text)
	request.Values[0].JSON = true
	return request
}

func TestAnOutputIsPassedUnchangedAndItsSecretsAreRedacted(t *testing.T) {
	for _, c := range []struct{ kind, text, secrets string }{
		{"string", `"${a}"`, "${a}"}, {"any", `{"a":["x",1],"b":"y"}`, "x y"}, {"any", "9007199254740993", "9007199254740993"},
		{"string", "1.10", "1.10"}, {"number", `"12"`, "12"}, {"bool", "true", ""}, {"number", "null", ""},
	} {
		g, request := NewWithT(t), fromOutput(t, c.kind, c.text)
		module := mustRender(t, request).Module
		g.Expect(string(module.Variables["v"])).To(Equal(c.text))
		g.Expect(string(bytes.Join(module.Secrets, []byte(" ")))).To(Equal(c.secrets))
		request.Values[0].Secret = false
		g.Expect(mustRender(t, request).Module.Secrets).To(BeEmpty())
	}
}

func TestAMistypedOutputIsRefusedWithoutBeingShown(t *testing.T) {
	expectProblem(t, fromOutput(t, "string", `{"canary": "canary"}`), problem.InvalidVariable, "must be a string")
	expectProblem(t, fromOutput(t, "list(string)", `"[\"canary\"]"`), problem.InvalidVariable, "must be a list")
	expectProblem(t, fromOutput(t, "string", "canary"), problem.InvalidVariable, "not valid JSON")
}

func TestALinkToAFileFromASecretIsAsSecret(t *testing.T) {
	request := request(t, files{"app/a.tf": `variable "v" {}`, "app/s.auto.tfvars": "-> db"},
		"files: [{path: db, secretKeyRef: {name: a, key: b}}]", "")
	request.Files = []protocol.File{{Path: "db", Content: []byte(`v = "leaf"`)}}
	NewWithT(t).Expect(mustRender(t, request).Module.Secrets).To(ContainElement([]byte("leaf")))
	request.Files[0].Content = []byte("v = 1\ncanary = 1\ncanary = 2\n")
	expectProblem(t, request, problem.InvalidConfiguration, "from a Secret")
}
