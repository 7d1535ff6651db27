package outputs

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/storage/store"
	"github.com/loam-operator/loam/test/apiserver"
)

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

func TestAnOutputThatWasCalledTooLargeForItsNameIsPublished(t *testing.T) {
	g, namespace := NewWithT(t), server.Namespace(t)
	p := Publisher{Cache: server.Client, Live: server.Client, Records: records.Records{Store: store.NewSecrets(server.Client, namespace)}}
	ws := &v1alpha1.TerraformWorkspace{
		Spec: v1alpha1.WorkspaceSpec{Environment: "dev", Source: v1alpha1.Source{URL: "https://git.example.com/infra.git"}},
	}
	ws.Namespace, ws.Name = namespace, "disk"
	g.Expect(server.Client.Create(t.Context(), ws)).To(Succeed())
	run := &v1alpha1.TerraformRun{Status: v1alpha1.RunStatus{Inputs: &v1alpha1.RunInputs{WorkspaceUID: ws.UID}}}
	run.UID = "first"
	g.Expect(p.Records.Of(run).SaveOutputs(t.Context(), []protocol.Output{output("größe", "3"), output("id", "4")})).To(Succeed())
	ws.Status.LastApplied = &v1alpha1.AppliedRun{RunReference: v1alpha1.RunReference{Run: "disk-1", UID: run.UID}}
	g.Expect(p.Publish(t.Context(), ws)).To(Succeed())
	published := *ws.Status.Published
	g.Expect(published.Omissions()).To(ConsistOf(MatchRegexp("not in the Secret, whose keys .* rename .*: größe")))

	delete(ws.Status.Outputs, "größe")
	ws.Status.Published.TooLarge, ws.Status.Published.InvalidKeys = []string{"größe"}, nil
	g.Expect(p.Publish(t.Context(), ws)).To(Succeed())
	g.Expect(ws.Status.Outputs).To(HaveKey("größe"))
	// The Secret's version is the same, so nothing that reads it runs.
	g.Expect(*ws.Status.Published).To(Equal(published))
}
