package allow

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestAnotherRefNeedsAPlanRoleInEveryAccount(t *testing.T) {
	g, env := NewWithT(t), &v1alpha1.TerraformEnvironment{}
	g.Expect(OtherRef(env)).To(Succeed())

	env.Spec.AWS = &v1alpha1.AWS{Profiles: map[string]v1alpha1.Roles{"dns": {RoleARN: "apply"}}}
	g.Expect(OtherRef(env)).To(MatchError(ContainSubstring("no spec.aws.planRoleARN")))
	env.Spec.AWS.PlanRoleARN = "plan"
	g.Expect(OtherRef(env)).To(MatchError(ContainSubstring("no spec.aws.profiles.dns.planRoleARN")))
	env.Spec.AWS.Profiles["dns"] = v1alpha1.Roles{RoleARN: "apply", PlanRoleARN: "plan"}
	g.Expect(OtherRef(env)).To(Succeed())
}
