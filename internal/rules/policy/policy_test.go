package policy

import (
	"context"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

const plan = `{"format_version": "1.2", "resource_changes": [
 {"address": "module.db.a_b.new", "module_address": "module.db", "mode": "managed", "type": "a_b", "name": "new", "provider_name": "x/y/a",
  "change": {"actions": ["create"], "before": null,
   "after": {"password": "canary(", "big": 9007199254740993, "half": 0.5, "none": null, "list": [1]},
  "after_unknown": {"id": true}}},
 {"name": "same", "mode": "managed", "change": {"actions": ["no-op"]}},
 {"name": "data", "mode": "data", "change": {"actions": ["delete"]}},
 {"name": "imported", "mode": "managed", "change": {"actions": ["no-op"], "importing": {"id": "i"}}},
 {"name": "moved", "address": "a_b.moved", "previous_address": "a_b.old", "mode": "managed", "change": {"actions": ["update"]}},
 {"name": "forgotten", "mode": "managed", "change": {"actions": ["forget"], "before": {"id": "i"}, "after": null}}]}`

var workspace = &v1alpha1.TerraformWorkspace{
	ObjectMeta: metav1.ObjectMeta{Name: "orders", Namespace: "payments", Labels: map[string]string{"team": "a"}},
	Spec:       v1alpha1.WorkspaceSpec{Source: v1alpha1.Source{URL: "https://git.example.com/infra.git", Path: "./orders/"}},
}

func environment(conditions ...string) *v1alpha1.TerraformEnvironment {
	env := &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: "prod"}}
	for i, when := range conditions {
		env.Spec.Policies = append(env.Spec.Policies,
			v1alpha1.Policy{Name: "p" + strconv.Itoa(i), Action: v1alpha1.PolicyDeny, When: when, Message: "no"})
	}
	return env
}

func TestWhatPoliciesSee(t *testing.T) {
	for name, when := range map[string]string{
		"only what changes": `changes.map(c, c.name) == ['new', 'imported', 'moved', 'forgotten']`,
		"actions":           `changes.map(c, c.actions) == [['create'], ['import'], ['update', 'move'], ['forget']]`,
		"identity":          `changes.exists(c, [c.address, c.module, c.type, c.provider] == ['module.db.a_b.new', 'module.db', 'a_b', 'x/y/a'])`,
		"a move's origin":   `changes.map(c, c.previousAddress) == ['', '', 'a_b.old', '']`,
		"empty sides":       `changes[0].before == {} && !has(changes[3].after.id) && changes[3].afterUnknown.size() == 0`,
		"unknown and null":  `changes[0].afterUnknown.id && !has(changes[0].after.id) && changes[0].after.none == null`,
		"exact integers":    `changes[0].after.big - 9007199254740992 == 1 && changes[0].after.half < 1`,
		"workspace": `[workspace.name, workspace.namespace, workspace.path, workspace.labels.team] ==
			['orders', 'payments', 'orders', 'a']`,
		"environment":     `environment.name == 'prod' && environment.stage == 'prod' && environment.labels.?tier.orValue('x') == 'x'`,
		"extensions":      `sets.contains(workspace.url.split('/').distinct(), ['infra.git'])`,
		"a mark and CRLF": "\ufefftrue &&\r\n true\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(Evaluate(t.Context(), []byte(plan), workspace, environment("false", when))).
				To(Equal([]v1alpha1.PolicyVerdict{{Name: "p1", Action: v1alpha1.PolicyDeny, Message: "no"}}))
		})
	}
}

