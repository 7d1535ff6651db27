package webhook

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/test/apiserver"
)

type countingReader struct {
	client.Reader
	gets int
}

func (c *countingReader) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	c.gets++
	return c.Reader.Get(ctx, key, object, options...)
}

func TestOnAnAPIServer(t *testing.T) {
	ctx, server := t.Context(), &apiserver.Server{}
	t.Cleanup(func() { _ = server.Stop() })
	NewWithT(t).Expect(server.Start()).To(Succeed())
	c := server.Client

	t.Run("the tokens follow the Secret, which is read once per version", func(t *testing.T) {
		g, live := NewWithT(t), &countingReader{Reader: c}
		tokens := &Tokens{Cache: c, Live: live, Namespace: "default"}
		g.Expect(tokens.Get(ctx)).To(BeEmpty())
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: SecretName}}
		g.Expect(c.Create(ctx, secret)).To(Succeed())
		for _, step := range []struct {
			token, previous string
			want            [][]byte
		}{
			{"a\n", "", [][]byte{[]byte("a")}},
			{"\n", "a", nil},
			{"b", "a\r\n", [][]byte{[]byte("b"), []byte("a")}},
		} {
			secret.StringData, live.gets = map[string]string{"token": step.token, "previousToken": step.previous}, 0
			g.Expect(c.Update(ctx, secret)).To(Succeed())
			g.Expect(tokens.Get(ctx)).To(Equal(step.want))
			g.Expect(tokens.Get(ctx)).To(Equal(step.want))
			g.Expect(live.gets).To(Equal(1))
		}
		g.Expect(c.Delete(ctx, secret)).To(Succeed())
		g.Expect(tokens.Get(ctx)).To(BeEmpty())
	})

	t.Run("peers are the other running managers", func(t *testing.T) {
		g, peers := NewWithT(t), ManagerPods(c, "default", "self")
		g.Expect(peers(ctx)).To(BeEmpty())
		for _, p := range []struct {
			name, app, ip string
			phase         corev1.PodPhase
		}{
			{"self", "loam-manager", "10.0.0.2", corev1.PodRunning},
			{"evicted", "loam-manager", "10.0.0.3", corev1.PodFailed},
			{"stranger", "other", "10.0.0.4", corev1.PodRunning},
			{"shard", "loam-manager", "fd00::5", corev1.PodRunning},
		} {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: p.name}}
			pod.Labels = map[string]string{"app.kubernetes.io/name": p.app}
			ports := []corev1.ContainerPort{{Name: "webhook", ContainerPort: 8090}}
			pod.Spec.Containers = []corev1.Container{{Name: "manager", Image: "loam", Ports: ports}}
			g.Expect(c.Create(ctx, pod)).To(Succeed())
			pod.Status.Phase, pod.Status.PodIP = p.phase, p.ip
			g.Expect(c.Status().Update(ctx, pod)).To(Succeed())
		}
		g.Eventually(peers, patience).WithArguments(ctx).Should(ConsistOf("[fd00::5]:8090"))
	})
}
