//go:build cluster

package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
)

func TestHelmInstallsAndUpgradesMidApplyAndAPlainReinstallFindsTheState(t *testing.T) {
	w := NewWorld(t, nil)
	w.Repo.Push(Files{"app/main.tf": w.Repo.BlockingModule()})
	in := replaceInstallation(w)

	in.helm("package", filepath.Join(in.root, "config/chart"), "--version=1.2.3")
	release := []string{"loam", "loam-1.2.3.tgz", "--values", in.demoValues()}
	// The demo's CRDs and guards are still there, and were not Helm's.
	in.helm(append([]string{"install", "--create-namespace", "--take-ownership", "--force-conflicts"}, release...)...)
	ws := w.Workspace("app", ApproveNever)
	ws.WaitBlocked()

	refusal, err := exec.CommandContext(w.Ctx, "make", "--directory", in.root, "undeploy").CombinedOutput()
	w.Expect(err).To(HaveOccurred())
	w.Expect(string(refusal)).To(ContainSubstring("runs are under way"))

	old := w.ManagerPods()[0].Name
	in.helm(append([]string{"upgrade", "--set=replicas=2,podAnnotations.upgraded=yes"}, release...)...)
	w.Eventually(w.ManagerPods).Should(And(HaveLen(2), HaveEach(HaveField("Name", Not(Equal(old))))))
	w.Eventually(func() string {
		return in.kubectl("get", "pdb", ManagerName, "--namespace", SystemNamespace, "--output=jsonpath={.status.disruptionsAllowed}")
	}).Should(Equal("1"))
	w.Repo.Unblock()
	applied := ws.WaitReady()
	w.Expect(applied.LastApplied.Run).To(Equal(ws.Run(1).Name))
	w.Expect(ws.Run(1).Log()).To(And(ContainSubstring("kept-started"), ContainSubstring("2 added")))

	w.Eventually(in.podsIn).WithArguments(RunsNamespace).Should(BeEmpty())
	in.uninstallRelease()
	in.waitRemoved()
	w.Expect(ws.Status().State).To(Equal(applied.State))

	in.applyPlainManifest()
	ws.Reconcile()
	w.Expect(ws.Run(2).WaitPhase(v1alpha1.PhaseSucceeded).Plan.HasChanges).To(BeFalse())
	w.Expect(ws.WaitReady().State.StateVersion).To(Equal(applied.State.StateVersion))

	w.Repo.Push(Files{"other/main.tf": ConstantModule("fresh")})
	other := w.Workspace("other")
	other.WaitReady()
	w.Expect(other.Outputs()).To(Equal(Data{"value": "fresh"}))
}

func TestTheChartRefusesBadValuesByName(t *testing.T) {
	t.Parallel()
	for option, cause := range map[string]string{
		"--set=image.repository=":          "set image.repository",
		"--set=image.repository=r/loam:1":  "image/repository",
		"--set=image.tag=":                 "set image.tag",
		"--set=replica=2":                  "replica",
		"--set=aws.roleARN=loam-manager":   "aws/roleARN",
		"--set=shards={Not_A_Name}":        "shards",
		"--set=store.url=s3://bucket/loam": "set store.region",
		"--namespace=other":                "use --namespace loam-system",
	} {
		out, err := exec.CommandContext(t.Context(), "helm", "template", "loam", ProjectRoot+"/config/chart",
			"--namespace", SystemNamespace, "--set=image.repository=loam,image.tag=1", option).CombinedOutput()
		NewWithT(t).Expect(err).To(HaveOccurred(), option)
		NewWithT(t).Expect(string(out)).To(ContainSubstring(cause), option)
	}
}

func TestTheManagerGoesBeforeRunsAndEvictsNone(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, nil)
	w.Repo.Push(Files{"app/main.tf": w.Repo.BlockingModule()})
	ws := w.Workspace("app", ApproveNever)
	runner, manager := ws.WaitBlocked().Spec, w.ManagerPods()[0].Spec
	w.Repo.Unblock()

	w.Expect(*manager.Priority).To(BeNumerically(">", *runner.Priority))
	w.Expect(manager.PreemptionPolicy).To(HaveValue(BeEquivalentTo("Never")))
	ws.WaitReady()
}
