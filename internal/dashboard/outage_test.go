package dashboard

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/test/apiserver"
	"github.com/loam-operator/loam/test/browser"
)

func (f *fixture) serveThroughLink() *apiserver.Link {
	link := cluster.Link(f.t)
	caller := &client.Caller{Cluster: link.Config}
	caller.Overrides.Context.Namespace = f.namespace
	f.serveFor(caller)
	return link
}

func TestTheStreamIsLiveOnlyWhileChangesArrive(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]apiserver.LinkState{"closed at once": apiserver.Closing, "silent": apiserver.Silent} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			link := f.serveThroughLink()
			until := f.listen("")
			f.create(f.manifest("before", "app", "dev"))
			f.Expect(until(HaveField("Rows", HaveLen(1))).Problem).To(BeEmpty())

			link.Become(fault)
			f.create(f.manifest("meanwhile", "app", "dev"))
			until(HaveField("Problem", ContainSubstring("check the network")))
			for range 2 {
				f.Expect(until(Not(BeZero())).Problem).NotTo(BeEmpty())
			}

			link.Become(apiserver.Passing)
			f.Expect(until(HaveField("Problem", "")).Rows).To(ConsistOf(HaveField("Key", f.namespace+"/meanwhile")))
		})
	}
}

func TestThePlanStaysOnScreenThroughAnOutageOfAQuietCluster(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.create(f.manifest("app", "app", "dev"))
	f.waitingRun("+ a plan")
	link, tab := f.serveThroughLink(), browser.Start(t)
	tab.Open(f.server.Link())
	tab.Click(".card")
	tab.Await("#text", "+ a plan")

	link.Become(apiserver.Closing)
	tab.Await("#live.failing", "Not live")
	f.Expect(tab.Texts("#text:not([hidden])")).To(ConsistOf("+ a plan\n"))
	link.Become(apiserver.Passing)
	tab.Await("#live.ready", "Live")
}
