package admission_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// aggregated is a built-in role's rules as kube-controller-manager, which this server lacks, would gather them.
func (w world) aggregated(name string) []rbacv1.PolicyRule {
	role := w.clusterRole(name)
	if role.AggregationRule == nil {
		return role.Rules
	}
	var rules []rbacv1.PolicyRule
	for _, selector := range role.AggregationRule.ClusterRoleSelectors {
		var parts rbacv1.ClusterRoleList
		w.Expect(server.Client.List(w.t.Context(), &parts, client.MatchingLabels(selector.MatchLabels))).To(Succeed())
		for _, part := range parts.Items {
			rules = append(rules, w.aggregated(part.Name)...)
		}
	}
	return rules
}

func TestEachRoleAllowsWhatItsNameSays(t *testing.T) {
	w := newWorld(t)
	editors := []string{"loam-editor", "edit", "admin"}
	everyone := append([]string{"loam-viewer", "loam-approver", "view"}, editors...)
	for _, role := range everyone {
		w.grant(role, w.aggregated(role)...)
	}
	for _, c := range []struct {
		verbs, group, resources string
		who                     []string
	}{
		{"get list watch", "loam.dev", "terraformworkspaces terraformruns", everyone},
		{"get list watch", "", "configmaps events", everyone},
		{"list", "events.k8s.io", "events", everyone},
		{"get", "", "secrets", []string{"edit", "admin"}},
		{"create update patch delete", "loam.dev", "terraformworkspaces", editors},
		{"create delete", "loam.dev", "terraformruns", editors},
		{"patch", "loam.dev", "terraformruns", append([]string{"loam-approver"}, editors...)},
		{"approve", "loam.dev", "terraformenvironments", []string{"loam-approver"}},
		{"update patch", "loam.dev", "terraformenvironments terraformruns/status terraformworkspaces/status", nil},
	} {
		for verb := range strings.FieldsSeq(c.verbs) {
			for resource := range strings.FieldsSeq(c.resources) {
				do := authorizationv1.ResourceAttributes{Namespace: w.namespace, Verb: verb, Group: c.group}
				do.Resource, do.Subresource, _ = strings.Cut(resource, "/")
				allowed := slices.DeleteFunc(slices.Clone(everyone), func(role string) bool { return !w.may(role, do) })
				w.Expect(allowed).To(ConsistOf(c.who), "%s %s", verb, resource)
			}
		}
	}
}

func TestANamespaceAdminCannotGrantApprove(t *testing.T) {
	w := newWorld(t)
	admin, escalation := w.grant("owner", w.aggregated("admin")...), beRefused(`Verbs:["approve"]`)
	w.Expect(admin.Create(t.Context(), w.binding("colleague", "ClusterRole", "loam-editor"))).To(Succeed())

	w.Expect(admin.Create(t.Context(), w.binding("owner", "ClusterRole", "loam-approver"))).To(escalation)
	role := &rbacv1.Role{ObjectMeta: w.meta(), Rules: []rbacv1.PolicyRule{rule("approve", "terraformenvironments", "prod")}}
	w.Expect(admin.Create(t.Context(), role)).To(escalation)
	role.Rules = []rbacv1.PolicyRule{rule("*", "terraformenvironments")}
	w.Expect(admin.Create(t.Context(), role)).To(beRefused("not currently held"))
	w.Expect(w.patch(admin, w.run(waiting()), approval(planID, "owner"))).To(beRefused("lacks the verb approve"))
}

func TestListingEnvironmentsTakesAClusterRoleBinding(t *testing.T) {
	w := newWorld(t)
	tenant := w.bind(w.namespace, "loam-viewer")
	list := func() error { return tenant.List(t.Context(), &v1alpha1.TerraformEnvironmentList{}) }
	w.Expect(list()).To(beRefused("at the cluster scope"))

	b := w.binding(w.namespace, "ClusterRole", "loam-environment-viewer")
	everywhere := &rbacv1.ClusterRoleBinding{ObjectMeta: b.ObjectMeta, RoleRef: b.RoleRef, Subjects: b.Subjects}
	w.Expect(server.Client.Create(t.Context(), everywhere)).To(Succeed())
	w.Eventually(list, patience, poll).Should(Succeed())
}
