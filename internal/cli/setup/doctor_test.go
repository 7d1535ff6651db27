package setup

import (
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/kube/conditions"
	"github.com/loam-operator/loam/test/apiserver"
)

func TestTheDoctorNamesEachFaultAndTellsItFromAMissingPermission(t *testing.T) {
	g := NewWithT(t)
	var server apiserver.Server
	t.Cleanup(func() { g.Expect(server.Stop()).To(Succeed()) })
	g.Expect(server.Start()).To(Succeed())
	expectFaults := func(wanted ...string) {
		out, _, err := loam(&session.Session{Cluster: server.Config}, "", "doctor")
		g.Expect(err).To(MatchError(ContainSubstring("faults")))
		for _, want := range wanted {
			g.Expect(out).To(MatchRegexp(`(?m)^broken .*` + want + `.*\n +Next: `))
		}
	}
	expectFaults("no Deployment", "no Service", "loam-approval", "no namespace loam-runs", "no NetworkPolicy")

	labels := map[string]string{"app.kubernetes.io/name": managerName}
	manager := metav1.ObjectMeta{Namespace: systemNamespace, Name: managerName, Labels: labels}
	account := &corev1.ServiceAccount{ObjectMeta: manager}
	for _, object := range []client.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: systemNamespace}},
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.RunsNamespace}},
		account,
		&corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: systemNamespace, Name: gatewayName}, Spec: corev1.ServiceSpec{ClusterIP: "None"},
		},
		&coordinationv1.Lease{
			ObjectMeta: manager,
			Spec:       coordinationv1.LeaseSpec{HolderIdentity: new("gone"), RenewTime: &metav1.MicroTime{Time: time.Now().Add(-time.Hour)}},
		},
		managerDeployment("--node-cache-claim=cache"),
		&v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: "dev"}, Spec: v1alpha1.EnvironmentSpec{
			Allow: v1alpha1.Allow{Repositories: []string{"*"}}, AWS: &v1alpha1.AWS{Region: "eu-west-1", Roles: v1alpha1.Roles{RoleARN: hubARN}},
		}},
	} {
		g.Expect(server.Client.Create(t.Context(), object)).To(Succeed())
	}
	expectFaults("0 of 1 pods", "no pod renews", "no ready endpoint", "does not enforce",
		"neither the IRSA annotation", "not looked at dev", "the claim cache")

	dev := &v1alpha1.TerraformEnvironment{}
	g.Expect(server.Client.Get(t.Context(), client.ObjectKey{Name: "dev"}, dev)).To(Succeed())
	conditions.Set(&dev.Status.Conditions, dev.Generation, v1alpha1.ConditionForgeReady, false, "ForgeRefused", "the token has expired")
	g.Expect(server.Client.Status().Update(t.Context(), dev)).To(Succeed())
	expectFaults("dev cannot read a forge .ForgeRefused.*the token has expired")

	account.Annotations = map[string]string{roleAnnotation: hubARN}
	g.Expect(server.Client.Update(t.Context(), account)).To(Succeed())
	expectFaults("pods do not have that role")
	out, _, err := loam(&session.Session{Cluster: server.Config}, "", "iam", "dev")
	g.Expect(out, err).To(HavePrefix("# " + hubARN + " (hub)"))

	g.Expect(loam(&session.Session{Cluster: server.Config}, "", "iam", "devv")).Error().To(MatchError(ContainSubstring("did you mean dev?")))

	stranger := rest.CopyConfig(server.Config)
	stranger.Impersonate.UserName = "stranger"
	out, _, err = loam(&session.Session{Cluster: stranger}, "", "doctor")
	g.Expect(out, err).To(And(Not(ContainSubstring(broken)), ContainSubstring("cannot check: permission"),
		ContainSubstring("list on deployments.apps")))
}

func TestTheDoctorSaysWhatTheNodeCacheWouldSave(t *testing.T) {
	g := NewWithT(t)
	var server apiserver.Server
	t.Cleanup(func() { g.Expect(server.Stop()).To(Succeed()) })
	g.Expect(server.Start()).To(Succeed())
	g.Expect(server.Client.Create(t.Context(), &corev1.Namespace{Name: systemNamespace})).To(Succeed())
	g.Expect(server.Client.Create(t.Context(), managerDeployment("--node-cache-claim="))).To(Succeed())
	report := func() string {
		out, _, _ := loam(&session.Session{Cluster: server.Config}, "", "doctor")
		return out
	}
	g.Expect(report()).To(MatchRegexp(`(?m)^ok +node cache +off; it would save .*AWS's\)\n +Next: .*nodeCache.enabled`))

	for name, steps := range map[string][]v1alpha1.Step{
		"quick":  {{Name: "providers", Duration: metav1.Duration{Duration: 2 * time.Second}}},
		"slow":   {{Name: "providers", Duration: metav1.Duration{Duration: 5 * time.Second}}},
		"unlock": {{Name: "init", Duration: metav1.Duration{Duration: time.Minute}}},
	} {
		run := &v1alpha1.TerraformRun{Namespace: "default", Name: name}
		run.Spec = v1alpha1.RunSpec{Workspace: "app", Operation: v1alpha1.OperationDriftCheck}
		g.Expect(server.Client.Create(t.Context(), run)).To(Succeed())
		run.Status.Job = &v1alpha1.RunJob{
			Name: name, Task: runjob.TaskPlan, RequestedAt: metav1.Now(), Deadline: metav1.Now(), Report: &v1alpha1.JobReport{Steps: steps},
		}
		g.Expect(server.Client.Status().Update(t.Context(), run)).To(Succeed())
	}
	g.Expect(report()).To(MatchRegexp(`(?m)^ok +node cache .*Over 2 runs, getting providers took 3.5 s on average and 5.0 s at most$`))
}

func managerDeployment(args ...string) *appsv1.Deployment {
	labels := map[string]string{"app.kubernetes.io/name": managerName}
	return &appsv1.Deployment{Namespace: systemNamespace, Name: managerName, Labels: labels, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			Labels: labels,
			Spec:   corev1.PodSpec{Containers: []corev1.Container{{Name: "manager", Image: "loam", Args: args}}},
		},
	}}
}

func TestOnlyAPolicyThatExceptsMetadataForAllPodsCounts(t *testing.T) {
	g := NewWithT(t)
	content, err := os.ReadFile("../../../config/chart/static/runs/network-policy.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var installed networkingv1.NetworkPolicy
	g.Expect(yaml.Unmarshal(content, &installed)).To(Succeed())
	g.Expect(blocksMetadata(installed.Spec)).To(BeTrue())
	type spec = networkingv1.NetworkPolicySpec
	for name, weaken := range map[string]func(*spec){
		"ingress only": func(s *spec) { s.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress} },
		"some pods":    func(s *spec) { s.PodSelector.MatchLabels = map[string]string{"a": "b"} },
		"an open rule": func(s *spec) { s.Egress = append(s.Egress, networkingv1.NetworkPolicyEgressRule{}) },
		"no exception": func(s *spec) {
			s.Egress[0].To[0] = networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: "0.0.0.0/0"}}
		},
	} {
		weakened := installed.Spec.DeepCopy()
		weaken(weakened)
		g.Expect(blocksMetadata(*weakened)).To(BeFalse(), name)
	}
}
