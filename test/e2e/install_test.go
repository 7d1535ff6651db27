package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestHelmInstallsAndUpgradesMidApplyAndAPlainReinstallFindsTheState(t *testing.T) {
	w := newWorld(t, nil)
	w.repo.push(files{"app/main.tf": w.repo.heldOpen()})
	in := w.replaceInstallation()

	in.helm("package", filepath.Join(in.root, "config/chart"), "--version=1.2.3")
	release := []string{"loam", "loam-1.2.3.tgz", "--values", in.demoValues()}
	// The demo's CRDs and guards are still there, and were not Helm's.
	in.helm(append([]string{"install", "--create-namespace", "--take-ownership", "--force-conflicts"}, release...)...)
	ws := w.workspace("app", unattended)
	ws.waitHeldOpen()

	refusal, err := exec.CommandContext(w.ctx, "make", "--directory", in.root, "undeploy").CombinedOutput()
	w.Expect(err).To(HaveOccurred())
	w.Expect(string(refusal)).To(ContainSubstring("runs are under way"))

	old := w.managerPods()[0].Name
	in.helm(append([]string{"upgrade", "--set=replicas=2,podAnnotations.upgraded=yes"}, release...)...)
	w.Eventually(w.managerPods).Should(And(HaveLen(2), HaveEach(HaveField("Name", Not(Equal(old))))))
	w.Eventually(func() string {
		return in.kubectl("get", "pdb", managerName, "--namespace", systemNamespace, "--output=jsonpath={.status.disruptionsAllowed}")
	}).Should(Equal("1"))
	w.repo.letGo()
	applied := ws.waitReady()
	w.Expect(applied.LastApplied.Run).To(Equal(ws.run(1).name))
	w.Expect(ws.run(1).log()).To(And(ContainSubstring("kept-started"), ContainSubstring("2 added")))

	w.Eventually(in.podsIn).WithArguments(runsNamespace).Should(BeEmpty())
	in.uninstallRelease()
	in.waitRemoved()
	w.Expect(ws.status().State).To(Equal(applied.State))

	in.applyPlainManifest()
	ws.reconcile()
	w.Expect(ws.run(2).waitPhase(v1alpha1.PhaseSucceeded).Plan.HasChanges).To(BeFalse())
	w.Expect(ws.waitReady().State.StateVersion).To(Equal(applied.State.StateVersion))

	w.repo.push(files{"other/main.tf": constant("fresh")})
	other := w.workspace("other")
	other.waitReady()
	w.Expect(other.outputs()).To(Equal(data{"value": "fresh"}))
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
		out, err := exec.CommandContext(t.Context(), "helm", "template", "loam", projectRoot+"/config/chart",
			"--namespace", systemNamespace, "--set=image.repository=loam,image.tag=1", option).CombinedOutput()
		NewWithT(t).Expect(err).To(HaveOccurred(), option)
		NewWithT(t).Expect(string(out)).To(ContainSubstring(cause), option)
	}
}

func TestTheManagerGoesBeforeRunsAndEvictsNone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.repo.push(files{"app/main.tf": w.repo.heldOpen()})
	ws := w.workspace("app", unattended)
	runner, manager := ws.waitHeldOpen().Spec, w.managerPods()[0].Spec
	w.repo.letGo()

	w.Expect(*manager.Priority).To(BeNumerically(">", *runner.Priority))
	w.Expect(manager.PreemptionPolicy).To(HaveValue(BeEquivalentTo("Never")))
	ws.waitReady()
}
