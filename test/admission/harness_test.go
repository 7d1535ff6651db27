// Package admission_test tries the policies and roles of config/default on a real API server, as different users.
package admission_test

import (
	"bytes"
	"os/exec"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/test/apiserver"
	"github.com/loam-operator/loam/test/tools"
)

const (
	manager = "system:serviceaccount:loam-system:loam-manager"
	planID  = "3f9c2a71d0b4"

	patience, poll = 2 * time.Minute, 50 * time.Millisecond
)

var (
	server    apiserver.Server
	installed sync.Once
)

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

// world is one test's namespace, on a server where Loam is installed.
type world struct {
	*WithT
	t         *testing.T
	namespace string
}

func newWorld(t *testing.T) world {
	w := world{NewWithT(t), t, server.Namespace(t)}
	installed.Do(w.install)
	return w
}

func (w world) install() {
	kubectl := tools.Path(w.t, "kubectl")
	manifests, err := exec.CommandContext(w.t.Context(), kubectl, "kustomize", "../../config/default").Output()
	w.Expect(err).NotTo(HaveOccurred())
	for document := range bytes.SplitSeq(manifests, []byte("\n---\n")) {
		object := &unstructured.Unstructured{}
		w.Expect(yaml.Unmarshal(document, object)).To(Succeed())
		if object.GetKind() != "CustomResourceDefinition" {
			w.Expect(server.Client.Create(w.t.Context(), object, client.FieldValidation("Strict"))).To(Succeed())
		}
	}
	w.await(manager, authorizationv1.ResourceAttributes{Verb: "create", Group: "loam.dev", Resource: "terraformruns"})

	// Policies take effect a moment after they are stored.
	run, admin := w.run(waiting()), client.NewDryRunClient(server.Client)
	approved, caused, misplaced := w.newRun(), w.newRun(), w.newRun()
	misplaced.Spec.WorkspaceNamespace = "other"
	editor := client.NewDryRunClient(w.bind("first-editor", "loam-editor"))
	approved.Spec.Approval = &v1alpha1.Approval{Plan: planID, By: "me"}
	caused.Annotations = map[string]string{v1alpha1.CauseAnnotation: "Drift"}
	w.Eventually(func() []error {
		return []error{
			admin.Create(w.t.Context(), approved.DeepCopy()), admin.Create(w.t.Context(), caused.DeepCopy()),
			admin.Create(w.t.Context(), w.newText()), admin.Status().Update(w.t.Context(), run.DeepCopy()),
			w.patch(admin, run, approval(planID, "me")),
			admin.Create(w.t.Context(), misplaced.DeepCopy()), editor.Create(w.t.Context(), w.renamedFrom("other")),
		}
	}, patience, poll).Should(HaveEach(beRefused("ValidatingAdmissionPolicy")))
}

func (w world) as(user string) client.Client {
	config := rest.CopyConfig(server.Config)
	config.Impersonate.UserName = user
	c, err := client.New(config, client.Options{Scheme: server.Client.Scheme(), Mapper: server.Client.RESTMapper()})
	w.Expect(err).NotTo(HaveOccurred())
	return c
}

func (w world) may(user string, do authorizationv1.ResourceAttributes) bool {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &do}}
	w.Expect(server.Client.Create(w.t.Context(), review)).To(Succeed())
	return review.Status.Allowed
}

func (w world) await(user string, do authorizationv1.ResourceAttributes) {
	w.Eventually(func() bool { return w.may(user, do) }, patience, poll).Should(BeTrue(), "%s may %v", user, do)
}

// awaitRules waits until the authorizer has seen a role and its binding.
func (w world) awaitRules(user, namespace string, rules []rbacv1.PolicyRule) {
	rule := rules[len(rules)-1]
	do := authorizationv1.ResourceAttributes{Namespace: namespace, Verb: rule.Verbs[0], Group: rule.APIGroups[0], Resource: rule.Resources[0]}
	if len(rule.ResourceNames) > 0 {
		do.Name = rule.ResourceNames[0]
	}
	w.await(user, do)
}

func (w world) meta() metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: w.namespace, GenerateName: "orders-"}
}

func (w world) binding(user, kind, role string) *rbacv1.RoleBinding {
	return &rbacv1.RoleBinding{
		ObjectMeta: w.meta(), RoleRef: rbacv1.RoleRef{Kind: kind, Name: role},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}},
	}
}

func (w world) clusterRole(name string) *rbacv1.ClusterRole {
	role := &rbacv1.ClusterRole{}
	w.Expect(server.Client.Get(w.t.Context(), client.ObjectKey{Name: name}, role)).To(Succeed())
	return role
}

// bind gives a user a ClusterRole in the namespace.
func (w world) bind(user, role string) client.Client {
	w.Expect(server.Client.Create(w.t.Context(), w.binding(user, "ClusterRole", role))).To(Succeed())
	w.awaitRules(user, w.namespace, w.clusterRole(role).Rules)
	return w.as(user)
}

// grant gives a user a Role of their own in the namespace.
func (w world) grant(user string, rules ...rbacv1.PolicyRule) client.Client {
	role := &rbacv1.Role{ObjectMeta: w.meta(), Rules: rules}
	w.Expect(server.Client.Create(w.t.Context(), role)).To(Succeed())
	w.Expect(server.Client.Create(w.t.Context(), w.binding(user, "Role", role.Name))).To(Succeed())
	w.awaitRules(user, w.namespace, rules)
	return w.as(user)
}

func rule(verb, resource string, names ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{"loam.dev"}, Verbs: []string{verb}, Resources: []string{resource}, ResourceNames: names}
}

func (w world) newRun() *v1alpha1.TerraformRun {
	return &v1alpha1.TerraformRun{ObjectMeta: w.meta(), Spec: v1alpha1.RunSpec{Workspace: "orders", Operation: v1alpha1.OperationApply}}
}

func (w world) newWorkspace() *v1alpha1.TerraformWorkspace {
	ws := &v1alpha1.TerraformWorkspace{ObjectMeta: w.meta()}
	ws.Spec.Environment, ws.Spec.Source.URL = "prod", "https://git.example.com/infra.git"
	return ws
}

// run is a run that the manager made and brought to a status.
func (w world) run(status v1alpha1.RunStatus) *v1alpha1.TerraformRun {
	run := w.newRun()
	w.Expect(w.as(manager).Create(w.t.Context(), run)).To(Succeed())
	w.move(run, status)
	return run
}

func (w world) move(run *v1alpha1.TerraformRun, status v1alpha1.RunStatus) {
	w.Expect(server.Client.Get(w.t.Context(), client.ObjectKeyFromObject(run), run)).To(Succeed())
	run.Status = status
	w.Expect(w.as(manager).Status().Update(w.t.Context(), run)).To(Succeed())
}

// patch sends a merge patch that is written in YAML.
func (w world) patch(c client.Client, object client.Object, patch string) error {
	body, err := yaml.YAMLToJSON([]byte(patch))
	w.Expect(err).NotTo(HaveOccurred())
	return c.Patch(w.t.Context(), object.DeepCopyObject().(client.Object), client.RawPatch(types.MergePatchType, body))
}

func beRefused(message string) OmegaMatcher {
	return And(MatchError(ContainSubstring(message)), MatchError(apierrors.IsForbidden, "IsForbidden"))
}
