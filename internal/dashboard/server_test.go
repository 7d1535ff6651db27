package dashboard

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/client"
)

func TestTheLinkWorksOnce(t *testing.T) {
	f := newFixture(t)
	f.serve()
	_, token, _ := strings.Cut(f.server.Link(), "#token=")
	exchange := func(token string) (int, string) {
		r := f.request(http.MethodPost, "/api/session", "")
		r.Header.Set("Authorization", "Bearer "+token)
		return f.send(r)
	}
	code, _ := exchange(token[1:])
	f.Expect(code).To(Equal(http.StatusUnauthorized))
	_, key := exchange(token)
	f.Expect(key).To(Equal(f.server.guard.key))
	code, message := exchange(token)
	f.Expect(code).To(Equal(http.StatusUnauthorized))
	f.Expect(message).To(ContainSubstring("already used"))
}

func TestOnlyThePageWithItsSessionIsAnswered(t *testing.T) {
	f := newFixture(t)
	f.serve()
	for name, c := range map[string]struct {
		change func(*http.Request)
		code   int
	}{
		"another host name":   {func(r *http.Request) { r.Host = "dashboard.example.com" }, http.StatusForbidden},
		"another port's page": {func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") }, http.StatusForbidden},
		"an opaque origin":    {func(r *http.Request) { r.Header.Set("Origin", "null") }, http.StatusForbidden},
		"no session":          {func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
		"the link's token":    {func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+f.server.guard.token) }, http.StatusUnauthorized},
	} {
		for path, method := range map[string]string{
			"stream": http.MethodGet, "plan": http.MethodPost, "approve": http.MethodPost, "cancel": http.MethodPost,
		} {
			r := f.request(method, "/api/"+path, "{}")
			c.change(r)
			code, _ := f.send(r)
			f.Expect(code).To(Equal(c.code), "%s, on %s", name, path)
		}
	}
	page, err := http.DefaultClient.Do(f.request(http.MethodGet, "/", ""))
	f.Expect(err).To(Succeed())
	defer page.Body.Close()
	f.Expect(page).To(And(HaveHTTPStatus(http.StatusOK), HaveHTTPHeaderWithValue("Content-Security-Policy", HavePrefix("default-src 'none'"))))
}

func TestTheStreamSendsOnlyWhatChanged(t *testing.T) {
	f := newFixture(t)
	first := f.manifest("first", "./app/", "dev")
	f.create(first)
	f.serve()
	until := f.listen("")
	start := until(HaveField("Rows", HaveLen(1)))
	f.Expect(start.Rows[0]).To(Equal(row{
		Key: f.namespace + "/first", Repository: "git.example.com/acme/infra",
		Path: "app", Environment: "dev", Health: "working", Reason: "Unseen",
	}))

	second := f.manifest("second", "app", "prod")
	second.Spec.DependsOn = []v1alpha1.WorkspaceReference{{Name: "first"}}
	f.create(second)
	onlySecond := HaveField("Rows", ConsistOf(HaveField("Upstreams", ConsistOf(f.namespace+"/first"))))
	until(onlySecond)
	f.listen(fmt.Sprint("since=", start.Version))(onlySecond)

	f.Expect(cluster.Client.Delete(t.Context(), first)).To(Succeed())
	until(HaveField("Rows", ConsistOf(And(HaveField("Key", f.namespace+"/first"), HaveField("Gone", true)))))
}

func TestTheOpenRunsLogIsLiveAndCleaned(t *testing.T) {
	f := newFixture(t)
	f.create(f.manifest("app", "app", "dev"))
	_, log := f.waitingRun("+ <b>plan</b>")
	f.serve()
	until := f.listen("name=app&namespace=" + f.namespace)
	f.Expect(until(HaveField("Detail.Shown", "app-1")).Detail).To(And(
		HaveField("Plan", "+ <b>plan</b>"), HaveField("Problem", ""), HaveField("Runs", ConsistOf(HaveField("Approvable", true)))))

	log.Data["log"] = "more\x1b[2J\r\n"
	f.Expect(cluster.Client.Update(t.Context(), log)).To(Succeed())
	until(HaveField("Detail.Log", `more\x1b[2J`+"\n"))

	f.listen("name=app&run=app-9&namespace=" + f.namespace)(HaveField("Detail.Problem", ContainSubstring(`no run "app-9"`)))
}

