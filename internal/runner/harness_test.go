package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/archive"
	"github.com/loam-operator/loam/test/tools"
)

const (
	canary      = "canary-7f3a9 <s3cret>"
	deadPod     = "runner@dead-pod"
	httpBackend = "terraform {\n  backend \"http\" {}\n}\n"
)

// runnerProgram is what the engines call as their credential_process and as a provider's shim.
// The test binary would not do: with the race detector it starts too slowly.
var runnerProgram string

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	for _, engine := range []string{"terraform", "tofu"} {
		if _, err := tools.Find(engine); err != nil {
			return err
		}
	}
	dir, err := os.MkdirTemp("", "loam")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	runnerProgram = filepath.Join(dir, "loam-runner")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", runnerProgram, "../../cmd/runner")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the runner: %w: %s", err, output)
	}
	SetDefaultEventuallyTimeout(2 * time.Minute)
	m.Run() // Its result becomes the exit code once TestMain returns.
	return nil
}

// world is a stand-in gateway, with a repository and all that Jobs have stored.
type world struct {
	*WithT
	t      *testing.T
	config Config

	mu         sync.Mutex
	assignment protocol.Assignment
	repository map[string]string
	verdicts   []runjob.Verdict
	// intercept may answer a call itself.
	intercept   func(w http.ResponseWriter, call string) bool
	sessionLife time.Duration
	cancel      bool
	// mirror has the answers of the mirror's routes.
	mirror map[string][]byte

	gateOpen    bool
	mirrorCalls []string
	sessions    int
	state       []byte
	artifacts   map[protocol.Artifact][]byte
	reports     []protocol.PlanReport
	progress    []protocol.Progress
	creates     protocol.Creates
	result      *protocol.Result
	stdout      bytes.Buffer
}

func eachEngine(t *testing.T, test func(w *world)) {
	t.Parallel()
	for _, name := range []string{"terraform", "opentofu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newWorld(t, name))
		})
	}
}

func newWorld(t *testing.T, engine string) *world {
	w := &world{
		WithT: NewWithT(t), t: t,
		assignment: protocol.Assignment{
			Task: runjob.TaskPlan, Engine: protocol.Engine{Name: engine}, EmbeddedState: true, Deadline: time.Now().Add(5 * time.Minute),
			Module: protocol.Module{Checkout: "infra", Dir: "app", Files: []protocol.File{{Path: "app/backend.tf", Content: []byte(httpBackend)}}},
		},
		repository: map[string]string{}, artifacts: map[protocol.Artifact][]byte{}, sessionLife: time.Hour,
	}
	server := httptest.NewUnstartedServer(w)
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)

	// A test's own folder has too long a name for a socket.
	dir, err := os.MkdirTemp("", "loam")
	w.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	w.config = Config{
		GatewayURL: server.URL, GatewayCA: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		TokenFile: filepath.Join(dir, "token"), Run: "team/app-1", WorkDir: filepath.Join(dir, "work"),
		ProviderMirror: tools.Providers(t), Environ: []string{"PATH=" + os.Getenv("PATH")}, Executable: runnerProgram,
		Stdout: &w.stdout, TerminationLog: filepath.Join(dir, "termination-log"), Grace: time.Minute,
	}
	w.Expect(os.WriteFile(w.config.TokenFile, []byte("pod-token\n"), 0o600)).To(Succeed())
	return w
}

// beside is a path in the world's own folder, which outlives each Job's.
func (w *world) beside(name string) string {
	return filepath.Join(filepath.Dir(w.config.WorkDir), name)
}

// start runs a Job in a fresh work folder.
func (w *world) start(shutdown context.Context, verdicts ...runjob.Verdict) <-chan error {
	w.Expect(os.RemoveAll(w.config.WorkDir)).To(Succeed())
	w.Expect(os.Mkdir(w.config.WorkDir, 0o700)).To(Succeed())
	w.change(func() {
		w.mirrorCalls = nil
		w.verdicts, w.reports, w.result, w.gateOpen = verdicts, nil, nil, w.assignment.Task != runjob.TaskPlan
	})
	done := make(chan error, 1)
	go func() { done <- Run(shutdown, w.config) }()
	return done
}

func (w *world) wait(done <-chan error) protocol.Result {
	w.t.Helper()
	w.Expect(<-done).To(Succeed())
	w.mu.Lock()
	defer w.mu.Unlock()
	return *w.result
}

func (w *world) run(verdicts ...runjob.Verdict) protocol.Result {
	w.t.Helper()
	return w.wait(w.start(w.t.Context(), verdicts...))
}

