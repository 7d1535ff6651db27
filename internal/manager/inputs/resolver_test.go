package inputs_test

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/manager/inputs"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/protocol/archive"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/test/apiserver"
	"github.com/loam-operator/loam/test/gitrepo"
)

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

const module = `variable "size" { default = "small" }
module "shared" { source = "../shared" }
`

// fixture is a workspace for the folder app of a real repository, with a namespace of its own.
type fixture struct {
	*WithT
	ctx      context.Context
	repo     *gitrepo.Repository
	resolver *inputs.Resolver
	ws       *v1alpha1.TerraformWorkspace
	env      *v1alpha1.TerraformEnvironment
	// live counts the reads that would reach the API server in a manager.
	live *countingReader
}

type countingReader struct {
	client.Reader
	gets int
}

func (r *countingReader) Get(ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
	r.gets++
	return r.Reader.Get(ctx, key, object, options...)
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{WithT: NewWithT(t), ctx: t.Context(), live: &countingReader{Reader: server.Client}}
	namespace := server.Namespace(t)
	f.repo = gitrepo.New(t, "infra", gitrepo.Files{"app/main.tf": module, "shared/main.tf": "# first\n", "other/main.tf": "# first\n"})
	f.resolver = &inputs.Resolver{
		Cache: server.Client, Live: f.live, Mirrors: source.NewMirrors(t.TempDir()), Namespace: namespace, Digest: names.Digest,
	}
	f.env = &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
	f.env.Spec.Allow = v1alpha1.Allow{Namespaces: []string{namespace}, Repositories: []string{"*"}}
	f.ws = &v1alpha1.TerraformWorkspace{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "app"},
		Spec:       v1alpha1.WorkspaceSpec{Environment: namespace, Source: v1alpha1.Source{URL: f.repo.URL, Path: "app"}},
	}
	return f
}

func (f *fixture) tryResolve() (*inputs.Resolved, error) {
	return f.resolver.Resolve(f.ctx, f.ws, f.env, time.Now())
}

func (f *fixture) resolve() *inputs.Resolved {
	resolved, err := f.tryResolve()
	f.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return resolved
}

// secret creates the Secret values, and returns a reference to it.
func (f *fixture) secret(key, value string) *v1alpha1.LocalReference {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.ws.Namespace, Name: "values"}}
	f.Expect(client.IgnoreNotFound(server.Client.Delete(f.ctx, secret))).To(Succeed())
	secret.StringData = map[string]string{key: value}
	f.Expect(server.Client.Create(f.ctx, secret)).To(Succeed())
	return &v1alpha1.LocalReference{Name: secret.Name}
}

func beProblem(reason problem.Reason, words string) OmegaMatcher {
	return WithTransform(problem.From, And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(words))))
}

func TestTheFingerprintFollowsOnlyTheFilesThatTheModuleReads(t *testing.T) {
	f := newFixture(t)
	first := f.resolve()
	f.Expect(first.Commit).To(Equal(f.repo.Tip("main")))

	commit := f.repo.Push("main", gitrepo.Files{"other/main.tf": "# second\n"})
	f.Expect(f.resolve()).To(And(HaveField("Commit", commit), HaveField("Fingerprint", first.Fingerprint)))

	f.repo.Push("main", gitrepo.Files{"shared/main.tf": "# second\n"})
	last := f.resolve()
	f.Expect(last.Fingerprint).NotTo(Equal(first.Fingerprint))
	f.Expect(last.Changed(first.Inputs)).To(ConsistOf("file shared/main.tf"))
}

func TestASecretsValueReachesTheModuleAndIsMarkedForRedaction(t *testing.T) {
	f := newFixture(t)
	without := f.resolve()
	f.ws.Spec.VariablesFrom = []v1alpha1.VariableSource{{SecretRef: f.secret("size", "s3cret-size")}}
	with := f.resolve()
	f.Expect(with.Module.Variables["size"]).To(MatchJSON(`"s3cret-size"`))
	f.Expect(with.Module.Secrets).To(ContainElement([]byte("s3cret-size")))
	f.Expect(with.Fingerprint).NotTo(Equal(without.Fingerprint))
}

func TestResolveSaysWhatIsWrong(t *testing.T) {
	for name, c := range map[string]struct {
		spoil  func(*fixture)
		reason problem.Reason
		words  string
	}{
		"a repository that is not allowed": {
			func(f *fixture) { f.env.Spec.Allow.Repositories = []string{"https://git.example.com/infra"} }, problem.NotAllowed, "repositor",
		},
		"a folder that is not allowed": {func(f *fixture) { f.env.Spec.Allow.Paths = []string{"other"} }, problem.NotAllowed, "app"},
		"a missing Secret": {
			func(f *fixture) {
				f.ws.Spec.EnvFrom = []v1alpha1.EnvSource{{SecretRef: &v1alpha1.LocalReference{Name: "absent"}}}
			},
			problem.ValueNotFound, "absent",
		},
		"a reserved environment variable": {
			func(f *fixture) {
				f.ws.Spec.EnvFrom = []v1alpha1.EnvSource{{SecretRef: f.secret("AWS_PROFILE", "admin")}}
			},
			problem.InvalidEnvVar, "AWS_PROFILE",
		},
		"a state that is elsewhere": {
			func(f *fixture) {
				f.ws.Status.State = v1alpha1.StateStatus{Location: "s3://old/app.tfstate", Written: true}
			},
			problem.StateMoved, "s3://old/app.tfstate",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			c.spoil(f)
			f.Expect(f.tryResolve()).Error().To(beProblem(c.reason, c.words))
		})
	}
}

