package run

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/waits"
	"github.com/loam-operator/loam/internal/manager/queue"
)

func TestARunThatWaitsForGitGivesItsPlaceAwayOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, env := NewWithT(t), &v1alpha1.TerraformEnvironment{}
		r, seated := &Reconciler{Queue: queue.New(1)}, make(chan string, 10)
		r.Queue.Open(func(run client.ObjectKey) { seated <- run.Namespace })
		slow := &v1alpha1.TerraformRun{ObjectMeta: metav1.ObjectMeta{Namespace: "slow"}}
		other := &v1alpha1.TerraformRun{ObjectMeta: metav1.ObjectMeta{Namespace: "other"}}
		r.Queue.Enter(slow, env)
		r.Queue.Enter(other, env)
		g.Expect(seated).To(Receive(Equal("slow")))

		var askedFor []time.Time
		try := func(wait time.Duration) (bool, error) {
			return r.keepingPlace(t.Context(), facts{now: time.Now(), run: slow}, func(ctx context.Context, f facts) error {
				defer waits.Begin(ctx)()
				askedFor = append(askedFor, f.now)
				time.Sleep(wait)
				return nil
			})
		}
		g.Expect(try(time.Millisecond)).To(BeTrue())
		g.Expect(seated).NotTo(Receive())
		g.Expect(try(time.Minute)).To(BeFalse())
		g.Expect(seated).To(Receive(Equal("other")))

		g.Expect(try(time.Minute)).To(BeTrue())
		g.Expect(askedFor[2]).To(Equal(askedFor[1]), "the answer that it waited for is fresh enough")
	})
}
