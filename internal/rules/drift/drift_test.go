package drift

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestChecksAreSpreadAndKeepTheirInterval(t *testing.T) {
	g := NewWithT(t)
	applied := time.Date(2030, 1, 7, 12, 0, 0, 0, time.UTC)
	perTenMinutes := map[int]int{}
	for i := range 600 {
		ws := &v1alpha1.TerraformWorkspace{ObjectMeta: metav1.ObjectMeta{UID: types.UID(fmt.Sprintf("%d-6f1c-4b1e-9d55", i))}}
		ws.Status.LastApplied = &v1alpha1.AppliedRun{Time: metav1.NewTime(applied)}
		first := NextCheck(ws)
		g.Expect(first).To(BeTemporally("~", applied.Add(time.Hour), 30*time.Minute))
		perTenMinutes[first.Minute()/10]++
		ws.Status.Drift.CheckedAt = new(metav1.NewTime(first.Add(time.Minute)))
		g.Expect(NextCheck(ws)).To(Equal(first.Add(time.Hour)))
	}
	g.Expect(perTenMinutes).To(And(HaveLen(6), HaveEach(BeNumerically("~", 100, 40))))
}

func TestIgnores(t *testing.T) {
	for _, tc := range []struct {
		pattern, address string
		ignored          bool
	}{
		{"aws_x.a", "aws_x.a", true},
		{"aws_x.a", `aws_x.a["k"]`, true},
		{"aws_x.a", "aws_x.ab", false},
		{"aws_x.a[1]", "aws_x.a[10]", false},
		{"module.m", "module.m[0].aws_x.a", true},
		{"module.m", "module.mm.aws_x.a", false},
		{"*.aws_x.a", "module.m.aws_x.a[0]", true},
		{"aws_x.a[*]", "aws_x.a[3]", true},
		{"aws_x.*", "aws_y.a", false},
	} {
		NewWithT(t).Expect(Ignores([]string{tc.pattern}, tc.address)).To(Equal(tc.ignored), "%s on %s", tc.pattern, tc.address)
	}
}

func TestOnlyWhatReturnsAfterItsCorrectionIsUnsettled(t *testing.T) {
	g := NewWithT(t)
	ws := &v1alpha1.TerraformWorkspace{}
	check := func(addresses ...string) {
		plan := &v1alpha1.Plan{}
		for _, address := range addresses {
			plan.Changes = append(plan.Changes, v1alpha1.ResourceChange{Address: address})
		}
		Checked(&ws.Status.Drift, plan)
	}
	check("a.restless", "a.edited")
	Corrected(ws)
	check("a.restless")
	g.Expect(Correctable(ws)).To(BeEmpty())
	check("a.restless", "a.edited")
	g.Expect(Correctable(ws)).To(ConsistOf("a.edited"))
	check()
	g.Expect(ws.Status.Drift.Unsettled).To(BeEmpty())
}
