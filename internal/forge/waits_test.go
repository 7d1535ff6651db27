package forge

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/limits/waits"
)

func TestCallersOfAForgeThatHangsAllLetGoOfTheirWorkers(t *testing.T) {
	onBoth(t, func(t *testing.T, g Gomega, forge v1alpha1.ForgeType) {
		synctest.Test(t, func(t *testing.T) {
			r := wired(forge, func(req *http.Request) (*http.Response, error) {
				<-req.Context().Done()
				return nil, req.Context().Err()
			})
			var letGo atomic.Int32
			var calls sync.WaitGroup
			for range 20 {
				calls.Go(func() { _, _ = r.OpenRequests(waits.Limit(t.Context(), 0, func() { letGo.Add(1) })) })
			}
			synctest.Wait()
			g.Expect(letGo.Load()).To(BeEquivalentTo(20))
			calls.Wait()
		})
	})
}