func TestAPullRequestsPlanOpensOnlyByNameAndItsHoldShows(t *testing.T) {
	const url = "https://git.example.com/acme/infra/pull/7"
	f := newFixture(t)
	ws := f.manifest("app", "app", "dev")
	f.create(ws)
	ws.Status.Hold = &v1alpha1.Hold{PullRequest: v1alpha1.PullRequestReference{Name: "infra-7", URL: url}}
	ws.Status.LastApplied = &v1alpha1.AppliedRun{Unmerged: true, Time: metav1.Now()}
	f.Expect(cluster.Client.Status().Update(t.Context(), ws)).To(Succeed())
	f.create(&v1alpha1.TerraformRun{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "app-proposed"},
		Spec:       v1alpha1.RunSpec{Workspace: "app", Operation: v1alpha1.OperationPlan, PullRequest: &v1alpha1.RunPullRequest{Name: "infra-7"}},
	})
	f.serve()
	until := f.listen("name=app&namespace=" + f.namespace)
	f.Expect(until(HaveField("Detail.Runs", ConsistOf(HaveField("PullRequest.Name", "infra-7")))).Detail).To(And(
		HaveField("Shown", ""), HaveField("Problem", ""), HaveField("HeldBy", url), HaveField("Unmerged", true)))
	f.listen("name=app&run=app-proposed&namespace=" + f.namespace)(HaveField("Detail.Shown", "app-proposed"))
}

func TestOnlyTheRunAndPlanOnScreenAreApproved(t *testing.T) {
	f := newFixture(t)
	run, _ := f.waitingRun("plan")
	f.serve()
	approve := func(asked request) string {
		body, err := json.Marshal(asked)
		f.Expect(err).To(Succeed())
		_, message := f.send(f.request(http.MethodPost, "/api/approve", string(body)))
		f.Expect(cluster.Client.Get(t.Context(), ctrlclient.ObjectKeyFromObject(run), run)).To(Succeed())
		return message
	}
	shown := runIdentity{run.Namespace, run.Name, run.UID}
	f.Expect(approve(request{shown, "0123456789ab"})).To(ContainSubstring("does not wait for approval"))
	f.Expect(approve(request{runIdentity{run.Namespace, run.Name, "earlier"}, planID})).To(ContainSubstring("was replaced"))
	f.Expect(approve(request{shown, strings.Repeat("a", maxRequestBytes)})).To(ContainSubstring("too large"))
	f.Expect(run.Spec.Approval).To(BeNil())
	f.Expect(approve(request{shown, planID})).To(BeEmpty())
	f.Expect(run.Spec.Approval).To(Equal(&v1alpha1.Approval{Plan: planID, By: f.server.user}))
}

func TestACallerWhoMayNotListAllSeesTheContextsNamespaceAndWhatTheyLack(t *testing.T) {
	f := newFixture(t)
	other := newFixture(t)
	f.create(f.manifest("app", "app", "dev"))
	other.create(other.manifest("hidden", "app", "dev"))
	name := metav1.ObjectMeta{Namespace: f.namespace, Name: "reader"}
	f.create(&rbacv1.Role{ObjectMeta: name, Rules: []rbacv1.PolicyRule{{
		APIGroups: []string{v1alpha1.GroupVersion.Group}, Resources: []string{"terraformworkspaces"}, Verbs: []string{"get", "list", "watch"},
	}}})
	f.create(&rbacv1.RoleBinding{
		ObjectMeta: name, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name.Name},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "reader"}},
	})
	caller := &client.Caller{Cluster: rest.CopyConfig(cluster.Config), Kubeconfig: filepath.Join(t.TempDir(), "config")}
	caller.Cluster.Impersonate.UserName = "reader"
	f.Expect(clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "test",
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", Namespace: f.namespace}},
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: cluster.Config.Host}},
	}, caller.Kubeconfig)).To(Succeed())
	f.Eventually(func() (*fleet, error) { return loadFleet(t.Context(), caller) }, patience).ShouldNot(BeNil())

	f.serveFor(caller)
	seen := f.listen("name=app&namespace=" + f.namespace)(HaveField("Scope", "namespace "+f.namespace))
	f.Expect(seen.Rows).To(ConsistOf(HaveField("Key", f.namespace+"/app")))
	f.Expect(seen.Detail.Problem).To(ContainSubstring("reader lacks the verb list on terraformruns.loam.dev"))
}
