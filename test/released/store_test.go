package released

import (
	"bytes"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/identity"
	"github.com/loam-operator/loam/internal/manager/records"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/archive"
	"github.com/loam-operator/loam/internal/runner/engine"
	"github.com/loam-operator/loam/internal/storage/state"
	"github.com/loam-operator/loam/internal/storage/store"
)

func TestTheManagersKeyGivesTheSameDigests(t *testing.T) {
	g := NewWithT(t)
	secret := read[corev1.Secret](t, "key.yaml")
	create(t, &secret)
	loaded, err := identity.Load(t.Context(), server.Client, secret.Namespace, []string{"gateway"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(loaded.CA).To(BeEquivalentTo(secret.Data["ca.crt"]))
	g.Expect(loaded.Digest("one", "two")).To(Equal("0eefd073fab89f744473627b3c009fe9"))
}

func TestTheStoreOpensWhole(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	secrets := read[corev1.SecretList](t, "store.yaml").Items
	for _, secret := range secrets {
		create(t, &secret)
	}
	blobs, err := store.Selector{Secrets: store.NewSecrets(server.Client, secrets[0].Namespace)}.InUse(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	items, err := blobs.List(ctx, "")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(items).To(HaveLen(len(secrets)))
	for _, item := range items {
		g.Expect(blobs.Get(ctx, item.Key)).Error().NotTo(HaveOccurred())
	}

	workspaces := map[string]*v1alpha1.TerraformWorkspace{}
	for _, ws := range read[v1alpha1.TerraformWorkspaceList](t, "workspaces.yaml").Items {
		workspaces[ws.Name] = &ws
	}
	t.Run("what was applied", func(t *testing.T) { expectApplied(t, blobs, workspaces["embedded"]) })
	t.Run("an embedded state", func(t *testing.T) { expectState(t, blobs, workspaces["embedded"]) })
	t.Run("a plan that waits", func(t *testing.T) { expectPlan(t, blobs, workspaces["waiting"]) })
}

func expectApplied(t *testing.T, blobs store.Store, ws *v1alpha1.TerraformWorkspace) {
	g := NewWithT(t)
	run := records.Records{Store: blobs}.OfPast(ws, ws.Status.LastApplied.RunReference)
	in, err := run.Inputs(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(in.Fingerprint).To(Equal(ws.Status.Fingerprint))
	g.Expect(in.Module.Variables).To(HaveKeyWithValue("password", MatchJSON(`"<an \u2028 example & more>"`)))
	g.Expect(run.Outputs(t.Context())).To(ConsistOf(HaveField("Value", BeEquivalentTo(ws.Status.Outputs["value"].Raw))))
	g.Expect(unpacked(t, run, records.Snapshot).ReadFile("embedded/main.tf")).To(ContainSubstring("größe"))
}

func expectState(t *testing.T, blobs store.Store, ws *v1alpha1.TerraformWorkspace) {
	g, location := NewWithT(t), ws.Status.State.Location
	document, err := state.Embedded{Store: blobs}.Read(t.Context(), location)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(engine.ParseState(document)).To(And(HaveField("Lineage", ws.Status.State.Lineage), HaveField("Resources", BeEquivalentTo(3))))

	claims := state.Claims{Store: blobs}
	g.Expect(claims.Check(t.Context(), location, client.ObjectKeyFromObject(ws))).To(Succeed())
	g.Expect(claims.Check(t.Context(), location, types.NamespacedName{Name: "other"})).To(MatchError(ContainSubstring("belongs to")))
}

func expectPlan(t *testing.T, blobs store.Store, ws *v1alpha1.TerraformWorkspace) {
	run := records.Records{Store: blobs}.OfPast(ws, *ws.Status.ActiveRun)
	NewWithT(t).Expect(unpacked(t, run, protocol.PlanArchive).ReadFile("run/plan")).To(HavePrefix("PK"))
}

func unpacked(t *testing.T, run records.Run, artifact protocol.Artifact) *os.Root {
	g := NewWithT(t)
	packed, err := run.Artifact(t.Context(), artifact)
	g.Expect(err).NotTo(HaveOccurred())
	root, err := os.OpenRoot(t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(root.Close()).To(Succeed()) })
	g.Expect(archive.Unpack(bytes.NewReader(packed), root, archive.Limits{Bytes: 1 << 20, Entries: 100})).To(Succeed())
	return root
}
