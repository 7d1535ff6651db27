//go:build cluster

package e2e

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

func TestTheDemosExamplesAreApplied(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	demo := w.In(t)
	demo.Namespace = "demo"
	orders := &Workspace{World: demo, Name: "orders"}
	flags := &Workspace{World: demo, Name: "feature-flags"}
	release := &Workspace{World: demo, Name: "release-name"}
	dev := w.Account(DevAccount)

	location := orders.WaitReady().State.Location
	w.Expect(location).To(Equal("s3://loam-demo-state/infra/orders/workspaces/dev/base/terraform.tfstate"))
	w.Expect(w.Account(StateAccount).Object(location)).To(ContainSubstring("aws_s3_bucket"))
	w.Expect(dev.Buckets()).To(ContainElement(orders.Outputs()["bucket"]))
	w.Expect(dev.Parameter("/orders/dev/max-basket-size")).To(Equal(orders.Outputs()["max_basket_size"]))
	w.Expect(dev.Role("orders-dev")).To(ContainSubstring(string(RoleARN(DevAccount, "orders-dev"))))
	w.Expect(w.Account(ProdAccount).Buckets()).NotTo(ContainElement(orders.Outputs()["bucket"]))
	w.Expect(w.Account(StateAccount).Buckets()).NotTo(ContainElement(orders.Outputs()["bucket"]))

	w.Expect(flags.WaitReady().LastApplied.Engine).To(HavePrefix("opentofu"))
	w.Expect(dev.Parameter("/features/gift-wrap")).To(Equal("true"))

	embedded := release.WaitReady()
	w.Expect(embedded.State.Location).To(HavePrefix("embedded://"))
	w.Expect(embedded.Outputs).To(And(HaveKey("name"), Not(HaveKey("session_key"))))
	w.Expect(release.Outputs()).To(HaveKeyWithValue("session_key", HaveLen(32)))
}

func TestTheDemosChainIsAppliedInDevAndPromotedToProd(t *testing.T) {
	t.Parallel()
	demo := NewWorld(t, nil).In(t)
	demo.Namespace = "demo"
	app := &Workspace{World: demo, Name: "app-dev"}
	dev := &Workspace{World: demo, Name: "network-dev"}
	prod := &Workspace{World: demo, Name: "network-prod"}

	app.WaitReady()
	demo.Expect(app.Outputs()).To(HaveKeyWithValue("database", "10.10.1.10:5432"))
	proven := dev.WaitReady().LastApplied.Commit
	// Somebody may have followed the demo's advice, and approved.
	prod.Wait("dev's commit at the gate or through it", func(s Status) bool {
		return s.Source.Promoted == proven && (s.PendingPlan != nil || IsReady(s))
	})
}

func TestAPushedCommitChangesTheExamplesResources(t *testing.T) {
	t.Parallel()
	const module = "orders/modules/base"
	examples := readFiles(NewWithT(t), os.DirFS("../../examples/infra"))
	w := NewWorld(t, examples)
	// Its own stage gives this copy its own resource names.
	env := w.Environment("dev", "dev", func(env *v1alpha1.EnvironmentSpec) { env.Stage = w.Namespace })
	ws := w.Workspace("orders", AtPath(module), InEnvironment(env), Polled)
	parameter := "/orders/" + w.Namespace + "/max-basket-size"

	ws.WaitReady()
	w.Expect(w.Account(DevAccount).Parameter(parameter)).To(Equal("25"))

	changed := ws.WaitApplied(w.Repo.Push(Files{module + "/main.tf": strings.Replace(examples[module+"/main.tf"], `"25"`, `"50"`, 1)}))
	w.Expect(w.Account(DevAccount).Parameter(parameter)).To(Equal("50"))
	w.Expect(changed.Outputs["max_basket_size"].Raw).To(MatchJSON("50"))
	w.Expect(ws.Run(2).WaitPhase(v1alpha1.PhaseSucceeded).Plan.ChangeCounts).To(Equal(v1alpha1.ChangeCounts{Change: 1}))
}

func readFiles(g Gomega, dir fs.FS) Files {
	found := Files{}
	g.Expect(fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(dir, name)
		found[name] = string(content)
		return err
	})).To(Succeed())
	return found
}
