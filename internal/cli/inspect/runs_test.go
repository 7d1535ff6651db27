package inspect

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/test/apiserver"
)

func TestAPullRequestsPlanIsChosenOnlyByName(t *testing.T) {
	g := NewWithT(t)
	var server apiserver.Server
	t.Cleanup(func() { g.Expect(server.Stop()).To(Succeed()) })
	g.Expect(server.Start()).To(Succeed())
	s, ws := &session.Session{Cluster: server.Config}, &workspace{ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace(t), Name: "app"}}
	create := func(name string, request *v1alpha1.RunPullRequest) {
		g.Expect(server.Client.Create(t.Context(), &run{
			ObjectMeta: metav1.ObjectMeta{Namespace: ws.Namespace, Name: name},
			Spec:       v1alpha1.RunSpec{Workspace: ws.Name, Operation: v1alpha1.OperationPlan, PullRequest: request},
		})).To(Succeed())
	}
	create("app-1", nil)
	create("app-2", &v1alpha1.RunPullRequest{Name: "infra-7"})
	anyRun := func(*run) bool { return true }
	g.Expect(chooseRun(t.Context(), s, ws, "", "plan", anyRun)).To(HaveField("Name", "app-1"))
	g.Expect(chooseRun(t.Context(), s, ws, "app-2", "plan", anyRun)).To(HaveField("Name", "app-2"))
}
