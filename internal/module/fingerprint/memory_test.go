package fingerprint_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestCodeThatIsTooMuchToHoldWidensTheFingerprint(t *testing.T) {
	g, module := NewWithT(t), protocol.Module{Dir: "app"}
	// Line breaks are tokens that take no steps.
	half := strings.Repeat("\n", tfconfig.MaxHeldTokens/2+1)
	g.Expect(paths(g, repository{"app/a.tf": half, "app/b.tf": half, "other/x.sh": ""}, "app", module)).To(ContainElement("other/x.sh"))

	var chain strings.Builder
	for i := range 100 {
		fmt.Fprintf(&chain, "l%d = local.l%d%s\n", i, i+1, strings.Repeat(".x", 100))
	}
	g.Expect(paths(g, repository{"app/a.tf": "locals {\n" + chain.String() + "}\n", "other/x.sh": ""}, "app", module)).
		To(ContainElement("other/x.sh"))
}

func TestAFingerprintThatGotNoMemoryFailsAndIsNotWidened(t *testing.T) {
	g, pool := NewWithT(t), memory.NewPool()
	busy, end := pool.Begin(t.Context(), "busy")
	defer end()
	g.Expect(memory.Use(busy, memory.MiddleBytes+1)).To(Succeed())

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	ctx, leave := pool.Begin(ctx, "other")
	defer leave()
	files := repository{"app/a.tf": strings.Repeat("\n", 200_000)}.tree()
	_, err := fingerprint.Files(tfconfig.NewParser(ctx), files, "app", protocol.Module{Dir: "app"})
	g.Expect(err).To(MatchError(context.Canceled))
}
