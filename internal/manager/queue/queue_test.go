package queue

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func run(namespace, name string, operation v1alpha1.Operation) *v1alpha1.TerraformRun {
	return &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Annotations: map[string]string{v1alpha1.CauseAnnotation: "due"}},
		Spec:       v1alpha1.RunSpec{Operation: operation},
	}
}

func environment(name string, limit int32) *v1alpha1.TerraformEnvironment {
	return &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.EnvironmentSpec{MaxConcurrentRuns: limit}}
}

func TestAnotherTenantGetsItsTurnAndChecksGoLast(t *testing.T) {
	q, env := New(1), environment("dev", 0)
	var order []client.ObjectKey
	q.Open(func(key client.ObjectKey) { order = append(order, key) })
	for _, name := range []string{"1", "2", "3"} {
		q.Enter(run("busy", name, v1alpha1.OperationApply), env)
	}
	q.Enter(run("early", "check", v1alpha1.OperationDriftCheck), env)
	preview := run("early", "preview", v1alpha1.OperationPlan)
	preview.Spec.PullRequest = &v1alpha1.RunPullRequest{}
	q.Enter(preview, env)
	q.Enter(run("late", "1", v1alpha1.OperationApply), env)
	for i := 0; i < len(order); i++ {
		q.Leave(order[i])
	}
	NewWithT(t).Expect(fmt.Sprint(order)).To(Equal("[busy/1 late/1 busy/2 busy/3 early/preview early/check]"))
}

func TestLimitsHoldAndEveryRunIsServed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		q, envs := New(3), []*v1alpha1.TerraformEnvironment{environment("capped", 2), environment("free", 0)}
		var seated []client.ObjectKey
		capped, entered, served := map[client.ObjectKey]bool{}, 0, 0
		q.Open(func(key client.ObjectKey) {
			seated, served = append(seated, key), served+1
			g.Expect(len(seated)).To(BeNumerically("<=", 3))
			g.Expect(len(slices.DeleteFunc(slices.Clone(seated), func(key client.ObjectKey) bool { return !capped[key] }))).
				To(BeNumerically("<=", 2))
		})
		leave := func(index int) {
			key := seated[index]
			seated = slices.Delete(seated, index, index+1)
			q.Leave(key)
		}
		for _, enters := range rapid.SliceOf(rapid.Bool()).Draw(t, "steps") {
			if !enters && len(seated) > 0 {
				leave(rapid.IntRange(0, len(seated)-1).Draw(t, "leaver"))
				continue
			}
			entered++
			next := run(rapid.SampledFrom([]string{"a", "b"}).Draw(t, "namespace"), fmt.Sprint(entered), v1alpha1.OperationApply)
			env := rapid.SampledFrom(envs).Draw(t, "env")
			capped[client.ObjectKeyFromObject(next)] = env == envs[0]
			q.Enter(next, env)
		}
		for len(seated) > 0 {
			leave(0)
		}
		g.Expect(served).To(Equal(entered))
	})
}

func TestFollowingAPodGivesNoPlace(t *testing.T) {
	g := NewWithT(t)
	q, env := New(1), environment("dev", 0)
	q.Open(func(client.ObjectKey) {})
	first, second := run("team", "1", v1alpha1.OperationApply), run("team", "2", v1alpha1.OperationApply)
	q.Enter(first, env)
	g.Expect(q.Follow(client.ObjectKeyFromObject(first), Placed)).To(BeTrue())

	q.Leave(client.ObjectKeyFromObject(first))
	g.Expect(q.Follow(client.ObjectKeyFromObject(first), Placed)).To(BeFalse())
	admitted, _ := q.Enter(second, env)
	g.Expect(admitted).To(BeTrue())
}