func (w *world) succeed(verdicts ...runjob.Verdict) protocol.Result {
	w.t.Helper()
	result := w.run(verdicts...)
	w.Expect(result.Problem).To(BeNil(), result.Log)
	return result
}

func (w *world) expectProblem(result protocol.Result, reason problem.Reason, transient bool, parts ...string) {
	w.t.Helper()
	w.Expect(result.Problem).NotTo(BeNil(), result.Log)
	w.Expect(result.Problem).To(And(HaveField("Reason", reason), HaveField("Transient", transient)), result.Log)
	for _, part := range parts {
		w.Expect(result.Problem.Message).To(ContainSubstring(part))
	}
}

func (w *world) change(edit func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	edit()
}

func (w *world) lastProgress() (message string) {
	w.change(func() {
		if len(w.progress) > 0 {
			message = w.progress[len(w.progress)-1].Message
		}
	})
	return message
}

func refuse(w http.ResponseWriter, status int, reason problem.Reason) bool {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(problem.Retry(reason, "the gateway says %s", reason))
	return true
}

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.mu.Lock()
	defer w.mu.Unlock()
	route := strings.TrimPrefix(r.URL.Path, protocol.RunPath(w.config.Run))
	call := r.Method + " " + route
	if w.intercept != nil && w.intercept(out, call) {
		return
	}
	artifact, isArtifact := strings.CutPrefix(route, protocol.ArtifactRoute)
	profile, isSession := strings.CutPrefix(route, protocol.CredentialsRoute)
	send := func(content []byte) {
		if content == nil {
			out.WriteHeader(http.StatusNoContent)
		}
		_, _ = out.Write(content)
	}
	var err error
	switch encoder := json.NewEncoder(out); {
	case r.Header.Get("Authorization") != "Bearer pod-token":
		refuse(out, http.StatusForbidden, problem.NotAllowed)
	case call == "GET /assignment":
		err = encoder.Encode(w.assignment)
	case call == "GET /source":
		err = writeSource(out, w.repository)
	case call == "GET /state":
		send(w.state)
	case call == "PUT /state" && w.gateOpen:
		w.state = body
	case isArtifact && r.Method == http.MethodPut:
		w.artifacts[protocol.Artifact(artifact)] = body
	case isArtifact:
		send(w.artifacts[protocol.Artifact(artifact)])
	case isMirrorRoute(route):
		w.mirrorCalls = append(w.mirrorCalls, route)
		send(w.mirror[route])
	case isSession:
		w.sessions++
		key := fmt.Sprintf("KEY-%s-%s-%d-", profile, map[bool]string{false: "plan", true: "apply"}[w.gateOpen], w.sessions)
		err = encoder.Encode(protocol.Credentials{AccessKeyID: key, SecretAccessKey: "aws-secret", SessionToken: "aws-token",
			Expiration: time.Now().Add(w.sessionLife)})
	case call == "POST /progress":
		w.progress = append(w.progress, protocol.Progress{})
		err = cmp.Or(json.Unmarshal(body, &w.progress[len(w.progress)-1]), encoder.Encode(protocol.ProgressReply{Cancel: w.cancel}))
	case call == "POST /plan" && len(w.reports) < len(w.verdicts):
		verdict := w.verdicts[len(w.reports)]
		w.reports, w.gateOpen = append(w.reports, protocol.PlanReport{}), verdict == runjob.VerdictApply
		err = cmp.Or(json.Unmarshal(body, &w.reports[len(w.reports)-1]), encoder.Encode(protocol.PlanReply{Verdict: verdict}))
	case call == "POST /creates" && w.gateOpen:
		w.creates = protocol.Creates{}
		err = json.Unmarshal(body, &w.creates)
	case call == "POST /lock":
		var lock protocol.Lock
		err = json.Unmarshal(body, &lock)
		err = cmp.Or(err, encoder.Encode(protocol.LockReply{Dead: lock.Who == deadPod}))
	case call == "POST /result":
		err = json.Unmarshal(body, &w.result)
	default:
		w.t.Errorf("unexpected call %s", call)
		refuse(out, http.StatusConflict, problem.NotAllowed)
	}
	if err != nil {
		w.t.Logf("%s: %v", call, err)
	}
}

func writeSource(out io.Writer, files map[string]string) error {
	writer, err := archive.NewWriter(out)
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := writer.File(name, 0o644, int64(len(content)), strings.NewReader(content)); err != nil {
			return err
		}
	}
	return writer.Close()
}
