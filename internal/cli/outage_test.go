package cli_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/loam-operator/loam/internal/cli"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/test/apiserver"
)

func TestAWatchSaysWhenItIsNotLiveAndCatchesUp(t *testing.T) {
	g, namespace, link := NewWithT(t), server.Namespace(t), server.Link(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	out, code := gbytes.NewBuffer(), make(chan int, 1)
	go func() {
		code <- cli.Run(ctx, &session.Session{Out: out, Err: out, Cluster: link.Config},
			"test", []string{"loam", "status", "-w", "-n", namespace})
	}()
	g.Eventually(out).Should(gbytes.Say("NAME"))
	g.Expect(server.Client.Create(ctx, newWorkspace(namespace, "before"))).To(Succeed())
	g.Eventually(out).Should(gbytes.Say("before"))

	link.Become(apiserver.Silent)
	g.Expect(server.Client.Create(ctx, newWorkspace(namespace, "meanwhile"))).To(Succeed())
	g.Eventually(out).Should(gbytes.Say("Warning: not live, .*stopped answering"))
	link.Become(apiserver.Passing)
	g.Eventually(out).Should(gbytes.Say("Live again.\nmeanwhile"))
	interrupt()
	g.Eventually(code).Should(Receive(BeZero()))
}
