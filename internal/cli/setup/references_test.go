package setup

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestReferencesBetweenWorkspacesAreChecked(t *testing.T) {
	r := monorepo(t, map[string]string{
		"network/main.tf":       `output "vpc_id" { value = 1 }`,
		"network/more.tf.json":  `{"output": {"größe": {"value": 1}}}`,
		"network/child/main.tf": `output "inner" { value = 1 }`,
		"network/call.tf":       `module "child" { source = "./child" }`,
		"orders/main.tf":        "variable \"v\" { default = 1 }\noutput \"password\" { value = 1 }",
	})
	workspace := func(key, source, rest string) string {
		namespace, name, _ := strings.Cut(key, "/")
		return fmt.Sprintf("\n---\n{apiVersion: loam.dev/v1alpha1, kind: TerraformWorkspace, metadata: {namespace: %s, name: %s}, "+
			"spec: {environment: dev, source: {url: 'https://git.example.com/infra', %s}, %s}}", namespace, name, source, rest)
	}
	orders := func(rest string) string { return workspace("shop/orders", "path: orders", rest) }
	reads := func(reference string) string {
		return orders("variablesFrom: [{name: v, workspaceOutput: {" + reference + "}}]")
	}
	promoted := func(name, from string) string {
		return workspace("shop/"+name, "path: orders, ref: {promoteFrom: {name: "+from+"}}", "")
	}
	// What is referred to comes last, as it may in any file.
	upstreams := workspace("shop/network", "path: network", "") +
		workspace("platform/transit", "path: network", "outputs: {shareWith: [shop]}") +
		workspace("platform/private", "path: network", "")
	const environment = "{apiVersion: loam.dev/v1alpha1, kind: TerraformEnvironment, metadata: " +
		"{name: dev}, spec: {allow: {namespaces: [shop, platform], repositories: ['*']}}}"

	for name, c := range map[string]struct{ manifests, problem, warning string }{
		"a sound output":                 {manifests: reads("name: network, output: größe")},
		"a shared output":                {manifests: reads("namespace: platform, name: transit, output: vpc_id")},
		"a sound promotion":              {manifests: promoted("prod", "network")},
		"an optional output that is not": {manifests: reads("name: network, output: peering, optional: true")},
		"a rename of what is gone":       {manifests: orders("state: {movedFrom: {name: networks}}")},

		"a misspelt promotion": {
			manifests: promoted("prod", "netwokk"), problem: "promoteFrom: the files hold no workspace shop/netwokk; did you mean network?",
		},
		"a misspelt dependency": {
			manifests: orders("dependsOn: [{name: networks}]"),
			problem:   "spec.dependsOn[0]: the files hold no workspace shop/networks; did you mean network?",
		},
		"a misspelt namespace": {
			manifests: reads("namespace: platforn, name: transit, output: vpc_id"), problem: "did you mean the namespace platform?",
		},
		"a misspelt output": {manifests: reads("name: network, output: vpcid"), problem: `has no output "vpcid"; did you mean vpc_id?`},
		"a child's output":  {manifests: reads("name: network, output: inner"), problem: `has no output "inner"; it has größe, vpc_id`},
		"a misspelt secret": {
			manifests: orders("outputs: {sensitive: [pasword]}"),
			problem:   `sensitive[0]: the module of workspace shop/orders has no output "pasword"; did you mean password?`,
		},
		"not shared": {
			manifests: orders("dependsOn: [{namespace: platform, name: private}]"), problem: "platform/private is not shared with namespace shop",
		},
		"promotion in a circle": {manifests: promoted("a", "b") + promoted("b", "a"), problem: "promoted from itself, through b"},
		"another repository": {
			manifests: strings.Replace(promoted("prod", "network"), "/infra", "/other", 1), problem: "has another repository",
		},
		"a rename across environments": {
			manifests: strings.Replace(orders("state: {movedFrom: {name: network}}"), "environment: dev", "environment: prod", 1),
			problem:   "a rename cannot leave that",
		},

		"a workspace of other files": {
			manifests: orders("dependsOn: [{name: dns}]"), warning: "no workspace shop/dns, so the reference was not checked",
		},
		"siblings of the source": {
			manifests: promoted("orders-eu", "orders-dev") + promoted("orders-de", "orders-eu"), warning: "no workspace shop/orders-dev, so",
		},
		"a forgotten namespace":      {manifests: orders("dependsOn: [{name: transit}]"), warning: "namespace platform has one of that name"},
		"a misspelt optional output": {manifests: reads("name: network, output: vpcid, optional: true"), warning: "did you mean vpc_id?"},
	} {
		out, err := r.validate(environment + c.manifests + upstreams)
		if c.problem != "" {
			r.Expect(err).To(MatchError(ContainSubstring("problem")), name)
			r.Expect(out).To(ContainSubstring(c.problem), name)
			continue
		}
		r.Expect(err).To(Succeed(), "%s: %s", name, out)
		r.Expect(out).To(ContainSubstring(c.warning), name)
		r.Expect(strings.Contains(out, "Warning")).To(Equal(c.warning != ""), "%s: %s", name, out)
	}
}
