package cli_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/test/apiserver"
)

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

type result struct {
	Out, Err string
	Code     int
}

func call(t testing.TB, cluster *rest.Config, argv ...string) result {
	var out, errs strings.Builder
	code := cli.Run(t.Context(), &session.Session{In: strings.NewReader(""), Out: &out, Err: &errs, Cluster: cluster}, "test", argv)
	return result{out.String(), errs.String(), code}
}

func failsWith(text string) OmegaMatcher {
	return And(HaveField("Code", 1), HaveField("Out", ""), HaveField("Err", ContainSubstring(text)))
}

func newWorkspace(namespace, name string) *v1alpha1.TerraformWorkspace {
	return &v1alpha1.TerraformWorkspace{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       v1alpha1.WorkspaceSpec{Environment: "prod", Source: v1alpha1.Source{URL: "https://git.example.com/platform/infra.git"}},
	}
}

func TestEachWayOfHavingNoClusterHasItsOwnMessage(t *testing.T) {
	g := NewWithT(t)
	empty := filepath.Join(t.TempDir(), "config")
	g.Expect(os.WriteFile(empty, nil, 0o600)).To(Succeed())
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	t.Setenv("KUBERNETES_MASTER", "")
	g.Expect(call(t, nil, "loam", "status", "--kubeconfig", empty)).To(failsWith("no cluster is configured"))

	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	g.Expect(call(t, nil, "loam", "status", "--kubeconfig", empty, "-s", gone.URL)).To(failsWith("cannot reach the cluster at " + gone.URL))

	expired := rest.AnonymousClientConfig(server.Config)
	expired.BearerToken = "expired"
	g.Expect(call(t, expired, "loam", "status", "-A")).To(failsWith("does not accept your credentials"))

	nobody := rest.CopyConfig(server.Config)
	nobody.Impersonate.UserName = "nobody"
	g.Expect(call(t, nobody, "loam", "status", "-A")).
		To(failsWith("nobody lacks the verb list on terraformworkspaces.loam.dev across the cluster"))
}

func TestAClusterWithoutTheCRDsIsToldFromAMissingWorkspace(t *testing.T) {
	g, bare := NewWithT(t), &apiserver.Server{}
	t.Cleanup(func() { g.Expect(bare.Stop()).To(Succeed()) })
	g.Expect(bare.Start()).To(Succeed())
	admin, err := (&session.Session{Cluster: bare.Config}).Client()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(admin.DeleteAllOf(t.Context(), &apiextensionsv1.CustomResourceDefinition{})).To(Succeed())
	g.Eventually(func() result { return call(t, bare.Config, "loam", "status", "app") }, time.Minute).
		Should(failsWith("does not have Loam's CRDs"))
}

func TestStatusWarnsWhileNoManagerHoldsTheLease(t *testing.T) {
	g, namespace := NewWithT(t), server.Namespace(t)
	status := func() string { return call(t, server.Config, "loam", "status", "-n", namespace).Err }
	g.Expect(status()).To(ContainSubstring("manager is not running"))

	g.Expect(server.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: client.SystemNamespace}})).To(Succeed())
	lease := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{Namespace: client.SystemNamespace, Name: "loam-manager"},
		Spec:       coordinationv1.LeaseSpec{HolderIdentity: new("a"), RenewTime: new(metav1.NowMicro())},
	}
	g.Expect(server.Client.Create(t.Context(), lease)).To(Succeed())
	g.Expect(status()).NotTo(ContainSubstring("manager"))

	lease.Spec.RenewTime.Time = time.Now().Add(-time.Hour)
	g.Expect(server.Client.Update(t.Context(), lease)).To(Succeed())
	g.Expect(status()).To(ContainSubstring("manager is not running"))
}

func TestAWatchShowsChangesUntilItIsInterrupted(t *testing.T) {
	g, namespace := NewWithT(t), server.Namespace(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	watch := func(args ...string) (*gbytes.Buffer, chan int) {
		out, code := gbytes.NewBuffer(), make(chan int, 1)
		s := &session.Session{Out: out, Err: out, Cluster: server.Config}
		go func() {
			code <- cli.Run(ctx, s, "test", append([]string{"loam", "status", "-w", "-n", namespace}, args...))
		}()
		return out, code
	}
	ws := newWorkspace(namespace, "orders")
	fleet, fleetCode := watch()
	g.Eventually(fleet).Should(gbytes.Say("NAME"))
	g.Expect(server.Client.Create(ctx, ws)).To(Succeed())
	g.Eventually(fleet).Should(gbytes.Say("orders +prod +Unseen"))
	one, oneCode := watch("orders")
	g.Eventually(one).Should(gbytes.Say("orders  Unseen\n"))

	ws.Spec.Suspend = true
	g.Expect(server.Client.Update(ctx, ws)).To(Succeed())
	g.Eventually(one).Should(gbytes.Say("orders  Unseen,Suspended"))
	g.Expect(server.Client.Delete(ctx, ws)).To(Succeed())
	g.Eventually(fleet).Should(gbytes.Say("orders +prod +Deleted"))
	g.Eventually(oneCode).Should(Receive(Equal(1)))
	interrupt()
	g.Eventually(fleetCode).Should(Receive(BeZero()))
}

func TestItIsAPluginOfKubectlWithCompletion(t *testing.T) {
	g, namespace := NewWithT(t), server.Namespace(t)
	g.Expect(server.Client.Create(t.Context(), newWorkspace(namespace, "orders"))).To(Succeed())
	g.Expect(call(t, nil, "kubectl-loam", "approve", "--help").Out).To(ContainSubstring("kubectl loam approve NAME"))
	g.Expect(call(t, server.Config, "kubectl_complete-loam", "-n", namespace, "approve", "or").Out).To(HavePrefix("orders\n"))
}

func TestWrongUseIsAnsweredWithTheRightOne(t *testing.T) {
	g := NewWithT(t)
	g.Expect(call(t, nil, "loam", "approve")).To(failsWith("Usage: loam approve NAME"))
	g.Expect(call(t, nil, "loam", "status", "-o", "yaml")).To(failsWith("the formats are text and json"))
	g.Expect(call(t, nil, "loam", "stauts")).To(failsWith("status"))
	g.Expect(call(t, nil, "loam", "help", "options").Out).To(ContainSubstring("--as "))
}
