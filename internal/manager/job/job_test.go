package job

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/test/apiserver"
)

var (
	server apiserver.Server
	config = Config{Namespace: "loam-runs", Image: "loam:test", GatewayURL: "https://gateway", GatewayCA: "PEM"}
)

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

func planning(namespace, name string) *v1alpha1.TerraformRun {
	run := &v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: "first", Labels: map[string]string{"parent": "label"}},
		Spec:       v1alpha1.RunSpec{Workspace: "orders"},
	}
	now := time.Now()
	run.Status.Inputs = &v1alpha1.RunInputs{}
	run.Status.Job = &v1alpha1.RunJob{
		Name: Name(run, runjob.TaskPlan), Task: runjob.TaskPlan,
		RequestedAt: metav1.NewTime(now), Deadline: metav1.NewTime(now.Add(time.Hour)),
	}
	return run
}

func TestNamesAreHostNamesUniqueToRunAndTask(t *testing.T) {
	NewWithT(t).Expect(planning("payments", "orders-8").Status.Job.Name).To(MatchRegexp(`^payments-orders-8-plan-[0-9a-f]{8}$`))
	rapid.Check(t, func(t *rapid.T) {
		const label = `[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?`
		run := planning(rapid.StringMatching(label).Draw(t, "namespace"), rapid.StringMatching(label+`(\.`+label+`){0,2}`).Draw(t, "name"))
		successor := run.DeepCopy()
		successor.UID = "second"
		g, name := NewWithT(t), Name(run, runjob.TaskApply)
		g.Expect(validation.IsDNS1123Label(name)).To(BeEmpty())
		g.Expect(len(name)).To(BeNumerically("<=", names.Job))
		g.Expect(name).NotTo(BeElementOf(Name(run, runjob.TaskPlan), Name(successor, runjob.TaskApply)))
	})
}

func TestPodsPassRestrictedAdmission(t *testing.T) {
	g, installed := NewWithT(t), config
	installed.ProviderMirrorClaim, installed.NodeCacheClaim = "providers", "cache"
	g.Expect(server.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: config.Namespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}})).To(Succeed())
	start := func(name string, runner v1alpha1.Runner) error {
		job := Build(installed, planning("payments", name), runner)
		g.Expect(server.Client.Create(t.Context(), job)).To(Succeed())
		pod := &corev1.Pod{ObjectMeta: job.Spec.Template.ObjectMeta, Spec: job.Spec.Template.Spec}
		pod.Namespace, pod.GenerateName = job.Namespace, job.Name+"-"
		return server.Client.Create(t.Context(), pod)
	}
	g.Expect(start("plain", v1alpha1.Runner{})).To(Succeed())
	g.Expect(start(strings.Repeat("long.", 50)+"end", v1alpha1.Runner{
		Image: "tools:1", ServiceAccountName: "own",
		Volumes:      []corev1.Volume{{Name: "work", VolumeSource: emptyDir()}},
		VolumeMounts: []corev1.VolumeMount{{Name: "work", MountPath: "/work"}},
	})).To(Succeed())
	g.Expect(start("host", v1alpha1.Runner{
		Volumes: []corev1.Volume{{Name: "host", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/data"}}}},
	})).To(MatchError(ContainSubstring("violates PodSecurity")))
}

func TestADefaultPodRunsOnceAndHoldsOnlyTheGatewaysToken(t *testing.T) {
	g, job := NewWithT(t), Build(config, planning("payments", "orders-8"), v1alpha1.Runner{})
	pod := job.Spec.Template
	g.Expect(*job.Spec.BackoffLimit).To(BeZero())
	g.Expect(*job.Spec.ActiveDeadlineSeconds).To(BeEquivalentTo(90 * 60))
	g.Expect(job.Labels).To(Equal(map[string]string{
		v1alpha1.NamespaceLabel: "payments", v1alpha1.WorkspaceLabel: "orders", v1alpha1.RunLabel: "orders-8",
	}))
	g.Expect(pod.Annotations).To(HaveKeyWithValue(v1alpha1.RunAnnotation, "payments/orders-8"))
	g.Expect(pod.Labels).To(HaveKey(skipIdentityWebhookLabel))
	g.Expect(*pod.Spec.AutomountServiceAccountToken).To(BeFalse())
	g.Expect(pod.Spec.InitContainers).To(BeEmpty())
	g.Expect(pod.Spec.Volumes).To(HaveLen(3))
	g.Expect(pod.Spec.Volumes[2].Projected.Sources).To(HaveExactElements(HaveField("ServiceAccountToken.Audience", protocol.Audience)))
}

func TestRequestsFollowTheNodeCacheAndTheFastPathUnlessTheEnvironmentSetsThem(t *testing.T) {
	own := &corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("3")}}
	for want, c := range map[string]struct {
		claim  string
		runner v1alpha1.Runner
	}{
		"500m 512Mi 512Mi": {claim: "cache"},
		"750m 1Gi 2Gi":     {},
		"1 2304Mi 512Mi":   {claim: "cache", runner: v1alpha1.Runner{FastPath: new(false)}},
		"1 2304Mi 2Gi":     {runner: v1alpha1.Runner{FastPath: new(false)}},
		"3 0 0":            {runner: v1alpha1.Runner{Resources: own}},
	} {
		g, installed := NewWithT(t), config
		installed.NodeCacheClaim = c.claim
		got := Build(installed, planning("payments", "orders-8"), c.runner).Spec.Template.Spec.Containers[0].Resources
		g.Expect(fmt.Sprint(got.Requests.Cpu(), got.Requests.Memory(), got.Requests.StorageEphemeral())).To(Equal(want))
		g.Expect(got.Limits).To(BeEmpty())
	}
}

func TestAnEnvironmentShapesThePodButNotLoamsVariables(t *testing.T) {
	runner := v1alpha1.Runner{Image: "tools:1", ServiceAccountName: "own", Env: []corev1.EnvVar{
		{Name: protocol.EnvGatewayURL, Value: "other"}, {Name: protocol.EnvProviderMirror, Value: "other"}, {Name: "HTTPS_PROXY", Value: "proxy"},
	}}
	g, before := NewWithT(t), runner.DeepCopy()
	pod := Build(config, planning("payments", "orders-8"), runner).Spec.Template
	g.Expect(runner).To(Equal(*before))
	g.Expect(pod.Labels).NotTo(HaveKey(skipIdentityWebhookLabel))
	g.Expect(*pod.Spec.AutomountServiceAccountToken).To(BeTrue())
	g.Expect(pod.Spec.InitContainers).To(HaveExactElements(
		And(HaveField("Image", config.Image), HaveField("Command", HaveExactElements(runnerPath, "install", "/loam/bin")))))
	g.Expect(pod.Spec.Containers).To(HaveExactElements(And(
		HaveField("Image", "tools:1"),
		HaveField("Command", HaveExactElements("/loam/bin/loam-runner")),
		HaveField("Env", ContainElements(HaveField("Value", "proxy"), HaveField("Value", config.GatewayURL))),
		HaveField("Env", Not(ContainElement(HaveField("Value", "other")))),
	)))
}
