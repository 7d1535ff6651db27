//go:build cluster

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	. "github.com/loam-operator/loam/test/harness"
)

// installer takes the demo's installation away, so that a test can install Loam in its own way from outside the checkout.
type installer struct {
	*World
	dir, root string
	demoPod   corev1.PodSpec
}

// replaceInstallation removes Loam, and deploys the demo again when the test ends. The test must not be parallel.
func replaceInstallation(w *World) *installer {
	w.T.Helper()
	root, err := filepath.Abs(ProjectRoot)
	w.Must(err)
	in := &installer{World: w, dir: w.T.TempDir(), root: root, demoPod: w.Manager().Spec.Template.Spec}
	w.T.Cleanup(in.restoreDemo)
	in.undeploy()
	return in
}

func (in *installer) image() string { return in.demoPod.Containers[0].Image }

func (in *installer) undeploy() {
	in.T.Helper()
	in.Eventually(in.podsIn).WithArguments(RunsNamespace).Should(BeEmpty())
	in.Exec(in.root, "make", "undeploy")
	in.waitRemoved()
}

func (in *installer) waitRemoved() {
	in.T.Helper()
	in.Eventually(func() string { return in.podsIn(SystemNamespace) + in.podsIn("loam-node-cache") }).Should(BeEmpty())
}

func (in *installer) podsIn(namespace string) string {
	return in.kubectl("get", "pods", "--output=name", "--namespace", namespace)
}

func (in *installer) restoreDemo() {
	defer func() {
		// An apply would keep what the test added to the manager.
		in.kubectl("delete", "deployment", ManagerName, "--namespace", SystemNamespace, "--ignore-not-found")
		in.Exec(in.root, "hack/deploy.sh", in.image(), "demo")
		in.kubectl("rollout", "status", "daemonset/loam-node-cache", "--namespace=loam-node-cache", "--timeout="+WaitTimeout.String())
		in.Eventually(in.ManagerPods).Should(HaveLen(1))
	}()
	if in.helm("list", "--short") != "" {
		in.uninstallRelease()
	}
}

// uninstallRelease also takes Helm's marks off what stays.
func (in *installer) uninstallRelease() {
	in.T.Helper()
	in.helm("uninstall", "loam")
	const kept = "crd,ns,netpol,pdb,sa,pv,pvc,validatingadmissionpolicies,validatingadmissionpolicybindings"
	in.kubectl("annotate", kept, "--all-namespaces", "--selector=loam.dev/keep",
		"meta.helm.sh/release-name-", "meta.helm.sh/release-namespace-")
	in.kubectl("label", kept, "--all-namespaces", "--selector=loam.dev/keep", "app.kubernetes.io/managed-by-")
}

func (in *installer) kubectl(args ...string) string {
	in.T.Helper()
	return in.Exec(in.dir, "kubectl", args...)
}

func (in *installer) helm(args ...string) string {
	in.T.Helper()
	return in.Exec(in.dir, "helm", append(args, "--namespace", SystemNamespace)...)
}

// demoValues writes the chart's values for what the demo gives its manager, and returns the file's name.
func (in *installer) demoValues() string {
	in.T.Helper()
	var values struct {
		Image     Data `json:"image"`
		NodeCache struct {
			Enabled  bool   `json:"enabled"`
			HostPath string `json:"hostPath"`
		} `json:"nodeCache"`
		Args    []string             `json:"extraArgs"`
		Env     []corev1.EnvVar      `json:"extraEnv"`
		Volumes []corev1.Volume      `json:"extraVolumes"`
		Mounts  []corev1.VolumeMount `json:"extraVolumeMounts"`
	}
	folder, err := Get[corev1.PersistentVolume](in.World, "loam-node-cache")
	in.Must(err)
	values.NodeCache.Enabled = true
	values.NodeCache.HostPath = folder.Spec.HostPath.Path

	pod := in.demoPod.DeepCopy()
	manager := pod.Containers[0]
	charts := func(name string) bool { return name == "LOAM_RUNNER_IMAGE" || name == "cache" || name == "tmp" }
	repository, tag, _ := strings.Cut(manager.Image, ":")
	values.Image = Data{"repository": repository, "tag": tag}
	values.Args = manager.Args
	values.Env = slices.DeleteFunc(manager.Env, func(v corev1.EnvVar) bool { return charts(v.Name) })
	values.Volumes = slices.DeleteFunc(pod.Volumes, func(v corev1.Volume) bool { return charts(v.Name) })
	values.Mounts = slices.DeleteFunc(manager.VolumeMounts, func(v corev1.VolumeMount) bool { return charts(v.Name) })

	text, err := yaml.Marshal(values)
	in.Must(err)
	in.Must(os.WriteFile(filepath.Join(in.dir, "values.yaml"), text, 0o600))
	return "values.yaml"
}

// applyPlainManifest installs config/install.yaml from a clone. The manager starts only once it is pointed at the emulators.
func (in *installer) applyPlainManifest() {
	in.T.Helper()
	in.Exec(in.dir, "git", "clone", "--depth=1", "file://"+in.root, "loam")
	manifest, err := os.ReadFile(filepath.Join(in.dir, "loam/config/install.yaml"))
	in.Must(err)
	edited := strings.NewReplacer("loam:unset", in.image(), "\n  replicas: 1\n", "\n  replicas: 0\n").Replace(string(manifest))
	in.Expect(edited).To(ContainSubstring("replicas: 0"))
	in.Must(os.WriteFile(filepath.Join(in.dir, "install.yaml"), []byte(edited), 0o600))

	in.kubectl("apply", "--filename=install.yaml")
	manager := []string{"deployment/" + ManagerName, "--namespace", SystemNamespace}
	in.kubectl(append([]string{"patch", "--patch-file=loam/config/demo/manager.yaml"}, manager...)...)
	in.kubectl(append([]string{"scale", "--replicas=1"}, manager...)...)
}
