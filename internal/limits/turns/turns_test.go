package turns

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAFullKeyHoldsUpNoOtherAndIsForgottenOnceFree(t *testing.T) {
	g := NewWithT(t)
	var keyed Keyed
	take := func(key string) func() {
		done, err := keyed.Take(t.Context(), key, 2)
		g.Expect(err).NotTo(HaveOccurred())
		return done
	}
	first, second, other := take("full"), take("full"), take("other")

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	g.Expect(keyed.Take(ended, "full", 2)).Error().To(MatchError(context.Canceled))

	first()
	take("full")()
	second()
	other()
	g.Expect(keyed.semaphores).To(BeEmpty())
}