func TestAnEnvironmentServesOnlyItsNamespaces(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.resolver.Environment(f.ctx, f.ws)).Error().To(beProblem(problem.EnvironmentNotFound, f.env.Name))

	f.Expect(server.Client.Create(f.ctx, f.env)).To(Succeed())
	f.Expect(f.resolver.Environment(f.ctx, f.ws)).To(HaveField("UID", f.env.UID))

	f.ws.Namespace = server.Namespace(t)
	f.Expect(f.resolver.Environment(f.ctx, f.ws)).Error().To(beProblem(problem.NotAllowed, f.ws.Namespace))
}

func TestAnOutputCrossesNamespacesOnlyWhenItIsShared(t *testing.T) {
	f := newFixture(t)
	f.resolver.Outputs = func(context.Context, *v1alpha1.TerraformWorkspace) ([]protocol.Output, error) {
		return []protocol.Output{{Name: "size", Value: []byte(`"huge"`)}}, nil
	}
	db := &v1alpha1.TerraformWorkspace{ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace(t), Name: "db"}, Spec: f.ws.Spec}
	f.Expect(server.Client.Create(f.ctx, db)).To(Succeed())
	from := &v1alpha1.OutputReference{WorkspaceReference: v1alpha1.WorkspaceReference{Namespace: db.Namespace, Name: "db"}, Output: "size"}
	f.ws.Spec.VariablesFrom = []v1alpha1.VariableSource{{Name: "size", WorkspaceOutput: from}}
	f.Expect(f.tryResolve()).Error().To(beProblem(problem.NotAllowed, "shareWith"))

	db.Spec.Outputs.ShareWith = []string{f.ws.Namespace}
	f.Expect(server.Client.Update(f.ctx, db)).To(Succeed())
	f.Expect(f.tryResolve()).Error().To(beProblem(problem.DependencyNotReady, "to be applied"))

	db.Status.LastApplied = &v1alpha1.AppliedRun{RunReference: v1alpha1.RunReference{Run: "db-1", UID: "1"}, Time: metav1.Now()}
	f.Expect(server.Client.Status().Update(f.ctx, db)).To(Succeed())
	f.Expect(f.resolve().Module.Variables["size"]).To(MatchJSON(`"huge"`))
}

func TestAWorkspaceAtRestReadsNoSecretUntilAnInputChanges(t *testing.T) {
	f := newFixture(t)
	f.ws.Spec.VariablesFrom = []v1alpha1.VariableSource{{SecretRef: f.secret("size", "medium")}}
	fingerprint := func() string {
		found, err := f.resolver.ResolveCached(f.ctx, f.ws, f.env, time.Now())
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(found.Commit).To(Equal(f.repo.Tip("main")))
		return found.Fingerprint
	}
	first := fingerprint()
	reads := f.live.gets
	f.repo.Push("main", gitrepo.Files{"other/main.tf": "# second\n"})
	f.Expect(fingerprint()).To(Equal(first))
	f.Expect(f.live.gets).To(Equal(reads))

	f.secret("size", "large")
	second := fingerprint()
	f.Expect(second).NotTo(Equal(first))

	f.repo.Push("main", gitrepo.Files{"app/more.tf": "# a new file\n"})
	f.Expect(fingerprint()).To(And(Not(Equal(second)), Equal(f.resolve().Fingerprint)))
}

func TestAPullRequestIsResolvedAsMergedWithItsBase(t *testing.T) {
	f := newFixture(t)
	harmless := f.repo.Branch("words", gitrepo.Files{"other/main.tf": "# second\n"})
	head := f.repo.Branch("change", gitrepo.Files{"shared/main.tf": "# second\n"})
	base := f.repo.Push("main", gitrepo.Files{"app/more.tf": "# only on main\n"})
	code := v1alpha1.PullRequestCode{Base: base, Head: head}

	merged, err := f.resolver.ResolveRequest(f.ctx, f.ws, f.env, code)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(merged.Changed(f.resolve().Inputs)).To(ConsistOf("file shared/main.tf"))

	repository, err := f.resolver.RepositoryOf(f.ctx, f.ws, f.env)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(repository.EffectOf(f.ctx, code)).To(Equal(inputs.Effect{Changes: true, Fingerprint: merged.Fingerprint}))
	f.Expect(repository.EffectOf(f.ctx, v1alpha1.PullRequestCode{Base: base, Head: harmless})).To(HaveField("Changes", false))
}

func TestASnapshotAndASparseSourceHoldOnlyTheFingerprintedFiles(t *testing.T) {
	f := newFixture(t)
	unpacked := func(packed io.Reader) ([]string, error) {
		root, err := os.OpenRoot(t.TempDir())
		f.Expect(err).NotTo(HaveOccurred())
		defer root.Close()
		f.Expect(archive.Unpack(packed, root, archive.Limits{Bytes: 1 << 20, Entries: 100})).To(Succeed())
		return fs.Glob(root.FS(), "*/main.tf")
	}
	runSource := func() io.Reader {
		packed, err := f.resolver.Source(f.ctx, source.Remote{URL: f.repo.URL}, f.resolve().Inputs)
		f.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { _ = packed.Close() })
		return packed
	}
	snapshot, err := f.resolve().Snapshot()
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(unpacked(bytes.NewReader(snapshot))).To(ConsistOf("app/main.tf", "shared/main.tf"))
	f.Expect(unpacked(runSource())).To(ConsistOf("app/main.tf", "other/main.tf", "shared/main.tf"))

	f.ws.Spec.Source.Sparse = true
	f.Expect(unpacked(runSource())).To(ConsistOf("app/main.tf", "shared/main.tf"))
}