func TestPoliciesSeeActionsAndUnknownKinds(t *testing.T) {
	const plan = `{"format_version": "1.2",
 "resource_changes": [{"address": "a_b.c", "mode": "borrowed", "change": {"actions": ["transmute"]}},
  {"mode": "ephemeral", "change": {"actions": ["open"]}}],
 "action_invocations": [{"address": "module.m[0].action.a_run.warm[1]", "type": "a_run", "name": "warm", "provider_name": "x/y/a",
  "config_values": {"command": "sh"}, "config_unknown": {"stdin": true},
  "lifecycle_action_trigger": {"triggering_resource_address": "a_b.c"}}]}`
	env := environment(
		`changes.map(c, c.actions) == [['transmute'], ['invoke']]`,
		`changes.exists(c, [c.module, c.type, c.name, c.provider, c.trigger] == ['module.m[0]', 'a_run', 'warm', 'x/y/a', 'a_b.c'])`,
		`changes[1].after.command == 'sh' && changes[1].afterUnknown.stdin && changes[1].before == {}`,
	)
	NewWithT(t).Expect(Evaluate(t.Context(), []byte(plan), workspace, env)).To(And(HaveLen(3), HaveEach(HaveField("Errored", false))))
}

func TestBrokenPoliciesAreNamedWithTheirPlace(t *testing.T) {
	for when, want := range map[string]string{
		"changes.exists(c,\n  c.adress == '')": "at 2:4: undefined field 'adress'",
		"workspace.nme == ''":                  "at 1:10: undefined field 'nme'",
		"true &&":                              "at 1:8: Syntax error",
		"changes.size()":                       "gives int at 1:",
		"changes[0].after.public":              "gives dyn at 1:",
		"workspace.name.matches('(')":          "at 1:24",
	} {
		g, env := NewWithT(t), environment("true", when)
		g.Expect(problem.From(Validate(env))).To(And(
			HaveField("Reason", problem.EnvironmentInvalid), HaveField("Message", And(ContainSubstring(`"p1"`), ContainSubstring(want)))))
		g.Expect(Evaluate(t.Context(), []byte(plan), workspace, env)).
			To(HaveExactElements(HaveField("Errored", false), HaveField("Errored", true)))
	}
}

func TestFailuresHoldThePlanAndQuoteNothingOfIt(t *testing.T) {
	for when, want := range map[string]string{
		`changes[0].after.id == ''`:                               "missing key at 1:",
		`{'a': true}[changes[0].after.password]`:                  "missing key",
		`changes[0].after.none.exists(x, true)`:                   "null",
		`changes[0].after.password + 1 == 2`:                      "wrong type",
		`changes[0].after.list[changes[0].after.big] == 1`:        "past the end",
		`lists.range(9000000000).size() > 0`:                      "withheld",
		`''.matches(changes[0].after.password)`:                   "withheld",
		`timestamp(changes[0].after.password) == timestamp(0)`:    "withheld",
		`lists.range(100).all(i, lists.range(100000).size() > 0)`: "cost limit",
	} {
		NewWithT(t).Expect(Evaluate(t.Context(), []byte(plan), workspace, environment(when))).To(HaveExactElements(And(
			HaveField("Errored", true), HaveField("Message", And(ContainSubstring(want), Not(MatchRegexp("canary|9007")))))), when)
	}
}

func TestUnreadablePlansAndInterruptionsAreErrors(t *testing.T) {
	g, env := NewWithT(t), environment("changes.size() > 0", "false")
	for _, text := range []string{"", "null", "{}", "canary", `{"format_version": "2.0"}`, plan[:200]} {
		g.Expect(Evaluate(t.Context(), []byte(text), workspace, env)).To(And(HaveLen(2), HaveEach(HaveField("Message", errUnreadable.Error()))))
	}
	g.Expect(Evaluate(t.Context(), []byte(`{"format_version": "1.2"}`), workspace, env)).To(BeEmpty())
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	g.Expect(Evaluate(ended, []byte(plan), workspace, env)).To(And(HaveLen(2), HaveEach(HaveField("Errored", true))))
}

func TestAPlanThatIsTooLargeToDecodeIsHeld(t *testing.T) {
	for _, changes := range []string{strings.Repeat("{},", maxChanges),
		`{"change": {"after": {"a": [` + strings.Repeat("1,", maxValues) + `1]}}},`} {
		verdicts := Evaluate(t.Context(), []byte(`{"format_version": "1.2", "resource_changes": [`+changes+`{}]}`), workspace,
			environment("false"))
		NewWithT(t).Expect(verdicts).To(ConsistOf(And(HaveField("Errored", true), HaveField("Message", ContainSubstring("split the workspace")))))
	}
}
