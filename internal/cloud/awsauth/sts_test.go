package awsauth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
)

const (
	hubRole   = "arn:aws:iam::999999999999:role/loam-manager"
	applyRole = "arn:aws:iam::222222222222:role/apply"
	planRole  = "arn:aws:iam::222222222222:role/plan"
	stateRole = "arn:aws:iam::333333333333:role/state"
	dnsRole   = "arn:aws:iam::444444444444:role/dns"
)

// standIn answers as STS does. An access key is the name of its role.
type standIn struct {
	url       string
	tokenFile string

	mutex    sync.Mutex
	calls    []url.Values
	refusals map[string]refusal
}

type refusal struct {
	status int
	code   string
}

// newStandIn also gives the process what EKS's webhook gives the manager, and nothing else of AWS's.
func newStandIn(t *testing.T) *standIn {
	sts := &standIn{tokenFile: filepath.Join(t.TempDir(), "token"), refusals: map[string]refusal{}}
	server := httptest.NewServer(sts)
	t.Cleanup(server.Close)
	sts.url = server.URL
	NewWithT(t).Expect(os.WriteFile(sts.tokenFile, []byte("the-token"), 0o600)).To(Succeed())
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_CONFIG_FILE", os.DevNull)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", sts.url)
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	t.Setenv("AWS_ROLE_ARN", hubRole)
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", sts.tokenFile)
	return sts
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.Form.Set("Authorization", r.Header.Get("Authorization"))
	s.calls = append(s.calls, r.Form)
	action, role := r.Form.Get("Action"), r.Form.Get("RoleArn")
	var reply string
	switch no, refused := s.refusals[role]; {
	case r.URL.Path == "/pod-identity":
		reply = `{"AccessKeyId":"pod-identity","SecretAccessKey":"secret","Token":"token"}`
	case refused:
		w.WriteHeader(no.status)
		reply = fmt.Sprintf(`<ErrorResponse><Error><Code>%s</Code><Message>no</Message></Error><RequestId>%d</RequestId></ErrorResponse>`,
			no.code, len(s.calls))
	default:
		reply = fmt.Sprintf(`<%[1]sResponse><%[1]sResult><Arn>the-caller</Arn><Credentials><AccessKeyId>%s</AccessKeyId>`+
			`<SecretAccessKey>secret</SecretAccessKey>`+
			`<SessionToken>token</SessionToken><Expiration>%s</Expiration></Credentials></%[1]sResult></%[1]sResponse>`,
			action, role[strings.LastIndex(role, "/")+1:], time.Now().Add(time.Hour).UTC().Format(time.RFC3339))
	}
	_, _ = w.Write([]byte(reply))
}

func (s *standIn) refuse(role string, no refusal) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.refusals[role] = no
}

// received lists the calls of one action. Those that are not for STS have the action "".
func (s *standIn) received(action string) []url.Values {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var calls []url.Values
	for _, call := range s.calls {
		if call.Get("Action") == action {
			calls = append(calls, call)
		}
	}
	return calls
}

func (s *standIn) environment() *v1alpha1.TerraformEnvironment {
	env := &v1alpha1.TerraformEnvironment{Spec: v1alpha1.EnvironmentSpec{
		AWS: &v1alpha1.AWS{
			Region: "eu-west-1", Endpoint: s.url, ExternalID: "external",
			Roles:    v1alpha1.Roles{RoleARN: applyRole, PlanRoleARN: planRole},
			Profiles: map[string]v1alpha1.Roles{"dns": {RoleARN: dnsRole}},
		},
		Backend: &v1alpha1.Backend{S3: v1alpha1.S3Backend{Bucket: "acme-state", RoleARN: stateRole}},
	}}
	env.Name = "prod"
	return env
}

func (s *standIn) request(profile string) Request {
	return Request{
		Environment: s.environment(), Namespace: "payments", Workspace: "orders", Run: "orders-8", Profile: profile,
		State: StateAccess{Bucket: "acme-state", Key: "orders.tfstate", Region: "eu-west-1", LockFile: true},
	}
}

func newBroker(t *testing.T) *Broker {
	t.Helper()
	broker, err := New()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return broker
}
